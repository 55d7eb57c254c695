"""Taking jobs from the queue, and taking them back from workers that died."""

import logging
import socket
from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.jobs.models import Job, Worker
from annotation.jobs.progress import discard_progress
from annotation.jobs.registry import Outcome, Run, kinds
from normalizers.errors import InputError, Note

logger = logging.getLogger(__name__)

WORKER_SILENCE = timedelta(seconds=15)
MAX_ATTEMPTS = 5


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()[:80]}:{pid}"


def forget_worker(pid: int) -> None:
    """For a worker known to be dead: its job need not wait for the silence to be noticed."""
    Worker.objects.filter(name=worker_name(pid)).delete()


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=timezone.now() - WORKER_SILENCE)


def due_jobs() -> QuerySet[Job]:
    busy_keys = Job.objects.filter(state=Job.State.RUNNING).exclude(key="").values("key")
    waiting = Job.objects.filter(state=Job.State.QUEUED, run_after__lte=timezone.now())
    return waiting.exclude(key__in=busy_keys).order_by("priority", "id")


def run_due(worker: str) -> None:
    """Run jobs until none is due."""
    while job := due_jobs().first():
        claimed = (
            due_jobs()
            .filter(pk=job.pk)
            .update(
                state=Job.State.RUNNING,
                worker=worker,
                attempts=F("attempts") + 1,
                progressed_at=timezone.now(),
            )
        )
        if claimed:
            job.refresh_from_db()
            _run(job)


def _run(job: Job) -> None:
    try:
        outcome = kinds()[job.kind].handler(Run(job))
    except InputError as error:
        _finish(job, Job.State.FAILED, Outcome([error.note]))
    except Exception as error:
        logger.exception("Job %s (%s) failed.", job.pk, job.kind)
        cause = Note(
            "The job met an unexpected error ({kind}). See the server's log.", {"kind": type(error).__name__}
        )
        _finish(job, Job.State.FAILED, Outcome([cause]))
    else:
        _finish(job, Job.State.DONE, outcome)
    discard_progress(job)


@transaction.atomic
def _finish(job: Job, state: Job.State, outcome: Outcome) -> None:
    # If the job was handed to another worker meanwhile, that worker has the last word.
    still_ours = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts).update(
        state=state,
        notes=[asdict(note) for note in outcome.notes],
        result_url=outcome.url,
        finished_at=timezone.now(),
    )
    if still_ours:
        job.files.all().delete()


def recover_abandoned_jobs(own_worker: str, *, own_worker_is_idle: bool) -> None:
    """Queue again what a dead worker left running, unless the job itself seems to kill workers."""
    others = live_workers().exclude(name=own_worker).values("name")
    abandoned = Job.objects.filter(state=Job.State.RUNNING).exclude(worker__in=others)
    if not own_worker_is_idle:
        # It knows that it is alive, even when a long write or a sleeping laptop has delayed its beat.
        abandoned = abandoned.exclude(worker=own_worker)
    for job in abandoned:
        discard_progress(job)
        if job.attempts >= MAX_ATTEMPTS:
            cause = Note("The worker stopped {count} times while running this job.", {"count": job.attempts})
            _finish(job, Job.State.FAILED, Outcome([cause]))
        else:
            Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts).update(
                state=Job.State.QUEUED, done=0, total=0, stage=""
            )
