import hashlib

from django.utils import timezone

from annotation.releases.models import Archive, Release


def stored_release(project):
    """A release with no data behind it, for tests of who may reach one."""
    release = Release.objects.create(
        project=project,
        name="v0",
        subset="gold",
        seed=0,
        shares=[80, 10, 10],
        with_text=False,
        with_names=False,
        language="en",
        document_count=0,
        mention_count=0,
        sha256=hashlib.sha256(b"zip").hexdigest(),
        size=3,
        created_at=timezone.now(),
    )
    Archive.objects.create(release=release, card="card", content=b"zip")
    return release
