"""Lanes, order, outages, pruning and clocks."""

import socket
from datetime import timedelta

from django.db import OperationalError
from django.utils import timezone

from annotation.jobs import queue, runner
from annotation.jobs.children import new_worker_id
from annotation.jobs.models import Job, JobFile, Worker
from annotation.jobs.pruning import prune
from annotation.jobs.queue import enqueue
from annotation.jobs.registry import Outcome
from annotation.jobs.runner import MAX_ATTEMPTS, due_jobs, run_due
from annotation.jobs.workers import beat, worker_count
from annotation.suggestions.scheduling import pause

UPLOAD = [(b"text", "a.txt")]


def test_the_first_lane_leaves_background_jobs_to_the_second(handle):
    background, awaited = enqueue("suggestions.refresh"), enqueue("test")
    run_due("first", awaited_only=True)
    assert dict(Job.objects.values_list("pk", "state")) == {background.pk: "queued", awaited.pk: "done"}


def test_nothing_that_someone_waits_for_overtakes_an_upload_to_its_project(handle):
    upload = enqueue("test", project="a", files=UPLOAD)
    enqueue("test", project="a")
    elsewhere, background = enqueue("test", project="b"), enqueue("suggestions.refresh", project="a")
    Job.objects.filter(pk=upload.pk).update(state="running")
    assert list(due_jobs()) == [elsewhere, background]


def test_a_paused_job_is_not_finished_under_the_worker_that_took_it_up(handle):
    def pause_and_be_taken(run):
        pause(run.job)
        Job.objects.update(state="running", worker="second", attempts=1)
        return Outcome()

    handle(pause_and_be_taken)
    enqueue("test")
    run_due("first")
    assert Job.objects.get().state == "running"


def test_a_job_that_loses_the_database_is_tried_again_but_not_for_ever(handle, monkeypatch):
    def lose_it(run):
        raise OperationalError

    monkeypatch.setattr(runner.connection, "close_if_unusable_or_obsolete", lambda: None)
    handle(lose_it)
    enqueue("test", files=UPLOAD)
    states = []
    for _ in range(MAX_ATTEMPTS):
        Job.objects.update(run_after=timezone.now())
        run_due("worker")
        states.append(Job.objects.get().state)
    assert states == ["queued"] * (MAX_ATTEMPTS - 1) + ["failed"]
    assert Job.objects.get().can_retry and JobFile.objects.exists()


def test_a_host_whose_clock_is_ahead_neither_delays_jobs_nor_buries_workers(handle, monkeypatch):
    beat("worker")
    later = timezone.now() + timedelta(minutes=5)
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: later)
        job = enqueue("test")
        assert worker_count() == 1
    assert list(due_jobs()) == [job]


def test_workers_with_one_host_name_and_pid_have_different_names():
    assert new_worker_id() != new_worker_id()


def test_a_redis_that_never_answers_holds_up_no_request(settings, monkeypatch):
    near, far = socket.socketpair()
    near.settimeout(30)
    heard = []
    settings.REDIS_URL = "redis://127.0.0.1/0"
    monkeypatch.setattr(queue, "_send_message", lambda: heard.append(near.recv(1)))
    with near, far:
        for _ in range(3):
            queue.wake_worker()
        far.send(b"!")
        with queue._sending:
            assert heard == [b"!"]


def test_old_uploads_jobs_and_dead_workers_are_pruned(handle, cast):
    def finished(days, state, **options):
        job = enqueue("test", **options)
        ago = timezone.now() - timedelta(days=days)
        Job.objects.filter(pk=job.pk).update(state=state, finished_at=ago, can_retry=state == "failed")
        return job.pk

    fresh, stale = (finished(days, "failed", files=UPLOAD) for days in (2, 4))
    bare, asked_for = finished(4, "failed"), finished(29, "done", user=cast.ada)
    finished(2, "done"), finished(31, "done", user=cast.ada), finished(31, "failed")
    waiting = enqueue("test", files=UPLOAD).pk
    beat("alive")
    Worker.objects.create(name="dead", seen_at=timezone.now() - timedelta(hours=2))
    prune()
    kept = dict(Job.objects.values_list("pk", "can_retry"))
    assert kept == {fresh: True, stale: False, bare: True, asked_for: False, waiting: False}
    assert set(JobFile.objects.values_list("job", flat=True)) == {fresh, waiting}
    assert Worker.objects.get().name == "alive"
