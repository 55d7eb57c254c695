"""Putting work in the queue."""

import logging
import threading
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.errors import Refusal
from annotation.jobs.models import Job, JobFile
from annotation.jobs.registry import kinds

logger = logging.getLogger(__name__)

_sending = threading.Lock()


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


@transaction.atomic
def retry(*, job: Job, actor: User) -> None:
    failed = Job.objects.filter(pk=job.pk, state=Job.State.FAILED, can_retry=True)
    if not failed.update(
        state=Job.State.QUEUED,
        can_retry=False,
        attempts=0,
        done=0,
        total=0,
        stage="",
        notes=[],
        run_after=timezone.now(),
        finished_at=None,
    ):
        raise Refusal("This job cannot be retried: it has not failed, or its upload is no longer stored.")
    audit("job.retried", actor=actor, project=job.project, job=job.pk, kind=job.kind)
    transaction.on_commit(wake_worker)


def wake_worker() -> None:
    """Never waits for the network. The job's row is stored, so a sweep makes up for a lost message."""
    if not settings.REDIS_URL:
        _send_message()
    elif _sending.acquire(blocking=False):
        threading.Thread(target=_send_message_and_release, daemon=True).start()


def _send_message_and_release() -> None:
    try:
        _send_message()
    finally:
        _sending.release()


def _send_message() -> None:
    try:
        from annotation.jobs.celery import WAKE, app

        app.send_task(WAKE, retry=False, ignore_result=True)
    except Exception as error:
        logger.warning("The broker did not take a message (%s).", type(error).__name__)
