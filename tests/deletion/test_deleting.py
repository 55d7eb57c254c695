import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from django.db import connection
from django.utils import timezone

from annotation.accounts.models import AuditEvent, User
from annotation.agreement.ratings import round_ratings
from annotation.agreement.tally import tally_of
from annotation.corpus.models import Project
from annotation.corpus.projects import create_project
from annotation.deletion.deleting import delete_document
from annotation.deletion.watching import forget_deleted_text
from annotation.jobs.held import hold
from annotation.jobs.models import Job, Worker
from annotation.jobs.queue import enqueue
from annotation.releases.releasing import create_release
from annotation.suggestions.models import Suggestion, TrainedModel
from annotation.workflows.imports import import_documents, import_labels
from tests.releases.stored import stored_release
from tests.security.study import as_file, conduct, learn, neighbours, run_jobs, tables_holding
from tests.site.walk import all_urls

WORD = "zqxjv"


@pytest.fixture
def study(cast):
    cast.round = conduct(cast, WORD)
    cast.marked = cast.project.documents.get(name="marked")
    return cast


def leave_uploads(cast):
    file = (as_file("marked", f"[{WORD}]"), "again.jsonl")
    hold(files=[file], owner=cast.ada, project="study")
    Job.objects.create(kind="x", project="study", state="failed", finished_at=timezone.now(), notes=[WORD])
    return enqueue("documents.import", project="study", user=cast.ada, files=[file])


def test_deleting_a_document_leaves_its_text_in_no_table_and_the_study_whole(study, monkeypatch):
    similar = as_file("similar", f"[{WORD[:4]}影]", source="RR")
    import_documents(project=study.project, files=[(similar, "s.jsonl")], actor=None)
    learn(study, monkeypatch)
    create_release(project=study.project, name="full", with_text=True, actor=None)
    waiting = leave_uploads(study)
    assert tables_holding(WORD) >= {
        *("corpus_document", "corpus_mention", "labelling_label", "labelling_assignment"),
        *("adjudication_ruling", "adjudication_comment", "adjudication_review", "guidelines_example"),
        *("rewriting_revision", "rewriting_modeldraft", "termmap_termmap"),
        *("jobs_job", "jobs_jobfile", "jobs_heldfile"),
    }
    assert TrainedModel.objects.exists()
    client, url = study.client(study.ada), f"/p/study/documents/{study.marked.pk}/delete/"
    warning = "These releases hold its text until you delete them too: full."
    assert warning in client.get(url).text
    assert len(round_ratings(study.round).mentions) == 7

    assert warning in client.post(url, follow=True).text

    assert tables_holding(WORD) <= {"releases_archive"}
    assert not TrainedModel.objects.exists()
    assert not Suggestion.objects.exists()
    waiting.refresh_from_db()
    assert waiting.state == "failed"
    assert [len(v.rules[0]["examples"]) for v in study.project.guideline_versions.all()] == [1]
    assert len(round_ratings(study.round).mentions) == 5
    assert sorted(study.project.standings.values_list("status", flat=True)) == ["agreed"] * 4 + ["disputed"]

    release = study.project.releases.get()
    client.post(f"/p/study/export/releases/{release.pk}/delete/")
    run_jobs()
    assert not study.project.releases.exists()
    assert TrainedModel.objects.exists()
    assert tables_holding(WORD) == set()
    urls = all_urls(study, study.round, study.alice)
    del urls["api_schema"]
    for name, url in urls.items():
        response = client.get(url)
        assert response.status_code < 500 and WORD not in response.text, name


def test_a_round_that_loses_every_document_still_has_its_pages(study):
    urls = all_urls(study, study.round, study.alice)
    del urls["api_schema"]
    for document in study.project.documents.all():
        delete_document(document=document, actor=None)
    client = study.client(study.ada)
    statuses = {name: client.get(url).status_code for name, url in urls.items()}
    assert max(statuses.values()) < 500
    assert statuses["round"] == statuses["round_dashboard"] == statuses["api_agreement"] == 200


def test_another_process_rereads_and_then_drops_what_it_had_cached(study):
    # A test's transaction never commits, so this process's caches are left as another's would be.
    seen = forget_deleted_text(set())
    round_ratings(study.round)
    tally = tally_of(study.round)
    assert forget_deleted_text(seen) == seen
    assert tally_of(study.round) is tally

    delete_document(document=study.marked, actor=None)
    # As many mentions as before, so that only the count of deletions can tell.
    import_documents(project=study.project, files=[(as_file("new", "[a][b][c]"), "n.jsonl")], actor=None)
    for mention in study.project.mentions.filter(document__name="new"):
        study.round.entries.create(mention=mention)

    assert not any(WORD in mention.text for mention in round_ratings(study.round).mentions)
    forget_deleted_text(seen)
    assert tally_of(study.round) is not tally


def test_nothing_is_deleted_under_a_running_job(study):
    Worker.objects.create(name="w", seen_at=timezone.now())
    Job.objects.create(kind="termmap.draw", project="study", state="running", worker="w")
    client = study.client(study.ada)
    assert client.post(f"/api/projects/study/documents/{study.marked.pk}/delete/").status_code == 409
    assert client.post("/api/projects/study/delete/", {"confirm": "study"}).status_code == 409
    assert study.project.documents.count() == 3


def test_a_deleted_project_leaves_nothing_to_one_that_takes_its_slug(study):
    other = neighbours(study, "kept")
    conduct(other, "kept")
    labels = f"document,start,end,annotator,concepts\nd1,3,5,{WORD},T1\n".encode()
    import_labels(project=study.project, file=(labels, "labels.csv"), actor=None)
    assert User.objects.filter(username=f"study/{WORD}").exists()
    stored_release(study.project)
    leave_uploads(study)
    kept = tables_holding("kept")
    client = study.client(study.ada)
    assert "<li>v0</li>" in client.get("/p/study/delete/").text
    assert "confirm with its short name" in client.post("/p/study/delete/", {"confirm": "Study"}).text

    answer = client.post("/api/projects/study/delete/", {"confirm": "study"}).json()

    assert answer == {"deleted": True, "releases": ["v0"], "notes": []}
    assert tables_holding(WORD) == set()
    assert tables_holding("kept") == kept
    assert list(Project.objects.values_list("slug", flat=True)) == ["other"]
    assert AuditEvent.objects.get(action="project.deleted").actor == study.ada
    create_project(slug="study", edition=other.project.edition, actor=study.otto)
    events = study.client(study.otto).get("/api/projects/study/audit/").json()["results"]
    assert [event["action"] for event in events] == ["project.created"]
    assert not Job.objects.filter(project="study").exists()
    assert client.get("/p/study/").status_code == 404


@pytest.mark.parametrize(
    ("command", "consent"),
    [("delete_document marked --project study", "--apply"), ("delete_project study", "--confirm study")],
)
def test_the_commands_remove_the_bytes_from_the_file_and_its_log(study, tmp_path, command, consent):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL reuses its files' space in its own time")
    leave_uploads(study)
    file = tmp_path / "goi.sqlite3"
    file.write_bytes(connection.connection.serialize())

    def goi(line):
        program = [sys.executable, "-c", "from annotation.site.cli import main; main()", *line.split()]
        env = {**os.environ, "GOI_DATA_DIR": str(tmp_path)}
        return subprocess.run(program, env=env, capture_output=True, text=True, check=True).stdout

    def files_holding():
        # Read by another process: closing a file here would drop this process's locks on it.
        found = subprocess.run(["grep", "-rl", WORD, "."], cwd=tmp_path, capture_output=True, text=True)
        return set(found.stdout.split())

    # An open connection, like a running server's, keeps SQLite from tidying up as the command exits.
    with closing(sqlite3.connect(file, isolation_level=None)) as server:
        server.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; UPDATE corpus_document SET spans_version = 9"
        )
        assert goi(command).startswith("Nothing was deleted.")
        assert files_holding() == {"./goi.sqlite3", "./goi.sqlite3-wal"}
        assert goi(f"{command} {consent}").startswith("Deleted")
        assert files_holding() == set()
