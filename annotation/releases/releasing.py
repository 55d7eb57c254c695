"""Making a release. The job and the command both come here."""

import hashlib
from collections.abc import Sequence

from django.db import transaction
from django.utils import translation

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.db import insert_rows
from annotation.corpus.models import Project
from annotation.exports.subsets import Subset
from annotation.releases.models import Archive, HeldDocument, Release
from annotation.releases.options import DEFAULT_SHARES, Options
from annotation.releases.packing import pack
from annotation.releases.people import People
from annotation.releases.requesting import check_request
from annotation.releases.snapshot import Progress, take_snapshot


def create_release(
    *,
    project: Project,
    name: str,
    subset: Subset = Subset.GOLD,
    seed: int = 0,
    shares: Sequence[int] = DEFAULT_SHARES,
    with_text: bool = False,
    with_names: bool = False,
    language: str = "ja",
    actor: User | None,
    progress: Progress = lambda *_: None,
) -> Release:
    options = Options(name, Subset(subset), seed, list(shares), with_text, with_names, language)
    check_request(project, options, actor)
    with translation.override(language):
        snapshot = take_snapshot(project, options.subset, progress)
        package = pack(snapshot, options, People(project, with_names=with_names))
    sha256 = hashlib.sha256(package.content).hexdigest()
    with transaction.atomic():
        # Asked again under the lock: the name may have been taken while the zip was made.
        project.lock()
        check_request(project, options, actor)
        release = Release.objects.create(
            project=project,
            **vars(options),
            document_count=len(snapshot.dataset.documents),
            mention_count=len(snapshot.dataset.mention_ids),
            sha256=sha256,
            size=len(package.content),
            created_by=actor,
            created_at=snapshot.taken_at,
        )
        Archive.objects.create(release=release, card=package.card, content=package.content)
        insert_rows(HeldDocument, ["name"], ((held,) for held in sorted(package.held)), release=release)
        audit("release", actor=actor, project=project.slug, sha256=sha256, **vars(options))
    return release
