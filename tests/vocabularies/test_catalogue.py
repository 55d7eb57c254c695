import threading
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from annotation.jobs.runner import run_due
from annotation.vocabularies import catalogue as catalogues
from annotation.vocabularies.models import Edition, Icd10Titles
from normalizers.vocabulary import Concept, Vocabulary
from tests.vocabularies.test_importing import API, upload


def titles(block):
    return f"code\tname\nC30-C39\t{block}\nC34\t気管支及び肺\n".encode()


def lung_cancer_path(cast):
    found = cast.client(cast.alice).get("/api/projects/study/concepts/", {"q": "肺癌"})
    return dict(found.json()["results"][0]["path"])


@pytest.mark.parametrize("prefix", ["", "/api"])
def test_uploaded_titles_show_in_the_next_request(cast, prefix):
    root, url = cast.client(cast.root), f"/vocabularies/{cast.project.edition_id}/icd10-titles/"
    assert lung_cancer_path(cast)["C34"] == ""
    assert "No titles yet" in root.get(url).text
    for block in ("呼吸器", "胸部"):
        root.post(prefix + url, {"file": SimpleUploadedFile("t.tsv", titles(block))})
        run_due("worker")
        assert lung_cancer_path(cast).items() >= {"C30-C39": block, "C34": "気管支及び肺"}.items()
    assert "2 titles are in use" in root.get(url).text
    assert cast.client(cast.ada).post(prefix + url).status_code == 403


def test_the_command_keeps_the_titles_when_a_new_file_is_bad(cast, tmp_path):
    file, output = tmp_path / "t.tsv", StringIO()
    command = ("import_icd10_titles", file, "--vocabulary", cast.project.edition.vocabulary.name)
    file.write_bytes(titles("呼吸器"))
    call_command(*command, stdout=output)
    assert output.getvalue() == "2 ICD-10 titles.\n"
    file.write_bytes(titles(""))
    with pytest.raises(CommandError, match="line 2"):
        call_command(*command)
    assert Icd10Titles.objects.get().title_count == 2


def test_loading_one_edition_holds_up_no_other(monkeypatch):
    entered, release = threading.Event(), threading.Event()

    def load(edition_id):
        if edition_id == 1:
            entered.set()
            release.wait()
        return catalogues.Catalogue(Vocabulary([Concept("C1", f"edition {edition_id}")]))

    monkeypatch.setattr(catalogues, "load_catalogue", load)
    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(catalogues.catalogue, 1)
            assert entered.wait(10)
            assert pool.submit(catalogues.catalogue, 2).result(10).name("C1") == "edition 2"
        finally:
            release.set()


def test_an_import_and_a_new_project_each_warm_their_edition(transactional_db, admin_client, monkeypatch):
    built, waiting = [], []
    monkeypatch.setattr(catalogues.SearchIndex, "search", lambda index, query: built.append(index))
    # Each thread runs when asked to: the test database cannot be shared while it is written.
    start = threading.Thread.start
    monkeypatch.setattr(
        threading.Thread, "start", lambda t: waiting.append(t) if t.name == "warm-edition" else start(t)
    )

    def warmed():
        thread = waiting.pop()
        start(thread)
        thread.join(10)
        return built.pop() is catalogues.catalogue(Edition.objects.get().pk).index

    monkeypatch.setattr("annotation.jobs.queue.wake_worker", lambda: None)
    admin_client.post(API, upload())
    run_due("worker")
    assert warmed()
    catalogues.load_catalogue.cache_clear()
    admin_client.post("/projects/new/", {"name": "A", "slug": "a", "edition": Edition.objects.get().pk})
    assert warmed()
