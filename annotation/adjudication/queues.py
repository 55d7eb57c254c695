"""Which mentions wait for an adjudicator, and in what order."""

from typing import Any

from django.db.models import Count, Q, QuerySet

from annotation.adjudication.cases import cases_of
from annotation.adjudication.models import QUEUE_OF, Queue, Standing
from annotation.corpus.models import Document
from annotation.labelling.blindness import Sight

PAGE_SIZE = 20


def _visible(sight: Sight, q: str) -> QuerySet[Standing]:
    standings = sight.project.standings.filter(mention__retired_at=None)
    if sight.is_blind:
        standings = standings.exclude(mention__in=sight.hidden_mentions)
    if q:
        standings = standings.filter(Q(mention__text__icontains=q) | Q(mention__document__name=q))
    return standings


def _in_order(sight: Sight, standings: QuerySet[Standing], queue: str, after: int | None) -> QuerySet[Any]:
    """(mention, cursor) rows. A cursor keeps its place while rulings take mentions out of the queue."""
    if queue == Queue.RULED:
        earlier = standings if after is None else standings.filter(ruling__lt=after)
        return earlier.order_by("-ruling").values_list("mention", "ruling")
    if after is not None and (last := sight.project.mentions.filter(pk=after).first()):
        standings = standings.filter(
            Q(mention__document__gt=last.document_id)
            | Q(mention__document=last.document_id, mention__start__gt=last.start)
            | Q(mention__document=last.document_id, mention__start=last.start, mention__gt=after)
        )
    return standings.order_by("mention__document", "mention__start", "mention").values_list("mention", "pk")


def queue_page(
    sight: Sight, *, queue: str, q: str = "", after: int | None = None, limit: int = PAGE_SIZE
) -> dict[str, Any]:
    """One page of a queue, with the documents that its mentions stand in and the length of every queue."""
    visible = _visible(sight, q)
    counts = dict.fromkeys(Queue.values, 0)
    for status, count in visible.values_list("status").annotate(Count("pk")):
        counts[QUEUE_OF[status]] += count
    statuses = [status for status, name in QUEUE_OF.items() if name == queue]
    rows = list(_in_order(sight, visible.filter(status__in=statuses), queue, after)[: limit + 1])
    mention_ids = [mention_id for mention_id, _ in rows[:limit]]
    documents = Document.objects.filter(
        pk__in=sight.project.mentions.filter(pk__in=mention_ids).values("document")
    )
    return {
        "counts": counts,
        "results": cases_of(sight, mention_ids),
        "documents": list(documents.values("id", "name", "source", "title", "text")),
        "next": rows[limit - 1][1] if len(rows) > limit else None,
    }
