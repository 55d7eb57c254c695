"""Which mentions wait for an adjudicator, and in what order."""

from typing import Any

from django.db.models import Count, Q, QuerySet

from annotation.adjudication.cases import cases_of
from annotation.adjudication.finding import mentions_matching
from annotation.adjudication.gold import form_of, lot_of
from annotation.adjudication.models import AUDIT_LOTS, QUEUE_OF, Queue, Status
from annotation.adjudication.surfaces import inconsistent_forms, visible_gold, visible_standings
from annotation.corpus.models import Document, Mention
from annotation.labelling.blindness import Sight

PAGE_SIZE = 20


class _Queues:
    """The queues as one person may see them, under one filter. Every row has a `mention`."""

    def __init__(self, sight: Sight, q: str, like: int | None, gold: str) -> None:
        self.project = project = sight.project
        wanted = Q()
        if q:
            wanted &= Q(mention__in=mentions_matching(project, q))
        if like is not None:
            wanted &= Q(mention__standing__form=self._form(like))
        if gold:
            wanted &= Q(mention__standing__answers="\n".join(gold.splitlines()))
        self.standings = visible_standings(sight).filter(wanted)
        self.gold = visible_gold(sight).filter(wanted)
        self.forms = inconsistent_forms(sight)
        if wanted:
            sizes = self.gold.values_list("form").annotate(Count("pk"))
            self.forms = {form: size for form, size in sizes if form in self.forms}
        if sight.is_blind:
            wanted &= ~Q(mention__in=sight.hidden_mentions)
        reviews = project.reviews.pending().filter(wanted, mention__retired_at=None)
        self.special: dict[str, QuerySet[Any]] = {
            Queue.SENT_BACK: reviews.values("mention").distinct(),
            Queue.FLAGGED: project.open_flags.filter(wanted),
            Queue.AUDIT: self.standings.filter(status=Status.AGREED, lot__lt=AUDIT_LOTS),
        }

    def _form(self, mention_id: int) -> int:
        text = self.project.mentions.filter(pk=mention_id).values_list("text", flat=True).first()
        return form_of(text or "")

    def counts(self) -> dict[str, int]:
        counts = dict.fromkeys(Queue.values, 0)
        for status, count in self.standings.values_list("status").annotate(Count("pk")):
            counts[QUEUE_OF[status]] += count
        for name, rows in self.special.items():
            counts[name] = rows.count()
        counts[Queue.INCONSISTENT] = sum(self.forms.values())
        return counts

    def rows(self, queue: str, after: int | None, limit: int) -> list[tuple[int, int]]:
        """(mention, cursor) pairs. A cursor keeps its place while rulings take mentions out of the queue."""
        statuses = [status for status, name in QUEUE_OF.items() if name == queue]
        rows = self.special.get(queue, self.standings.filter(status__in=statuses))
        if queue == Queue.RULED:
            earlier = rows if after is None else rows.filter(ruling__lt=after)
            return list(earlier.order_by("-ruling").values_list("mention", "ruling")[:limit])
        last = None if after is None else self.project.mentions.filter(pk=after).first()
        place: dict[str, int]
        if queue == Queue.AUDIT:
            place = {"lot": lot_of(self.project, last.pk) if last else -1}
        elif queue == Queue.INCONSISTENT:
            place = {"form": form_of(last.text) if last else -1}
            # One more than the page, as the cursor's own form may have nothing left.
            forms = sorted(form for form in self.forms if form >= place["form"])[: limit + 1]
            rows = self.gold.filter(form__in=forms)
        else:
            last = last or Mention(document_id=0, start=0)
            place = {"mention__document": last.document_id, "mention__start": last.start}
        if last and last.pk:
            rows = rows.filter(_beyond({**place, "mention": last.pk}))
        return [(pk, pk) for pk in rows.order_by(*place, "mention").values_list("mention", flat=True)[:limit]]


def _beyond(place: dict[str, int]) -> Q:
    """The rows that sort after these values of the ordering's fields."""
    beyond, level = Q(), Q()
    for field, value in place.items():
        beyond |= level & Q(**{f"{field}__gt": value})
        level &= Q(**{field: value})
    return beyond


def queue_page(
    sight: Sight,
    *,
    queue: str,
    q: str = "",
    like: int | None = None,
    gold: str = "",
    after: int | None = None,
    limit: int = PAGE_SIZE,
) -> dict[str, Any]:
    """One page of a queue, with the documents that its mentions stand in and the length of every queue."""
    queues = _Queues(sight, q, like, gold)
    rows = queues.rows(queue, after, limit + 1)
    cases = cases_of(sight, [mention_id for mention_id, _ in rows[:limit]])
    documents = Document.objects.filter(pk__in={case["document"] for case in cases})
    return {
        "counts": queues.counts(),
        "results": cases,
        "documents": list(documents.values("id", "name", "source", "title", "text")),
        "next": rows[limit - 1][1] if len(rows) > limit else None,
    }


def end_of_form(sight: Sight, mention_id: int) -> int:
    """The cursor past every gold mention that shares this one's surface form."""
    text = sight.project.mentions.get(pk=mention_id).text
    same = visible_gold(sight).filter(form=form_of(text)).order_by("-mention")
    return same.values_list("mention", flat=True).first() or mention_id
