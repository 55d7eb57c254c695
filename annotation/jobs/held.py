"""Uploads that wait in the database while their uploader looks at a preview."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.accounts.models import User
from annotation.jobs.models import HeldFile

KEPT_FOR = timedelta(days=1)


@transaction.atomic
def hold(*, files: list[tuple[bytes, str]], owner: User, project: str) -> str:
    """Returns the upload's key."""
    discard_expired()
    key = secrets.token_hex(16)
    for content, name in files:
        HeldFile.objects.create(key=key, owner=owner, project=project, name=name[-255:], content=content)
    return key


def held(key: str, owner: User, project: str) -> QuerySet[HeldFile]:
    files = HeldFile.objects.filter(key=key, owner=owner, project=project)
    return files.filter(created_at__gt=timezone.now() - KEPT_FOR).order_by("id")


def discard_expired() -> None:
    expired = HeldFile.objects.filter(created_at__lte=timezone.now() - KEPT_FOR)
    # Looking first spares the sweep a wait for the write lock.
    if expired.exists():
        expired.delete()
