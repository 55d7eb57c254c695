"""Putting work in the queue."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.accounts.models import User
from annotation.jobs.models import Job, JobFile
from annotation.jobs.registry import kinds

logger = logging.getLogger(__name__)


@transaction.atomic
def enqueue(
    kind: str,
    *,
    args: dict[str, Any] | None = None,
    project: str = "",
    user: User | None = None,
    files: Iterable[tuple[bytes, str]] = (),
    key: str = "",
    delay: timedelta = timedelta(0),
) -> Job:
    """Queue a job. If one with the same `key` is still waiting, that one stands for both."""
    run_after = timezone.now() + delay
    job = Job.objects.select_for_update().filter(key=key, state=Job.State.QUEUED).first() if key else None
    if job is None:
        job = Job.objects.create(
            kind=kind,
            args=args or {},
            project=project,
            key=key,
            priority=int(kinds()[kind].background),
            created_by=user,
            run_after=run_after,
        )
        for content, name in files:
            JobFile.objects.create(job=job, name=name[-255:], content=content)
    else:
        job.run_after = min(job.run_after, run_after)
        # Whoever asks for work that the server had queued by itself may follow it.
        job.created_by = job.created_by or user
        job.save(update_fields=["run_after", "created_by"])
    if not delay:
        transaction.on_commit(wake_worker)
    return job


def wake_worker() -> None:
    from annotation.jobs.celery import run_due_jobs

    try:
        run_due_jobs.apply_async(retry=False)
    except Exception:
        # The row is stored, and a worker's sweep will find it.
        logger.warning("The broker did not take a message.", exc_info=True)
