"""A full disk and a database that is down are named as such, and saving resumes after them."""

import errno
import json
import sqlite3
import threading
from contextlib import closing

import psutil
import psycopg
import pytest
from django.db import OperationalError, connection
from playwright.sync_api import expect

from annotation.common.outages import outage_behind
from annotation.labelling.models import Label
from benchmarks.team.people import Browser
from tests.services import Postgres

STORED = (
    "from annotation.labelling.models import Label\nresult = [label.answer for label in Label.objects.all()]"
)


def limit_files(server, size):
    """Every write past `size` bytes fails, in the server and all its children."""
    root = psutil.Process(server.process.pid)
    for process in [root, *root.children(recursive=True)]:
        process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


@pytest.mark.slow
@pytest.mark.skipif(not psutil.LINUX, reason="sets another process's limits")
def test_the_screen_names_a_full_disk_and_saves_once_there_is_room(server, visit):
    # The limit on files reaches only a database that the server itself writes.
    server.env.pop("DATABASE_URL", None)
    sessions = server.add_cast("cast.open_round()")
    page = visit(f"{server.start('--no-worker').url}/p/study/work/", session=sessions["alice"])
    expect(page.locator("#mention")).to_contain_text("腫瘤")
    limit_files(server, 1)
    page.keyboard.press("n")
    page.keyboard.press("n")
    expect(page.locator("#problems")).to_contain_text("disk is full")
    expect(page.locator("#save-state")).to_contain_text("2 not yet saved")
    assert server.python(STORED) == []
    limit_files(server, psutil.RLIM_INFINITY)
    expect(page.locator("#save-state")).to_contain_text("All saved")
    assert server.python(STORED) == ["NIL", "NIL"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="uses SQLite's page limit")
def test_a_full_database_refuses_a_save_whole_in_the_persons_language(transactional_db, cast):
    assignment = cast.open_round().assignments.filter(annotator=cast.alice).first()
    client = cast.client(cast.alice)
    client.raise_request_exception = False

    def save(key, language="en"):
        label = {"key": str(key), "concepts": ["C1"], "comment": "あ" * 1000}
        url = f"/api/projects/study/assignments/{assignment.pk}/labels/"
        return client.post(url, label, "application/json", headers={"Accept-Language": language})

    with connection.cursor() as cursor:
        limit = cursor.execute("PRAGMA max_page_count").fetchone()[0]
        # It cannot go below the present size, and so stops there.
        cursor.execute("PRAGMA max_page_count = 1")
        try:
            refused = next(key for key in range(5000) if save(key).status_code != 200)
            answers = [save(refused, language) for language in ("en", "ja")]
        finally:
            cursor.execute(f"PRAGMA max_page_count = {limit}")
    assert [answer.status_code for answer in answers] == [507, 507]
    assert "disk is full" in answers[0].json()["detail"] and "空きがない" in answers[1].json()["detail"]
    assignment.refresh_from_db()
    assert Label.objects.count() == refused and assignment.label_key != str(refused)
    assert save(refused).status_code == 200 and Label.objects.count() == refused + 1


@pytest.mark.slow
def test_pages_and_saves_name_a_database_that_is_down_and_resume_after_it(server):
    with closing(Postgres().start()) as postgres:
        server.env |= {"DATABASE_URL": postgres.new_database(), "GOI_SECRET_KEY": "k" * 50}
        sessions = server.add_cast("cast.open_round(cast.alice)")
        browser = Browser(server.start("--no-worker"), sessions["alice"], threading.Event())
        url = "/api/projects/study/assignments/1/labels/"
        label = json.dumps({"key": "k", "concepts": ["C1"]}).encode()
        assert browser.request("/p/study/work/1/")[0] == 200
        postgres.stop()
        try:
            status, body = browser.request(url, label)
            assert status == 503 and "データベースが応答していません" in json.loads(body)["detail"]
            browser.headers["Accept-Language"] = "en"
            status, body = browser.request("/p/study/work/1/")
            assert status == 503 and "The database is not answering" in body and 'lang="en"' in body
        finally:
            postgres.start()
        assert browser.request(url, label)[0] == 200
        assert server.python(STORED) == ["C1"]


def from_driver(cause):
    error = OperationalError()
    error.__cause__ = cause
    return error


def test_only_outages_are_called_so():
    with closing(sqlite3.connect(":memory:")) as database, pytest.raises(sqlite3.OperationalError) as bug:
        database.execute("SELECT * FROM missing")
    assert outage_behind(OSError(errno.ENOSPC, "")).status == 507
    assert outage_behind(from_driver(psycopg.errors.DiskFull())).status == 507
    assert outage_behind(from_driver(psycopg.errors.AdminShutdown())).status == 503
    for error in (
        from_driver(bug.value),
        from_driver(psycopg.errors.ProgramLimitExceeded()),
        OSError(),
        KeyError(),
    ):
        assert outage_behind(error) is None
