from datetime import timedelta

from django.utils import timezone

from annotation.common.logs import TextFreeFormatter
from annotation.jobs import celery, lanes
from annotation.jobs.models import Job, Worker
from annotation.jobs.queue import enqueue
from annotation.jobs.registry import Outcome
from annotation.jobs.runner import MAX_ATTEMPTS, recover_abandoned_jobs, release_jobs_of, run_due


def state():
    return Job.objects.get().state


def left_running(worker, *, silent_for, attempts=1):
    enqueue("test")
    Job.objects.update(state="running", worker=worker, attempts=attempts)
    Worker.objects.create(name=worker, seen_at=timezone.now() - timedelta(seconds=silent_for))


def test_a_job_whose_message_was_lost_is_found_by_the_sweep(
    handle, monkeypatch, django_capture_on_commit_callbacks
):
    def broker_is_down(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(celery.app, "send_task", broker_is_down)
    monkeypatch.setattr(lanes, "close_old_connections", lambda: None)
    with django_capture_on_commit_callbacks(execute=True):
        enqueue("test")
    assert state() == "queued"
    worker = lanes.Lanes("worker")
    worker.watch()
    worker.run_awaited_jobs()
    assert state() == "done"


def test_a_dead_workers_job_runs_again(handle):
    left_running("dead", silent_for=60)
    recover_abandoned_jobs(trust_silence=True)
    run_due("me")
    assert Job.objects.values_list("state", "attempts").get() == ("done", 2)


def test_a_live_worker_keeps_its_job(handle):
    left_running("busy", silent_for=1)
    recover_abandoned_jobs(trust_silence=True)
    assert state() == "running"


def test_silence_during_an_outage_is_no_death_but_an_idle_lane_gives_its_job_back(handle):
    left_running("me", silent_for=60)
    recover_abandoned_jobs(trust_silence=False)
    assert state() == "running"
    release_jobs_of("me")
    assert state() == "queued"


def test_a_job_that_keeps_killing_workers_fails(handle):
    left_running("dead", silent_for=60, attempts=MAX_ATTEMPTS)
    recover_abandoned_jobs(trust_silence=True)
    assert state() == "failed"


def test_when_a_job_runs_twice_the_later_attempt_has_the_last_word(handle):
    def overtaken(run):
        if run.job.attempts == 1:
            recover_abandoned_jobs(trust_silence=True)
            run_due("second")
        return Outcome(url=f"/{run.job.worker}/")

    handle(overtaken)
    enqueue("test")
    run_due("first")
    assert Job.objects.values_list("state", "result_url").get() == ("done", "/second/")


def test_jobs_with_one_key_wait_as_one_and_never_run_side_by_side(handle, cast):
    first = enqueue("test", key="k", delay=timedelta(hours=1))
    run_due("worker")
    assert state() == "queued"
    assert enqueue("test", key="k", user=cast.ada) == first
    assert Job.objects.get(run_after__lte=timezone.now()).created_by == cast.ada
    Job.objects.update(state="running")
    second = enqueue("test", key="k")
    run_due("worker")
    assert Job.objects.get(state="queued") == second
    Job.objects.filter(pk=first.pk).update(state="done")
    run_due("worker")
    assert Job.objects.filter(state="done").count() == 2


def test_an_unexpected_error_leaves_no_text_in_the_log_or_the_job(handle, caplog):
    def crash(run):
        [(content, _)] = run.files()
        raise KeyError(content.decode())

    handle(crash)
    caplog.handler.setFormatter(TextFreeFormatter())
    enqueue("test", files=[("山田氏は肺癌".encode(), "a.txt")])
    run_due("worker")
    job = Job.objects.get()
    assert (job.state, job.files.count()) == ("failed", 1)
    assert "KeyError" in caplog.text
    assert "肺癌" not in caplog.text + str(job.notes)
