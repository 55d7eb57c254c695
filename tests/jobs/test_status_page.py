from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.jobs.registry import Outcome
from annotation.jobs.runner import run_due
from annotation.jobs.workers import beat
from normalizers.errors import InputError


def test_health_gives_anyone_counts_but_no_names(handle, client):
    assert client.get("/health/").json()["status"] == "no_worker"
    beat("host:1")
    beat("host:2", is_second_lane=True)
    enqueue("test", project="study")
    Job.objects.update(run_after=timezone.now() - timedelta(seconds=90))
    enqueue("test", delay=timedelta(hours=1))
    report = client.get("/health/").json()
    assert report.pop("oldest_queued_seconds") >= 90
    assert report == {"status": "ok", "workers": 1, "queued": 1, "running": 0, "failed": 0}


def test_a_site_admin_sees_why_a_job_failed_and_retries_it_with_its_upload(cast, handle):
    handle(lambda run: 1 / 0)
    job = enqueue("test", files=[(b"kept", "a.txt")])
    run_due("worker")
    root, retry = cast.client(cast.root), f"/status/jobs/{job.pk}/retry/"
    page = root.get("/status/").text
    assert "ZeroDivisionError" in page and retry in page
    assert cast.client(cast.ada).post(retry).status_code == 403
    assert [root.post(retry).status_code for _ in range(2)] == [302, 409]
    handle(lambda run: Outcome(url=next(run.files())[0].decode()))
    run_due("worker")
    job.refresh_from_db()
    assert (job.state, job.result_url, job.files.count()) == ("done", "kept", 0)


def test_a_refused_upload_is_dropped_and_its_cause_stays_text(cast, handle):
    def refuse(run):
        raise InputError("Bad: {name}", name="<b>")

    handle(refuse)
    job = enqueue("test", files=[(b"bad", "a.txt")])
    run_due("worker")
    page = cast.client(cast.root).get("/status/").text
    assert "Bad: &lt;b&gt;" in page and "/retry/" not in page
    assert not job.files.exists()


def test_the_page_takes_as_many_queries_for_many_jobs_as_for_few(cast, handle):
    root, counts = cast.client(cast.root), []
    for number in (1, 10):
        for state in ("queued", "running", "failed") * number:
            Job.objects.create(kind="test", state=state)
        with CaptureQueriesContext(connection) as queries:
            root.get("/status/")
        counts.append(len(queries))
    assert counts[0] == counts[1]
