"""Disputes between the same two answers: finding them, and ruling on them together."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import Http404

from annotation.accounts.audit import audit
from annotation.adjudication.answers import context_of, describe
from annotation.adjudication.evidence import current_key, load_evidence
from annotation.adjudication.models import Batch, Comment, OpenFlag, Review, Ruling, Standing, Status
from annotation.adjudication.rulings import basis_of, checked_content, open_cases, store
from annotation.adjudication.standing import Evidence, sides_at_odds, standing_of
from annotation.adjudication.surfaces import visible_standings
from annotation.common.errors import Refusal
from annotation.corpus.models import Document, Member, Mention, Project
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment
from normalizers.errors import InputError, translatable

# The most mentions in one ruling: few enough to read, and to store without keeping annotators waiting.
BATCH_LIMIT = 300
CONTEXT_REACH = 70
MAX_NAMED = 10

Pair = tuple[str, str]


class Changed(Refusal):
    """Some mentions are no longer as the adjudicator saw them."""

    mention_ids: Sequence[int] = ()


class Undone(NamedTuple):
    undone: list[int]
    # Mentions that were ruled on again since, and keep that ruling.
    kept: list[int]


def pair_of(project: Project, first: str, second: str) -> Pair:
    low, high = sorted(current_key(project.catalogue.vocabulary, key) for key in (first, second))
    if low == high:
        raise InputError("A pattern needs two different answers.")
    return low, high


def _disputed(sight: Sight) -> QuerySet[Standing]:
    return visible_standings(sight).filter(status=Status.DISPUTED)


def pattern_counts(sight: Sight) -> Counter[Pair]:
    """How many disputed mentions have each pair among their sides."""
    counts: Counter[Pair] = Counter()
    for sides, count in _disputed(sight).values_list("sides").annotate(Count("pk")):
        for pair in combinations(sides.split("\n"), 2):
            counts[pair] += count
    return counts


def repeated_patterns(sight: Sight) -> list[tuple[Pair, int]]:
    """The most frequent first."""
    repeated = [(pair, count) for pair, count in pattern_counts(sight).items() if count > 1]
    return sorted(repeated, key=lambda entry: (-entry[1], entry[0]))


def pattern_mentions(sight: Sight, pair: Pair) -> list[int]:
    """Those of one surface form stand together, so that an exception stands out."""
    likely = _disputed(sight).filter(sides__contains=pair[0]).filter(sides__contains=pair[1])
    rows = likely.order_by("form", "mention").values_list("mention", "sides")
    return [pk for pk, sides in rows if set(pair) <= set(sides.split("\n"))]


def pattern_rows(sight: Sight, pair: Pair, mention_ids: Sequence[int]) -> list[dict[str, Any]]:
    """Each mention in its context, with whatever might make it an exception."""
    project = sight.project
    sight.record_seen(mention_ids)
    mentions = Mention.objects.in_bulk(mention_ids)
    documents = Document.objects.in_bulk({mention.document_id for mention in mentions.values()})
    evidence = load_evidence(project, mention_ids)
    remarks = defaultdict(set)
    commented = Assignment.objects.locked().filter(mention__in=mention_ids).exclude(comment="")
    for pk, comment in commented.values_list("mention", "comment"):
        remarks[pk].add(comment)
    for pk, comment in Comment.objects.filter(mention__in=mention_ids).values_list("mention", "text"):
        remarks[pk].add(comment)
    for review in Review.objects.pending().filter(mention__in=mention_ids):
        remarks[review.mention_id].add(review.explanation)
    flagged = set(OpenFlag.objects.filter(mention__in=mention_ids).values_list("mention", flat=True))
    rows = []
    for pk in mention_ids:
        mention, found = mentions[pk], evidence[pk]
        document = documents[mention.document_id]
        rows.append(
            {
                "mention": pk,
                "basis": basis_of(pk, found),
                "document": document.name,
                "source": document.source,
                "text": mention.text,
                **context_of(mention, document.text, CONTEXT_REACH),
                "certainty": mention.certainty_label,
                "reopened": standing_of(found).reopened is not None,
                "flagged": pk in flagged,
                "comments": sorted(remarks[pk]),
                "others": [describe(project.catalogue, k) for k in sides_at_odds(found) if k not in pair],
            }
        )
    return rows


@transaction.atomic
def rule_on_pattern(
    *,
    member: Member,
    first: str,
    second: str,
    bases: Mapping[int, str],
    answers: Sequence[Sequence[str]],
    nil_reason: str = "",
    rule_number: int | None = None,
    reason: str = "",
) -> Batch:
    """Give every mention in `bases` the same ruling, or none if any of them has changed."""
    if not 0 < len(bases) <= BATCH_LIMIT:
        raise InputError("Choose between 1 and {limit} mentions.", limit=BATCH_LIMIT)
    project = member.project
    evidence = open_cases(member, list(bases))
    pair = pair_of(project, first, second)
    content = checked_content(project, answers, nil_reason, rule_number, reason)
    if changed := [pk for pk, basis in bases.items() if not _as_seen(pk, evidence[pk], basis, pair)]:
        if stored := _repeated(member, bases, evidence, content):
            return stored
        error = Changed(
            translatable("Nothing was saved. These mentions changed in the meantime ({count}): {mentions}"),
            count=len(changed),
            mentions=named(changed),
        )
        error.mention_ids = changed
        raise error
    batch = Batch.objects.create(project=project, first=pair[0], second=pair[1], author=member.user)
    rulings = [
        Ruling(mention_id=pk, rounds=evidence[pk].decidable_rounds, batch=batch, **content) for pk in bases
    ]
    store(member, rulings)
    audit("pattern.ruled", actor=member.user, project=project.slug, batch=batch.pk, mentions=len(bases))
    return batch


def _as_seen(mention_id: int, evidence: Evidence, basis: str, pair: Pair) -> bool:
    return basis == basis_of(mention_id, evidence) and set(pair) <= set(sides_at_odds(evidence))


def _repeated(
    member: Member, bases: Mapping[int, str], evidence: dict[int, Evidence], content: dict[str, Any]
) -> Batch | None:
    """The batch that this same request stored before, if all of it still holds."""
    in_force = [r.ruling_id for pk in bases if (r := evidence[pk].ruling) and r.ruling_id]
    own = list(Ruling.objects.filter(pk__in=in_force, author=member.user).select_related("batch", "rule"))
    if len(own) < len(bases) or len({ruling.batch_id for ruling in own}) > 1:
        return None
    return own[0].batch if all(getattr(own[0], name) == value for name, value in content.items()) else None


def named(mention_ids: Sequence[int]) -> str:
    rows = Mention.objects.filter(pk__in=mention_ids[:MAX_NAMED]).order_by("pk")
    names = [f"{text} ({document})" for text, document in rows.values_list("text", "document__name")]
    return ", ".join(names + ["…"] * (len(mention_ids) > MAX_NAMED))


def visible_batches(sight: Sight) -> QuerySet[Batch]:
    """Those that hold no hidden mention."""
    found = sight.project.ruling_batches.all()
    return found.exclude(rulings__mention__in=sight.hidden_mentions) if sight.is_blind else found


@transaction.atomic
def undo_batch(*, member: Member, batch_id: int) -> Undone:
    """Withdraw the batch's rulings that are still in force. A ruling made since is never overwritten."""
    project = member.project
    project.lock()
    batch = visible_batches(Sight(project, member.user)).filter(pk=batch_id).first()
    if batch is None:
        raise Http404
    rulings = dict(batch.rulings.upheld().filter(mention__retired_at=None).values_list("mention", "id"))
    evidence = open_cases(member, list(rulings))
    in_force = {pk: own for pk, own in rulings.items() if (r := evidence[pk].ruling) and r.ruling_id == own}
    if in_force:
        store(member, [Ruling(mention_id=pk, undoes_id=own) for pk, own in in_force.items()])
        audit(
            "pattern.undone", actor=member.user, project=project.slug, batch=batch.pk, mentions=len(in_force)
        )
    return Undone(sorted(in_force), sorted(rulings.keys() - in_force.keys()))
