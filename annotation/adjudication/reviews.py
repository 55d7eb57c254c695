"""Sending mentions back to the adjudicators."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from django.db import transaction
from django.db.models import Max

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.adjudication.evidence import distinct_keys
from annotation.adjudication.models import Review, Ruling
from annotation.common.db import batches, insert_rows
from annotation.corpus.models import Mention, Project
from annotation.labelling.blindness import Sight
from normalizers.documents import Answer
from normalizers.errors import InputError, Note


@transaction.atomic
def request_review(
    *,
    project: Project,
    mention_ids: Iterable[int],
    reason: str | Note,
    actor: User | None,
    proposals: Mapping[int, Sequence[Answer]] | None = None,
) -> int:
    """Put the project's current mentions among these in the "Sent back" queue until someone rules on them.

    Their gold holds meanwhile. Returns how many were not already waiting with this reason and these
    proposals. Mentions hidden from the actor are sent back too, but not counted.
    """
    if isinstance(reason, str) and not reason.strip():
        raise InputError("Say why these mentions are sent back.")
    project.lock()
    stored = reason.strip() if isinstance(reason, str) else asdict(reason)
    offered = {pk: list(distinct_keys(answers)) for pk, answers in (proposals or {}).items()}
    fresh: set[int] = set()
    for batch in batches(set(mention_ids)):
        found = Mention.objects.current().filter(pk__in=batch).values_list("pk", "project")
        pending = Review.objects.pending().filter(mention__in=batch)
        fresh |= {pk for pk, project_id in found if project_id == project.pk} - {
            pk
            for pk, why, keys in pending.values_list("mention", "reason", "proposals")
            if why == stored and keys == offered.get(pk, [])
        }
    if fresh:
        insert_rows(
            Review,
            ["mention", "proposals"],
            [(pk, json.dumps(offered.get(pk, []))) for pk in sorted(fresh)],
            project=project,
            reason=stored,
            author=actor,
            newest_ruling=Ruling.objects.aggregate(newest=Max("id", default=0))["newest"],
        )
        audit("review.requested", actor=actor, project=project.slug, mentions=len(fresh))
    return len(fresh - set(Sight(project, actor).hidden_mentions))
