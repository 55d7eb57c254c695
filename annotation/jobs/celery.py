"""The Celery app. Its one task takes no arguments, so no text ever reaches the broker."""

import gc
import logging
import os
import threading
import time
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from annotation.jobs.held import discard_expired
from annotation.jobs.models import Worker
from annotation.jobs.queue import wake_worker
from annotation.jobs.registry import kinds
from annotation.jobs.runner import WORKER_SILENCE, due_jobs, recover_abandoned_jobs, run_due, worker_name

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 1
BEAT_SECONDS = WORKER_SILENCE.total_seconds() / 5
# Jobs build many objects and few cycles, so Python's default of 700 only costs time.
ALLOCATIONS_PER_COLLECTION = 50_000

_messages = settings.DATA_DIR / "broker" / "messages"
_messages.mkdir(parents=True, exist_ok=True)

app = Celery("goi", fixups=[])
app.conf.update(
    broker_url="filesystem://localhost",
    broker_transport_options={
        "data_folder_in": str(_messages),
        "data_folder_out": str(_messages),
        "control_folder": str(_messages.parent / "control"),
        "polling_interval": 0.02,
    },
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    worker_enable_remote_control=False,
)

_working = threading.Lock()


@app.task(name="goi.run_due_jobs")
def run_due_jobs() -> None:
    with _working:
        close_old_connections()
        run_due(worker_name(os.getpid()))


def _beat() -> None:
    Worker.objects.update_or_create(name=worker_name(os.getpid()), defaults={"seen_at": timezone.now()})


def _sweep() -> None:
    """Pick up what no message announces: delayed jobs, lost messages and dead workers' jobs."""
    idle = _working.acquire(blocking=False)
    try:
        recover_abandoned_jobs(worker_name(os.getpid()), own_worker_is_idle=idle)
    finally:
        if idle:
            _working.release()
    if idle and due_jobs().exists():
        wake_worker()


def _keep_watch() -> None:
    next_beat = 0.0
    while True:
        try:
            close_old_connections()
            if time.monotonic() >= next_beat:
                _beat()
                discard_expired()
                next_beat = time.monotonic() + BEAT_SECONDS
            _sweep()
        except Exception:
            logger.warning("The worker could not check the queue.", exc_info=True)
        time.sleep(SWEEP_SECONDS)


@signals.worker_ready.connect
def _start_watch(**_: Any) -> None:
    # The first job need not wait for its code to load, and no job for the collector to walk that code.
    kinds()
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    _beat()
    threading.Thread(target=_keep_watch, daemon=True).start()


@signals.setup_logging.connect
def _keep_django_logging(**_: Any) -> None:
    """Having a receiver stops Celery from replacing the formatter that keeps text out of logs."""


def run_worker() -> None:
    app.worker_main(
        ["--quiet", "worker", "--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    )
