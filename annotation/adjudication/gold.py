"""Keeping the stored standings up to date, and reading gold from them."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef

from annotation.adjudication.evidence import load_evidence
from annotation.adjudication.models import LOTS, OpenFlag, Ruling, Standing, Status
from annotation.adjudication.retirement import review_retired_gold
from annotation.adjudication.signals import gold_changed
from annotation.adjudication.standing import Evidence, sides_at_odds, standing_of
from annotation.common.caches import text_cache
from annotation.common.db import batches, insert_rows
from annotation.corpus.models import Mention, Project
from annotation.labelling.models import Assignment
from normalizers import documents as plain
from normalizers.folding import fold

_COLUMNS = ("status", "answers", "nil_reason", "ruling", "sides")
_Row = tuple[str, str, str, int | None, str]


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 1


@text_cache(maxsize=20_000)
def form_of(text: str) -> int:
    """Stands for a surface form, whatever its width, case or kana."""
    return _hash(fold(text))


def lot_of(project: Project, mention_id: int) -> int:
    """Seeded by the project alone, so that no new gold or ruling moves a mention in or out of the sample."""
    return _hash(f"{project.slug}:{mention_id}") % LOTS


def _row(evidence: Evidence) -> _Row | None:
    """An incomplete mention has a row only once a round is done with it, which puts it in the queue."""
    status, gold, _ = standing_of(evidence)
    if gold:
        return status.value, "\n".join(gold.answers), gold.nil_reason, gold.ruling_id, ""
    sides = "\n".join(sides_at_odds(evidence))
    return (status.value, "", "", None, sides) if evidence.decidable_rounds else None


def _gold_in(row: _Row | None) -> tuple[str, str, str] | None:
    return row[:3] if row and row[1] else None


@transaction.atomic
def refresh_standings(project: Project, mention_ids: Iterable[int]) -> None:
    """Work out these mentions' standings again. The caller holds the project's lock."""
    has_history = (
        Exists(Assignment.objects.locked().filter(mention=OuterRef("pk")))
        | Exists(Ruling.objects.filter(mention=OuterRef("pk")))
        | Exists(Standing.objects.filter(mention=OuterRef("pk")))
    )
    gold_differs = False
    for batch in batches(sorted(set(mention_ids))):
        found = Mention.objects.filter(has_history, pk__in=batch).values_list("id", "retired_at", "text")
        retired = {pk: retired_at for pk, retired_at, _ in found}
        texts = {pk: text for pk, _, text in found}
        if not retired:
            continue
        evidence = load_evidence(project, [pk for pk, retired_at in retired.items() if not retired_at])
        rows = Standing.objects.filter(mention__in=retired).values_list("mention", *_COLUMNS)
        stored: dict[int, _Row] = {row[0]: row[1:] for row in rows}
        derived = {pk: _row(evidence[pk]) for pk in retired}
        changed = {pk: row for pk, row in derived.items() if row != stored.get(pk)}
        gold_differs |= any(_gold_in(row) != _gold_in(stored.get(pk)) for pk, row in changed.items())
        Standing.objects.filter(mention__in=changed.keys() & stored.keys()).delete()
        fresh = [(pk, *row, form_of(texts[pk]), lot_of(project, pk)) for pk, row in changed.items() if row]
        insert_rows(Standing, ["mention", *_COLUMNS, "form", "lot"], fresh, project=project)
        _refresh_flags(project, list(retired), [pk for pk in retired if evidence[pk].calls])
        review_retired_gold(project, {pk: row[1] for pk, row in derived.items() if row})
    if gold_differs:
        gold_changed.send(Standing, project=project)


def _refresh_flags(project: Project, mention_ids: list[int], called: list[int]) -> None:
    """`called` are those of the mentions that may have a flag."""
    OpenFlag.objects.filter(mention__in=mention_ids).delete()
    since = Ruling.objects.upheld().filter(mention=OuterRef("mention"), created_at__gte=OuterRef("locked_at"))
    flags = Assignment.objects.locked().filter(~Exists(since), mention__in=called, flagged=True)
    if flagged := set(flags.values_list("mention")):
        insert_rows(OpenFlag, ["mention"], flagged, project=project)


def on_evidence_changed(project: Project, mention_ids: Iterable[int], **_: Any) -> None:
    refresh_standings(project, mention_ids)


def fill_in_gold(project: Project, mentions: dict[int, plain.Mention]) -> None:
    """Give every mention its status, and the gold ones their answers."""
    rows = project.standings.values_list("mention", "status", "answers", "nil_reason")
    stored = {row[0]: row[1:] for row in rows}
    unknown = (Status.INCOMPLETE.value, "", "")
    for mention_id, mention in mentions.items():
        mention.status, keys, nil_reason = stored.get(mention_id, unknown)
        if keys:
            mention.concepts, *alternatives = map(plain.answer_from_key, keys.split("\n"))
            mention.alternatives = tuple(alternatives)
            mention.nil_reason = nil_reason


def status_counts(project: Project) -> dict[Status, int]:
    """How many of the project's current mentions have each status."""
    found = dict(
        Mention.objects.current()
        .filter(project=project)
        .values_list("standing__status")
        .annotate(Count("id"))
    )
    counts = {status: found.get(status, 0) for status in Status}
    counts[Status.INCOMPLETE] += found.get(None, 0)
    return counts
