import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from annotation.accounts.models import AuditEvent
from annotation.corpus.models import TermList
from annotation.jobs.runner import run_due
from annotation.suggestions.syllabus import Corpus, Lessons
from annotation.vocabularies.importing import import_vocabulary
from tests.suggestions.conftest import add, first, work

DICTIONARY = "出現形\t標準病名\nゾロリ\tパーキンソン病\n肝黄\t肝障害，黄疸\n元気\t-1\n謎\t未知の病名\n"
OWN = "/api/projects/study/dictionaries/"


def upload(client, url, text=DICTIONARY, kind="dictionary"):
    return client.post(url, {"kind": kind, "file": SimpleUploadedFile("list.tsv", text.encode("cp932"))})


def found(cast, slug):
    reply = cast.client(cast.root).get(f"/api/projects/{slug}/concepts/", {"q": "ぞろり"})
    return [(hit["code"], hit["matched"]) for hit in reply.json()["results"]]


def test_a_projects_dictionary_serves_its_search_and_model_and_no_other(cast, other_project):
    mentions = [add(project, "z", "本日[ゾロリ]あり。") for project in (cast.project, other_project)]
    client = cast.client(cast.ada)
    job = upload(client, OWN).json()
    work()
    assert client.get(job["url"], HTTP_ACCEPT_LANGUAGE="en").json()["notes"][0] == "3 terms for 3 concepts."
    assert (found(cast, "study"), found(cast, "other")) == ([("G1", "ゾロリ")], [])
    assert [first(mention) == "G1" for mention in mentions] == [True, False]

    [listed] = client.get(OWN).json()
    assert (
        cast.client(cast.root).delete(f"/api/projects/other/dictionaries/{listed['id']}/").status_code == 404
    )
    assert client.delete(f"{OWN}{listed['id']}/").status_code == 204
    assert found(cast, "study") == []
    work()
    assert first(mentions[0]) != "G1"
    assert AuditEvent.objects.filter(action__startswith="dictionary.").count() == 2


def test_a_vocabularys_dictionary_serves_every_project_and_only_a_site_admin_removes_it(cast, other_project):
    root, page = cast.client(cast.root), f"/vocabularies/{cast.project.edition_id}/dictionaries/"
    for _ in range(2):
        assert upload(root, page).status_code == 302
    work()
    shared = TermList.objects.get()
    assert found(cast, "study") == found(cast, "other") == [("G1", "ゾロリ")]
    assert "list.tsv" in cast.client(cast.ada).get("/p/study/model/dictionaries/").text
    assert cast.client(cast.ada).post(f"/p/study/model/dictionaries/{shared.pk}/remove/").status_code == 404
    root.post(f"{page}{shared.pk}/remove/")
    assert found(cast, "study") == []


def test_a_file_of_the_wrong_kind_fails_and_adds_nothing(cast):
    client = cast.client(cast.ada)
    job = upload(client, OWN, kind="abbreviations").json()
    run_due("test")
    assert client.get(job["url"]).json()["state"] == "failed"
    assert not TermList.objects.exists()


def test_commands_add_lists_that_outlive_an_edition(cast, tmp_path, capsys):
    (tmp_path / "d.tsv").write_text(DICTIONARY, encoding="utf-8")
    (tmp_path / "a.csv").write_text(
        "abbreviation,long_form\nPD,パーキンソン病\nPD,腹膜透析\n", encoding="utf-8"
    )
    call_command("import_dictionary", tmp_path / "d.tsv", "--vocabulary", "master")
    call_command("import_abbreviations", tmp_path / "a.csv", "--project", "study")
    assert capsys.readouterr().out == "3 terms for 3 concepts.\n1 abbreviations with 2 long forms.\n"
    with pytest.raises(CommandError, match="no vocabulary named"):
        call_command("import_dictionary", tmp_path / "d.tsv", "--vocabulary", "nothing")

    smaller = "code,name\nG1,パーキンソン病\nL1,肝障害\n".encode()
    cast.project.edition, _ = import_vocabulary(name="master", data=smaller, file_name="v2.csv", actor=None)
    corpus = Corpus(cast.project)
    lessons = Lessons(corpus, corpus.syllabus())
    assert [(d.text, d.mentions[0].concepts) for d in lessons.general] == [("ゾロリ", ("G1",)), ("元気", ())]
    assert lessons.abbreviations == [("PD", "パーキンソン病"), ("PD", "腹膜透析")]
