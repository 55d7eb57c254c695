"""A worker's two lanes.

The first takes only jobs that a person waits for. The second takes any job. It is a child process
that lives only while it has work, which gives a fit's memory back.
"""

import gc
import logging
import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from django.db import close_old_connections

from annotation.jobs.children import lane_name, run_second_lane
from annotation.jobs.models import Job, Worker
from annotation.jobs.pruning import prune
from annotation.jobs.registry import kinds
from annotation.jobs.runner import due_jobs, recover_abandoned_jobs, release_jobs_of, run_due
from annotation.jobs.workers import WORKER_SILENCE, beat

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.5
SILENCE_SECONDS = WORKER_SILENCE.total_seconds()
BEAT_SECONDS = SILENCE_SECONDS / 5
PRUNE_SECONDS = 600
OUTAGE_PAUSE_SECONDS = 2
SECOND_LANE_IDLE_SECONDS = 300
# Jobs build many objects and few cycles, so Python's default of 700 only costs time.
ALLOCATIONS_PER_COLLECTION = 50_000


@contextmanager
def _outlasting_outages() -> Iterator[None]:
    try:
        close_old_connections()
        yield
    except Exception:
        logger.warning("The worker could not check the queue.", exc_info=True)
        time.sleep(OUTAGE_PAUSE_SECONDS)


def _load_handlers() -> None:
    # The first job need not wait for its code to load, and no job for the collector to walk that code.
    kinds()
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)


def work_until_idle(name: str) -> None:
    """The second lane's life. From here on its parent beats for it, which a fit cannot hold up."""
    _load_handlers()
    with _outlasting_outages():
        beat(name, is_second_lane=True)
    last_work = time.monotonic()
    while time.monotonic() - last_work < SECOND_LANE_IDLE_SECONDS:
        with _outlasting_outages():
            release_jobs_of(name)
            if run_due(name):
                last_work = time.monotonic()
        time.sleep(SWEEP_SECONDS)


class Lanes:
    """Runs the first lane, and watches over both. It needs no broker: a message only saves the wait."""

    def __init__(self, worker_id: str) -> None:
        self._id = worker_id
        self._name = lane_name(worker_id, os.getpid())
        self._working = threading.Lock()
        self._second: BaseProcess | None = None
        self._known = threading.Event()
        self._beaten_at = self._steady_since = self._pruned_at = float("-inf")

    def start(self) -> None:
        _load_handlers()
        for step in (self.watch, self.run_awaited_jobs):
            threading.Thread(target=self._repeat, args=[step], daemon=True).start()

    def _repeat(self, step: Callable[[], None]) -> None:
        while True:
            step()
            time.sleep(SWEEP_SECONDS)

    def run_awaited_jobs(self) -> None:
        # Others would take back the job of a worker that they have never heard of.
        self._known.wait()
        with self._working, _outlasting_outages():
            release_jobs_of(self._name)
            run_due(self._name, awaited_only=True)

    def watch(self) -> None:
        with _outlasting_outages():
            self._beat()
            self._tend_second_lane()
            # An outage, a long write or a sleeping laptop that held up our beat held up the others' too.
            recover_abandoned_jobs(trust_silence=self._beaten_at - self._steady_since >= SILENCE_SECONDS)
            if time.monotonic() - self._pruned_at >= PRUNE_SECONDS:
                self._pruned_at = time.monotonic()
                prune()

    def _beat(self) -> None:
        if time.time() - BEAT_SECONDS < self._beaten_at <= time.time():
            return
        beat(self._name)
        if self._second:
            beat(lane_name(self._id, self._second.pid), is_second_lane=True)
        # The wall clock, because the monotonic one stands still while a laptop sleeps.
        now = time.time()
        if not 0 <= now - self._beaten_at <= 2 * BEAT_SECONDS:
            self._steady_since = now
        self._beaten_at = now
        self._known.set()

    def _tend_second_lane(self) -> None:
        if self._second and not self._second.is_alive():
            Worker.objects.filter(name=lane_name(self._id, self._second.pid)).delete()
            self._second = None
        if self._second is None and self._needs_second_lane():
            second = multiprocessing.get_context("spawn").Process(target=run_second_lane, args=[self._id])
            second.start()
            self._second = second

    def _needs_second_lane(self) -> bool:
        if due_jobs().exclude(priority=0).exists():
            return True
        return due_jobs().exists() and Job.objects.filter(state=Job.State.RUNNING, worker=self._name).exists()
