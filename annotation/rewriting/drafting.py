"""Choosing a project's model, and asking the worker for its drafts."""

from datetime import timedelta
from typing import Any

from django.db import transaction

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.corpus.models import Project
from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.rewriting.models import DraftModel
from annotation.rewriting.sheets import require_rewriting
from annotation.suggestions.scheduling import DEBOUNCE
from normalizers.formats.values import checked

DRAFT = "rewriting.draft"


@transaction.atomic
def choose_model(
    *, project: Project, name: str, allow_download: bool = False, actor: User | None
) -> Job | None:
    """An empty name leaves the project with substitution alone."""
    require_rewriting(project)
    checked(name, "model", 500)
    audit("rewriting.model_chosen", actor=actor, project=project.slug, name=name, download=allow_download)
    if not name:
        DraftModel.objects.filter(project=project).delete()
        return None
    DraftModel.objects.update_or_create(
        project=project, defaults={"name": name, "allow_download": allow_download}
    )
    return _request(project, actor, timedelta(0))


def request_drafts_soon(project: Project, **_: Any) -> None:
    """All the changes until the job starts share it."""
    if project.task == Project.Task.REWRITING and DraftModel.objects.filter(project=project).exists():
        _request(project, None, DEBOUNCE)


def _request(project: Project, user: User | None, delay: timedelta) -> Job:
    return enqueue(DRAFT, project=project.slug, user=user, key=f"{DRAFT}:{project.pk}", delay=delay)
