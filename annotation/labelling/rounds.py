"""Opening, staffing and closing rounds."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.db import insert_rows
from annotation.common.errors import Refusal
from annotation.corpus.models import Mention, Project
from annotation.labelling.drawing import draw_each, draw_share, spread
from annotation.labelling.labels import next_revision
from annotation.labelling.models import Assignment, Round, RoundMention
from annotation.labelling.signals import evidence_changed
from normalizers.errors import InputError

MAX_SETTING = 2**31 - 1

# The ids of a mention and of its document.
_Entry = tuple[int, int]


def create_round(
    project: Project, name: str, mention_ids: Iterable[int], unaided: Collection[int] = (), **fields: Any
) -> Round:
    """The project's next round with its frozen list of mentions. The caller holds the project's lock."""
    number = (project.rounds.aggregate(last=Max("number"))["last"] or 0) + 1
    earlier = set(RoundMention.objects.filter(round__project=project).values_list("mention", flat=True))
    round = Round.objects.create(project=project, number=number, name=name, **fields)
    rows = ((pk, pk in unaided, pk in earlier) for pk in mention_ids)
    insert_rows(RoundMention, ["mention", "unaided", "repeated"], rows, round=round)
    return round


@transaction.atomic
def open_round(
    *,
    project: Project,
    name: str,
    mentions: QuerySet[Mention],
    annotators: Sequence[User],
    actor: User | None,
    per_source: int | None = None,
    per_mention: int | None = None,
    overlap: float = 1.0,
    unaided_share: float = 0.0,
    shows_suggestions: bool = True,
    seed: int = 0,
) -> Round:
    """Open a round on `mentions`, or on a sample of `per_source` of them from each source.

    The share `overlap` of its documents go to `per_mention` people (None: everyone), and the rest to one.
    """
    people = {annotator.pk: annotator for annotator in annotators}
    _check_settings(name, len(people), per_source, per_mention, overlap, unaided_share, seed)
    project.lock()
    strata = _by_source(mentions.filter(project=project, retired_at=None))
    if not strata:
        raise Refusal("No mention fits these choices.")
    if per_source:
        strata = draw_each(strata, per_source, seed)
    entries = [entry for source in sorted(strata) for entry in strata[source]]
    documents = {source: list(dict.fromkeys(pk for _, pk in found)) for source, found in strata.items()}
    shared = draw_share(documents, overlap, f"overlap/{seed}")
    teams = spread(Counter(pk for _, pk in entries), people, per_mention or len(people), shared, seed)
    # Where nothing has suggestions, there are no two groups to compare.
    unaided_share = unaided_share if shows_suggestions else 0.0
    unaided = {pk for pk, _ in draw_share(strata, unaided_share, f"unaided/{seed}")}

    entries.sort()
    mention_ids = [pk for pk, _ in entries]
    settings = {
        "per_source": per_source,
        "per_mention": per_mention,
        "overlap": overlap,
        "unaided_share": unaided_share,
        "shows_suggestions": shows_suggestions,
        "seed": seed,
    }
    round = create_round(project, name, mention_ids, unaided, **settings)
    audit(
        "round.opened",
        actor=actor,
        project=project.slug,
        round=round.number,
        mentions=len(entries),
        **settings,
    )
    for pk, annotator in people.items():
        require_eligible(round, annotator)
        give(round, annotator, [entry for entry in entries if pk in teams[entry[1]]], actor)
    evidence_changed.send(Round, project=project, mention_ids=mention_ids)
    round.refresh_from_db()
    return round


def _check_settings(
    name: str,
    people: int,
    per_source: int | None,
    per_mention: int | None,
    overlap: float,
    unaided_share: float,
    seed: int,
) -> None:
    if not name.strip() or len(name) > 200:
        raise InputError("A round needs a name of up to 200 characters.")
    if not people:
        raise InputError("Choose at least one annotator.")
    if per_mention is not None and not 1 <= per_mention <= people:
        raise InputError(
            "Annotators per mention must be from 1 to {people}, the number of people chosen.", people=people
        )
    if per_source is not None and not 1 <= per_source <= MAX_SETTING:
        raise InputError("The sample from each source must be from 1 to {limit}.", limit=MAX_SETTING)
    if not (0 <= overlap <= 1 and 0 <= unaided_share <= 1):
        raise InputError("The overlap and the share without suggestions must be from 0 to 100 percent.")
    if not 0 <= seed <= MAX_SETTING:
        raise InputError("The seed must be from 0 to {limit}.", limit=MAX_SETTING)


def _by_source(mentions: QuerySet[Mention]) -> dict[str, list[_Entry]]:
    """In an order that ids play no part in, so that a seed draws the same from a copy of the corpus."""
    rows = mentions.values_list("document__source", "document__name", "start", "end", "id", "document")
    strata = defaultdict(list)
    for source, _, _, _, mention_id, document_id in sorted(set(rows)):
        strata[source].append((mention_id, document_id))
    return strata


def give(round: Round, annotator: User, entries: Sequence[_Entry], actor: User | None) -> None:
    """Add assignments. The caller checks eligibility and sends `evidence_changed`."""
    if not entries:
        return
    revision = next_revision(round.pk)
    insert_rows(
        Assignment, ["mention", "document"], entries, round=round, annotator=annotator, revision=revision
    )
    audit(
        "round.assigned",
        actor=actor,
        project=round.project.slug,
        round=round.number,
        user=annotator.username,
        mentions=len(entries),
    )


@transaction.atomic
def assign(*, round: Round, annotators: Sequence[User], actor: User | None) -> None:
    """Give each of these people every mention of the round."""
    project = round.project
    project.lock()
    round.refresh_from_db()
    if round.closed_at:
        raise Refusal("This round is closed.")
    entries = list(
        round.entries.filter(mention__retired_at=None)
        .order_by("mention__document", "mention__start")
        .values_list("mention", "mention__document")
    )
    for annotator in annotators:
        require_eligible(round, annotator)
        if Assignment.with_withdrawn.filter(round=round, annotator=annotator).exists():
            raise Refusal("{name} already has work in this round.", name=str(annotator))
        give(round, annotator, entries, actor)
    evidence_changed.send(Round, project=project, mention_ids=[mention_id for mention_id, _ in entries])


def require_eligible(round: Round, annotator: User) -> None:
    if not annotator.is_superuser and not round.project.members.filter(user=annotator).exists():
        raise Refusal("{name} is not a member of this project.", name=str(annotator))
    if not annotator.is_active:
        raise Refusal("The account of {name} is deactivated.", name=str(annotator))
    if Assignment.with_withdrawn.filter(
        round=round, annotator=annotator, withdrawn_at__isnull=False, span_retired=False
    ).exists():
        raise Refusal("{name} has left this round, and so cannot work in it again.", name=str(annotator))
    if round.exposures.filter(user=annotator).exists():
        raise Refusal("{name} has seen this round's answers, and so cannot work in it.", name=str(annotator))


@transaction.atomic
def close_round(*, round: Round, actor: User | None) -> None:
    """End the round for good. Answers that were never submitted stay unlocked, and never become gold."""
    round.project.lock()
    if (still_open := Round.objects.filter(pk=round.pk, closed_at=None)).exists():
        next_revision(round.pk)
        still_open.update(closed_at=timezone.now())
        unfinished = round.assignments.filter(locked_at=None).values_list("mention", flat=True).distinct()
        evidence_changed.send(Round, project=round.project, mention_ids=list(unfinished))
        audit("round.closed", actor=actor, project=round.project.slug, round=round.number)
    round.refresh_from_db()


def round_named(project: Project, reference: str | None) -> Round:
    """The round with this number or name, or else the latest."""
    rounds = list(project.rounds.all())
    if not rounds:
        raise Refusal("The project has no round yet.")
    if reference is None:
        return rounds[-1]
    matches = [r for r in rounds if str(r.number) == reference] or [r for r in rounds if r.name == reference]
    if len(matches) != 1:
        known = ", ".join(f"{r.number} ({r.name})" for r in rounds)
        raise Refusal(
            "{round} does not name one round. The rounds are: {known}.", round=reference, known=known
        )
    return matches[0]
