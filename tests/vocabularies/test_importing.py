from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from annotation.jobs.models import Job, JobFile
from annotation.jobs.runner import run_due
from annotation.vocabularies.models import Edition
from normalizers.formats import limits
from tests.cast import VOCABULARY
from tests.shared_data import shared_file

PAGE, API = "/vocabularies/", "/api/vocabularies/"


def upload(content=VOCABULARY, name="mine"):
    return {"name": name, "file": SimpleUploadedFile("2024.csv", content.encode("cp932"))}


def test_an_upload_shows_its_counts_and_is_searchable_at_once(admin_client):
    job_page = admin_client.post(PAGE, upload()).url
    assert "has not finished yet" in admin_client.get(PAGE).text
    run_due("worker")
    assert "13 concepts from 15 names." in admin_client.get(job_page).text
    assert "13 件の概念" in admin_client.get(job_page, headers={"Accept-Language": "ja"}).text
    edition_page = Job.objects.get().result_url
    assert admin_client.get(edition_page, {"q": "はいがん"}).context["hits"][0]["name"] == "肺癌"
    assert edition_page in admin_client.get(PAGE).text
    assert not JobFile.objects.exists()


def test_an_import_that_runs_twice_makes_one_edition(admin_client):
    jobs = [admin_client.post(API, upload()) for _ in range(2)]
    assert [job.status_code for job in jobs] == [202, 202]
    run_due("worker")
    assert "already there" in admin_client.get(jobs[1].json()["url"]).json()["notes"][-1]
    assert [(e["vocabulary"], e["concept_count"]) for e in admin_client.get(API).json()] == [("mine", 13)]


def test_a_bad_file_names_its_line_and_imports_nothing(admin_client):
    job_page = admin_client.post(PAGE, upload("code,name\nC1,肺癌\nC2,\n")).url
    run_due("worker")
    assert "2024.csv, line 3: " in admin_client.get(job_page).text
    assert not Edition.objects.exists()


@pytest.mark.parametrize("path", [PAGE, API])
def test_missing_empty_doubled_and_oversized_uploads_queue_nothing(admin_client, monkeypatch, path):
    assert "file" in admin_client.post(path, {"name": "mine"}).text
    assert "is empty" in admin_client.post(path, upload("")).text
    assert (
        "one file at a time"
        in admin_client.post(path, {"name": "a", "file": [upload()["file"] for _ in "12"]}).text
    )
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MEGABYTE)
    assert "at most 1 MB" in admin_client.post(path, upload("x" * (limits.MEGABYTE + 1))).text
    assert not Job.objects.exists()


def test_only_site_admins_manage_vocabularies(cast):
    ada = cast.client(cast.ada)
    assert {ada.get(path).status_code for path in (PAGE, API, f"{PAGE}{cast.project.edition_id}/")} == {403}
    assert {ada.post(path, upload()).status_code for path in (PAGE, API)} == {403}


def test_the_command_prints_counts_or_the_cause(db, tmp_path):
    path, out = tmp_path / "2024.csv", StringIO()
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_vocabulary", path, name="mine")
    path.write_bytes(VOCABULARY.encode())
    call_command("import_vocabulary", path, name="mine", stdout=out)
    assert out.getvalue() == "13 concepts from 15 names.\n"


def test_the_real_master_imports_as_26986_concepts(db):
    call_command("import_vocabulary", shared_file("ja/b_20240601.zip"), name="master", stdout=StringIO())
    assert Edition.objects.values_list("concept_count", "name_count").get() == (26986, 27436)
