"""What a person waiting for a job is told."""

from dataclasses import dataclass, replace
from datetime import timedelta

from django.db import models
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User
from annotation.jobs.models import Job
from annotation.jobs.progress import load_progress
from annotation.jobs.registry import kinds
from annotation.jobs.workers import WORKER_SILENCE, live_lanes
from normalizers.errors import Note

PATIENCE = timedelta(minutes=1)


class Trouble(models.TextChoices):
    NO_WORKER = (
        "no_worker",
        _("No worker is running. The job is kept and starts as soon as one does; “goi serve” runs one."),
    )
    WORKER_SILENT = (
        "worker_silent",
        _("The worker has gone silent. The job is kept, and runs again when “goi serve” is restarted."),
    )
    NO_PROGRESS = (
        "no_progress",
        _(
            "The worker has reported no progress for over a minute. It may be on a long step, or stuck. "
            "Restarting “goi serve” is safe: the job runs again."
        ),
    )


@dataclass(frozen=True)
class Status:
    job: Job
    title: str
    stage: str
    notes: list[str]
    trouble: Trouble | None


def visible_job(user: User, job_id: int) -> Job:
    job = get_object_or_404(Job, pk=job_id)
    if user.is_superuser:
        return job
    # Leaving a project ends access to its jobs too.
    has_left = job.project and not user.memberships.filter(project__slug=job.project).exists()
    if job.created_by_id != user.pk or has_left:
        raise Http404
    return job


def described(job: Job) -> Status:
    """Without looking for trouble, which takes queries."""
    if job.state == Job.State.RUNNING:
        load_progress(job)
    stage = gettext(job.stage) if job.stage and job.state == Job.State.RUNNING else ""
    kind = kinds().get(job.kind)
    notes = [Note(**note).render(gettext) for note in job.notes]
    return Status(job, gettext(kind.title) if kind else job.kind, stage, notes, None)


def status_of(job: Job) -> Status:
    return replace(described(job), trouble=_trouble(job))


def _trouble(job: Job) -> Trouble | None:
    if job.state == Job.State.RUNNING:
        last_sign = job.progressed_at or job.run_after
        # A long transaction holds up the worker's beat, but not the progress that it reports.
        is_moving = job.done and timezone.now() - last_sign < WORKER_SILENCE
        if not is_moving and not live_lanes().filter(name=job.worker).exists():
            return Trouble.WORKER_SILENT
    elif job.state == Job.State.QUEUED:
        if not live_lanes().exists():
            return Trouble.NO_WORKER
        # Waiting behind a job that is moving is no trouble.
        running = Job.objects.filter(state=Job.State.RUNNING)
        last_sign = running.aggregate(last=models.Max("progressed_at"))["last"] or job.run_after
    else:
        return None
    return Trouble.NO_PROGRESS if timezone.now() - last_sign > PATIENCE else None
