"""Deleting for good. Each deletion is whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from django.db import connection, transaction
from django.db.models import F
from django.http import Http404
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.caches import forget_text
from annotation.common.errors import Refusal
from annotation.corpus.models import Document, Project
from annotation.deletion.remains import Remains, examples_from, remains_of
from annotation.guidelines.models import Example
from annotation.jobs.models import HeldFile, Job, JobFile
from annotation.jobs.workers import live_lanes
from annotation.labelling.models import Label
from annotation.releases.models import Release
from annotation.suggestions.models import Report, Suggestion, TrainedModel
from annotation.suggestions.scheduling import request_suggestions
from normalizers.errors import InputError, Note


def delete_document(*, document: Document, actor: User | None) -> tuple[Remains, list[Note]]:
    """Returns what may still hold its text, and any warning."""
    project = document.project
    with _erasing(project) as warnings:
        if not project.documents.filter(pk=document.pk).exists():
            raise Http404
        _require_no_running_job(project)
        remains = remains_of(document, actor)
        # First, so that on PostgreSQL a save in these rounds waits instead of crossing the deletion.
        rounds = project.rounds.filter(entries__mention__document=document).values("id")
        project.rounds.filter(pk__in=rounds).update(revision=F("revision") + 1)
        _drop_examples(document)
        _drop_what_was_learned(project)
        _drop_uploads(project)
        audit(
            "document.deleted",
            actor=actor,
            project=project.slug,
            document=document.name,
            still_in_releases=[release.name for release in remains.releases],
        )
        document.delete()
        project.ruling_batches.filter(rulings=None).delete()
        project.deletions += 1
        project.save(update_fields=["deletions"])
        request_suggestions(project)
    return remains, warnings


def delete_project(*, project: Project, confirm: str, actor: User | None) -> tuple[list[str], list[Note]]:
    """`confirm` is its slug, as typed. Returns the names of the releases that went too, and any warning."""
    slug = project.slug
    if confirm != slug:
        raise InputError("To delete this project, confirm with its short name, {slug}.", slug=slug)
    with _erasing(project) as warnings:
        _require_no_running_job(project)
        releases = list(project.releases.values_list("name", flat=True))
        audit("project.deleted", actor=actor, project=slug, releases=releases)
        # One statement, where the cascade would take one for every few hundred assignments.
        Label.objects.filter(assignment__round__project=project).delete()
        project.delete()
        # These name the project by its slug, which a new project may take.
        Job.objects.filter(project=slug).delete()
        HeldFile.objects.filter(project=slug).delete()
        User.objects.filter(username__startswith=f"{slug}/").delete()
    return releases, warnings


def delete_release(*, release: Release, actor: User | None) -> list[Note]:
    """Returns any warning."""
    project = release.project
    with _erasing(project) as warnings:
        audit("release.deleted", actor=actor, project=project.slug, name=release.name, sha256=release.sha256)
        release.delete()
    return warnings


@contextmanager
def _erasing(project: Project) -> Iterator[list[Note]]:
    """A transaction whose deleted rows then leave memory and SQLite's log. The list is filled afterwards."""
    warnings: list[Note] = []

    def scrub() -> None:
        forget_text()
        if connection.vendor != "sqlite":
            return
        # `secure_delete` has blanked the rows, but the file and its log hold the old pages until now.
        with connection.cursor() as cursor:
            busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            warnings.append(
                Note("The database was busy, so its files may keep the old bytes until Goi is stopped.")
            )

    with transaction.atomic():
        try:
            project.lock()
        except Project.DoesNotExist:
            raise Http404 from None
        yield warnings
        transaction.on_commit(scrub)


def _require_no_running_job(project: Project) -> None:
    """A running job has read the text, and would store what it makes of it after the deletion."""
    # Locked, so that no worker takes a waiting one meanwhile.
    unfinished = Job.objects.select_for_update().filter(project=project.slug, finished_at=None)
    busy = {job.worker for job in unfinished if job.state == Job.State.RUNNING}
    if live_lanes().filter(name__in=busy).exists():
        raise Refusal("A job is working on this project's text. Nothing was deleted; try again when it ends.")


def _drop_examples(document: Document) -> None:
    gone = {example.pk for example in examples_from(document)}
    if not gone:
        return
    Example.objects.filter(pk__in=gone).delete()
    for version in document.project.guideline_versions.all():
        if any(gone.intersection(rule["examples"]) for rule in version.rules):
            for rule in version.rules:
                rule["examples"] = [pk for pk in rule["examples"] if pk not in gone]
            version.save(update_fields=["rules"])


def _drop_what_was_learned(project: Project) -> None:
    """Other documents' suggestions go too: the model that ranked them may have learned from this one."""
    Suggestion.objects.filter(mention__project=project).delete()
    TrainedModel.objects.filter(project=project).delete()
    Report.objects.filter(project=project).update(computed_at=None, content={})


def _drop_uploads(project: Project) -> None:
    """Any upload, checkpoint or job's message may hold the text, in any encoding, so none is kept."""
    jobs = Job.objects.filter(project=project.slug)
    jobs.exclude(finished_at=None).delete()
    files = JobFile.objects.filter(job__project=project.slug)
    cause = Note("A document was deleted while this job waited, so its files were discarded. Start it again.")
    jobs.filter(pk__in=files.values("job")).update(
        state=Job.State.FAILED, notes=[asdict(cause)], finished_at=timezone.now()
    )
    files.delete()
    HeldFile.objects.filter(project=project.slug).delete()
