"""Handing out releases, to those who may see everyone's answers."""

import hashlib

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.errors import Refusal
from annotation.corpus.models import Member
from annotation.labelling.blindness import Sight
from annotation.releases.models import Archive, Release


def releases_for(member: Member) -> QuerySet[Release]:
    Sight(member.project, member.user).require_everything()
    return member.project.releases.select_related("created_by")


def release_for(member: Member, release_id: int) -> Release:
    return get_object_or_404(releases_for(member), pk=release_id)


def fetch_release(*, release: Release, actor: User | None) -> bytes:
    content = bytes(Archive.objects.values_list("content", flat=True).get(release=release))
    if hashlib.sha256(content).hexdigest() != release.sha256:
        raise Refusal("The stored release no longer matches its checksum. Restore it from a backup.")
    project = release.project
    with transaction.atomic():
        # Under the lock, so that nobody is given work between the check and the record.
        project.lock()
        sight = Sight(project, actor)
        sight.require_everything()
        sight.record_seen()
        audit("download_release", actor=actor, project=project.slug, name=release.name, sha256=release.sha256)
    return content


def download(member: Member, release_id: int) -> HttpResponse:
    release = release_for(member, release_id)
    headers = {"Content-Disposition": content_disposition_header(True, release.file_name)}
    content = fetch_release(release=release, actor=member.user)
    return HttpResponse(content, content_type="application/zip", headers=headers)
