"""`goi serve` with its real worker, broker and browser."""

import os
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from tests.cast import VOCABULARY
from tests.server import wait_until

pytestmark = pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="finds child processes in /proc")


def children(pid):
    return [
        int(child)
        for path in Path(f"/proc/{pid}/task").glob("*/children")
        for child in path.read_text().split()
    ]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def rows(server, sql):
    url = server.env.get("DATABASE_URL")
    with closing(
        psycopg.connect(url) if url else sqlite3.connect(server.data_dir / "goi.sqlite3")
    ) as database:
        return database.execute(sql).fetchall()


def upload(page, content):
    page.fill("[name=name]", "master")
    page.set_input_files("[name=file]", {"name": "v.csv", "mimeType": "text/csv", "buffer": content.encode()})
    page.click("button.primary")


def test_serve_runs_uploads_survives_a_killed_worker_and_stops_cleanly(server, visit):
    server.start()
    page = visit(server.log.read_text().split("Create the first admin: ")[1].split()[0])
    page.fill("[name=username]", "root")
    for name in ("password", "password_again"):
        page.fill(f"[name={name}]", "cedar-lamp-77")
    page.click("button.primary")
    page.click("a.primary")
    upload(page, VOCABULARY)
    page.click("#job-continue")
    page.get_by_text("下葉肺癌").wait_for()

    second = server.goi("serve", "--port", server.port, check=False)
    assert second.returncode == 1
    assert "Cannot listen" in second.stderr

    [(name,)] = rows(server, "SELECT name FROM jobs_worker")
    worker = int(name.rpartition(":")[2])
    assert worker in children(server.process.pid)
    page.goto(f"{server.url}/vocabularies/")
    # Large enough that the kill lands while the job runs.
    upload(page, "code,name\n" + "".join(f"X{i},病名{i}\n" for i in range(150_000)))
    wait_until(lambda: rows(server, "SELECT 1 FROM jobs_job WHERE state = 'running'"))
    os.kill(worker, signal.SIGKILL)
    page.get_by_text("150,000 concepts").wait_for(timeout=60_000)
    assert rows(server, "SELECT attempts FROM jobs_job ORDER BY id") == [(1,), (2,)]

    started = children(server.process.pid)
    assert len(started) >= 2
    server.stop()
    assert server.process.returncode == 0
    wait_until(lambda: not any(map(is_running, started)), seconds=10)
    assert "Traceback" not in server.log.read_text()
