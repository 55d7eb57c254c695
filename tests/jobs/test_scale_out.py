"""A web server and two workers that share PostgreSQL and Redis, but no folder."""

import base64
import json
import os
import signal
import subprocess
import threading
from contextlib import ExitStack, suppress

import psycopg
import pytest
import redis
import requests

from tests.server import GOI, Server, wait_until
from tests.services import Postgres, Redis

pytestmark = pytest.mark.slow

PATIENCE = 300
PRIVATE = "zqxpatient"


class Site:
    def __init__(self, folder, stack):
        self.postgres, self.redis = Postgres().start(), Redis().start()
        stack.callback(self.postgres.close)
        stack.callback(self.redis.stop)
        self.database = self.postgres.new_database()
        self.web, *self.workers = self.hosts = [Server(folder / name) for name in ("web", "one", "two")]
        for host in self.hosts:
            host.env |= {"DATABASE_URL": self.database, "REDIS_URL": self.redis.url, "GOI_SECRET_KEY": ""}
            stack.callback(host.stop)
        self.http = requests.Session()
        self.http.trust_env = False

    def start_workers(self):
        for host in self.workers:
            with host.log.open("w") as log:
                host.process = subprocess.Popen(
                    [*GOI, "worker"], env=host.env, stdout=log, stderr=log, start_new_session=True
                )

    def rows(self, sql):
        with psycopg.connect(self.database) as connection:
            return connection.execute(sql).fetchall()

    def health(self):
        return self.http.get(f"{self.web.url}/health/")

    def upload(self, prefix, count):
        mentions = [{"start": 0, "end": 2}]
        lines = (
            json.dumps({"id": f"{prefix}{i}", "text": f"肺癌の{PRIVATE} {prefix}{i}", "mentions": mentions})
            for i in range(count)
        )
        url = f"{self.web.url}/api/projects/study/imports/documents/"
        response = self.http.post(url, files={"file": ("d.jsonl", "\n".join(lines))})
        assert response.status_code == 202
        return response.json()["id"]

    def wait_for(self, job, state):
        sql = f"SELECT worker, attempts FROM jobs_job WHERE id = {job} AND state = '{state}'"
        return wait_until(lambda: self.rows(sql), PATIENCE)[0]


def listen(url):
    heard, monitor = [], redis.Redis.from_url(url, socket_timeout=None).monitor().__enter__()

    def collect():
        with suppress(redis.ConnectionError):
            heard.extend(command["command"] for command in monitor.listen())

    threading.Thread(target=collect, daemon=True).start()
    return heard


@pytest.fixture
def site(tmp_path):
    with ExitStack() as stack:
        yield Site(tmp_path, stack)


def test_workers_on_other_hosts_share_the_jobs_outlast_faults_and_leak_no_text(site):
    heard = listen(site.redis.url)
    # All three find an empty database.
    site.start_workers()
    token, progress = site.web.python("""
        from django.db import transaction
        from annotation.jobs.models import Job
        from annotation.jobs import progress, workers
        from annotation.accounts.tokens import create_token
        from tests.cast import Cast
        cast = Cast()
        workers.beat("by hand", is_second_lane=True)
        job = Job.objects.create(kind="test", state="running", worker="by hand")
        progress.LONGEST_WAIT_SECONDS = 300
        with transaction.atomic():
            progress.record_progress(job, 4, 9, "")
            transaction.set_rollback(True)
        result = create_token(user=cast.ada, name="test"), Job.objects.get(pk=job.pk).done
        job.delete()
    """)
    assert progress == 4
    site.http.headers["Authorization"] = f"Bearer {token}"
    site.web.start("--no-worker", "--web-processes", "2")
    wait_until(lambda: site.health().json()["workers"] == 2, PATIENCE)

    # The lock keeps the job running until its worker is dead.
    with psycopg.connect(site.database) as holder:
        holder.execute("LOCK TABLE corpus_document IN EXCLUSIVE MODE")
        job = site.upload("a", 1500)
        killed, _ = site.wait_for(job, "running")
        os.kill(int(killed.rpartition(":")[2]), signal.SIGKILL)
        # Suggestions are split only among two or more workers.
        others = f"SELECT count(*) FROM jobs_worker WHERE name <> '{killed}' AND NOT is_second_lane"
        wait_until(lambda: site.rows(others) == [(2,)], PATIENCE)
    heir, attempts = site.wait_for(job, "done")
    assert heir != killed and attempts >= 2

    wait_until(lambda: site.rows("SELECT count(*) FROM suggestions_suggestion") == [(1505,)], PATIENCE)
    assert site.rows("SELECT count(*) FROM jobs_job WHERE kind = 'suggestions.rank'") == [(2,)]
    assert site.rows("SELECT version FROM suggestions_trainedmodel") == [(1,)]

    site.redis.stop()
    site.wait_for(site.upload("b", 1), "done")

    with suppress(psycopg.OperationalError), psycopg.connect(site.database) as holder:
        holder.execute("LOCK TABLE corpus_document IN EXCLUSIVE MODE")
        job = site.upload("c", 1)
        site.wait_for(job, "running")
        site.postgres.stop()
    status_while_down = site.health().status_code
    site.postgres.start()
    assert status_while_down == 503
    site.wait_for(job, "done")
    assert site.rows("SELECT count(*) FROM corpus_document") == [(1504,)]
    assert site.rows("SELECT kind, notes FROM jobs_job WHERE state = 'failed'") == []

    assert any("goi.run_due_jobs" in command for command in heard)
    messages = [json.loads(command[command.index("{") :]) for command in heard if command.startswith("LPUSH")]
    # A message's body is encoded, so text in it would not show in the commands.
    bodies = [json.loads(base64.b64decode(message["body"])) for message in messages]
    assert bodies and all(body[:2] == [[], {}] for body in bodies)
    for text in ("\n".join(heard), *(host.log.read_text() for host in site.hosts)):
        assert PRIVATE not in text and "肺癌" not in text
    assert not any((host.data_dir / name).exists() for host in site.hosts for name in ("progress", "broker"))
    [(shared_key,)] = site.rows("SELECT value FROM jobs_secretkey")
    assert shared_key in {(host.data_dir / "secret-key").read_text() for host in site.hosts}
