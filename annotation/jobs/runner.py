"""Taking jobs from the queue, and taking them back from workers that died."""

import logging
from dataclasses import asdict
from datetime import timedelta

from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.jobs.models import Job, JobFile, Worker
from annotation.jobs.progress import discard_progress
from annotation.jobs.registry import Outcome, Run, kinds
from annotation.jobs.workers import live_lanes
from normalizers.errors import InputError, Note

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 5


def ready_jobs() -> QuerySet[Job]:
    """Those whose time has come. One without a delay is ready whatever this host's clock says."""
    has_come = Q(run_after__lte=timezone.now()) | Q(run_after__lte=F("created_at"))
    return Job.objects.filter(has_come, state=Job.State.QUEUED)


def due_jobs(*, awaited_only: bool = False) -> QuerySet[Job]:
    """Those that may start now, the most pressing first."""
    busy_keys = Job.objects.filter(state=Job.State.RUNNING).exclude(key="").values("key")
    # Labels must not overtake the documents that they are for, nor a release its labels.
    earlier_upload = JobFile.objects.filter(
        job__project=OuterRef("project"), job__lt=OuterRef("pk"), job__priority=0, job__finished_at=None
    )
    due = ready_jobs().exclude(key__in=busy_keys).exclude(Exists(earlier_upload), priority=0)
    return (due.filter(priority=0) if awaited_only else due).order_by("priority", "id")


def run_due(worker: str, *, awaited_only: bool = False) -> bool:
    """Run jobs until none is due. Returns whether there were any."""
    worked = False
    while job := due_jobs(awaited_only=awaited_only).first():
        if _claim(job, worker):
            job.refresh_from_db()
            _run(job)
            worked = True
    return worked


def _claim(job: Job, worker: str) -> bool:
    try:
        unclaimed = due_jobs().filter(pk=job.pk)
        return bool(
            unclaimed.update(
                state=Job.State.RUNNING,
                worker=worker,
                attempts=F("attempts") + 1,
                progressed_at=timezone.now(),
            )
        )
    except IntegrityError:
        # Another worker has just started a job with the same key.
        return False


def _run(job: Job) -> None:
    try:
        outcome = kinds()[job.kind].handler(Run(job))
    except InputError as error:
        # The same upload would only be refused again.
        _finish(job, Job.State.FAILED, Outcome([error.note]), can_retry=not job.files.exists())
    except (OperationalError, InterfaceError) as error:
        logger.exception("Job %s (%s) could not use the database.", job.pk, job.kind)
        connection.close_if_unusable_or_obsolete()
        # While the database is away this fails too, and `release_jobs_of` queues the job later.
        _try_again(job, _unexpected(error), delay=timedelta(seconds=2 ** (job.attempts - 1)))
    except Exception as error:
        logger.exception("Job %s (%s) failed.", job.pk, job.kind)
        _finish(job, Job.State.FAILED, Outcome([_unexpected(error)]), can_retry=True)
    else:
        _finish(job, Job.State.DONE, outcome)
    discard_progress(job)


def _unexpected(error: Exception) -> Note:
    return Note(
        "The job met an unexpected error ({kind}). See the server's log.", {"kind": type(error).__name__}
    )


@transaction.atomic
def _finish(job: Job, state: Job.State, outcome: Outcome, *, can_retry: bool = False) -> None:
    still_ours = job.this_attempt().update(
        state=state,
        notes=[asdict(note) for note in outcome.notes],
        result_url=outcome.url,
        finished_at=timezone.now(),
        can_retry=can_retry,
    )
    if still_ours and not can_retry:
        job.files.all().delete()


def _try_again(job: Job, cause: Note, delay: timedelta = timedelta(0)) -> None:
    if job.attempts >= MAX_ATTEMPTS:
        _finish(job, Job.State.FAILED, Outcome([cause]), can_retry=True)
    else:
        run_after = timezone.now() + delay if delay else job.run_after
        job.this_attempt().update(state=Job.State.QUEUED, done=0, total=0, stage="", run_after=run_after)


def release_jobs_of(worker: str) -> None:
    """For an idle lane. What still runs under its name ended while the database was away."""
    _take_back(Job.objects.filter(worker=worker))


def recover_abandoned_jobs(*, trust_silence: bool) -> None:
    """Queue again what dead workers left. Without `trust_silence`, only those known to be dead count."""
    alive = live_lanes() if trust_silence else Worker.objects.all()
    _take_back(Job.objects.exclude(worker__in=alive.values("name")))


def _take_back(jobs: QuerySet[Job]) -> None:
    for job in jobs.filter(state=Job.State.RUNNING):
        discard_progress(job)
        cause = Note("The worker stopped {count} times while running this job.", {"count": job.attempts})
        _try_again(job, cause)
