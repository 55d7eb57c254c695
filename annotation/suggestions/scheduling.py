"""When the worker trains, and when it steps aside."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from annotation.accounts.models import User
from annotation.corpus.models import Project
from annotation.guidelines.models import Version
from annotation.jobs.models import Job, JobFile
from annotation.jobs.queue import enqueue
from annotation.jobs.runner import due_jobs
from annotation.labelling.models import Round
from annotation.suggestions.models import Report, TrainedModel

REFRESH = "suggestions.refresh"
RANK = "suggestions.rank"
REPORT = "suggestions.report"
DEBOUNCE = timedelta(seconds=10)
# A slow model waits this many times as long as it took to fit, which leaves the cores to the annotators.
REST_PER_FIT = 4


def request_suggestions(project: Project, delay: timedelta = timedelta(0)) -> None:
    enqueue(REFRESH, project=project.slug, key=f"suggestions:{project.pk}", delay=delay)


def request_suggestions_soon(project: Project, **_: Any) -> None:
    """All the changes until the job starts share it."""
    fit_seconds = TrainedModel.objects.filter(project=project).values_list("fit_seconds", flat=True).first()
    request_suggestions(project, max(DEBOUNCE, timedelta(seconds=REST_PER_FIT * (fit_seconds or 0))))


def on_gold_changed(project: Project, **_: Any) -> None:
    Report.objects.filter(project=project).update(gold_changed_at=timezone.now())
    request_suggestions_soon(project)


def on_round_saved(instance: Round, created: bool, **_: Any) -> None:
    if created:
        request_suggestions(instance.project)


def on_guideline_changed(instance: Version, **_: Any) -> None:
    request_suggestions_soon(instance.project)


def report_job(project: Project) -> Job | None:
    """The newest, be it finished or not."""
    return Job.objects.filter(kind=REPORT, project=project.slug).order_by("id").last()


def request_report(*, project: Project, actor: User | None) -> Job:
    return enqueue(REPORT, project=project.slug, user=actor, key=f"report:{project.pk}")


def someone_waits(job: Job) -> bool:
    """Whether a more pressing job is due: one that a person waits for, or suggestions before a report."""
    pressing = Q(priority=0) | Q(kind__in=[REFRESH, RANK]) if job.kind == REPORT else Q(priority=0)
    return due_jobs().filter(pressing).exists()


@transaction.atomic
def pause(job: Job, checkpoint: bytes = b"") -> None:
    """Put a running job back in the queue, with `checkpoint` as its file. Its handler must then return."""
    ours = job.this_attempt()
    # A pause is no failed attempt, and a report goes behind the suggestions that it paused for.
    if ours.update(state=Job.State.QUEUED, attempts=F("attempts") - 1, priority=1 + (job.kind == REPORT)):
        job.files.all().delete()
        if checkpoint:
            JobFile.objects.create(job=job, name="checkpoint", content=checkpoint)
