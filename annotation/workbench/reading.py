"""What an annotator reads: their own documents and verdicts, and the advice beside each mention."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Value
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation.corpus.models import Document, Member
from annotation.guidelines.reading import Guideline, guideline_for
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment, Round, RoundMention, State
from annotation.suggestions.stored import search_hits, suggestions_for
from normalizers.documents import answer_from_key

Row = dict[str, Any]

# Mentions advised on at a time, so that a long document opens as quickly as a short one.
ADVICE_WINDOW = 25

_CONCEALED = {"state": State.UNTOUCHED, "concepts": None, "nil_reason": "", "flagged": False, "comment": ""}
_NO_SUGGESTIONS: Row = {"candidates": [], "nil": None, "parts": ()}


def own_rounds(member: Member) -> QuerySet[Round]:
    return member.project.rounds.filter(
        Exists(Assignment.with_withdrawn.not_left().filter(round=OuterRef("pk"), annotator=member.user))
    )


def own_round(member: Member, number: int) -> Round:
    return get_object_or_404(own_rounds(member), number=number)


@dataclass
class Desk:
    """One person's work in one round. Nothing here reads anyone else's assignments."""

    member: Member
    round: Round

    @cached_property
    def sight(self) -> Sight:
        return Sight(self.member.project, self.member.user)

    @cached_property
    def guideline(self) -> Guideline:
        return guideline_for(self.sight)

    @property
    def assignments(self) -> QuerySet[Assignment]:
        return Assignment.objects.filter(round=self.round, annotator=self.member.user, span_retired=False)

    def resume_document_id(self) -> int | None:
        """The first unsubmitted document, or else the first. None if all their mentions were deleted."""
        ids = self.assignments.order_by("document").values_list("document", flat=True)
        return ids.filter(locked_at=None).first() or ids.first()

    def amended_document_ids(self) -> list[int]:
        amended = self.assignments.filter(locked_at=None, amended=True)
        return list(amended.order_by("document").values_list("document", flat=True).distinct())

    def documents(self) -> list[Row]:
        counts = (
            self.assignments.values_list("document", "document__name")
            .annotate(
                Count("pk"),
                answers=Count("pk", filter=Q(state=State.ANSWERED)),
                skips=Count("pk", filter=Q(state=State.SKIPPED)),
                flags=Count("pk", filter=Q(flagged=True)),
                locks=Count("locked_at"),
            )
            .order_by("document")
        )
        return [
            {
                "id": document_id,
                "name": name,
                "mentions": total,
                "answered": answers,
                "skipped": skips,
                "flagged": flags,
                "submitted": locks == total,
            }
            for document_id, name, total, answers, skips, flags, locks in counts
        ]

    def document(self, document_id: int) -> Row:
        """The text and verdicts, with advice on a window that holds the first untouched mention."""
        # Read first, so that an edit in between leaves the version behind the mentions, never ahead.
        document = get_object_or_404(self.member.project.documents, pk=document_id)
        rows = self._rows(document_id)
        concealed = self._concealed(document_id, rows)
        mentions = [_mention(row, row["mention"] in concealed) for row in rows]
        first = next(
            (i for i, row in enumerate(rows) if row["state"] == State.UNTOUCHED and not row["locked_at"]), 0
        )
        first = max(0, min(first, len(rows) - ADVICE_WINDOW))
        advice = self._advice(document, rows[first : first + ADVICE_WINDOW])
        advice["concepts"] |= self._cards(code for m in mentions for code in m["verdict"]["concepts"] or ())
        return {
            "id": document.pk,
            "name": document.name,
            "title": document.title,
            "source": document.source,
            "text": document.text,
            "submitted": all(row["locked_at"] for row in rows),
            "closed": self.round.closed_at is not None,
            "spans_version": document.spans_version,
            "mentions": mentions,
            **advice,
        }

    def advice(self, document_id: int, offset: int) -> Row:
        rows = self._rows(document_id)[offset : offset + ADVICE_WINDOW]
        return self._advice(Document.objects.get(pk=document_id), rows)

    def _rows(self, document_id: int) -> list[Any]:
        drawn = RoundMention.objects.filter(round=self.round, mention=OuterRef("mention"), unaided=True)
        rows = list(
            self.assignments.filter(document=document_id)
            .annotate(unaided=Exists(drawn) if self.round.shows_suggestions else Value(True))
            .order_by("mention__start", "-mention__end", "pk")
            .values(
                *("id", "mention", "mention__start", "mention__end", "mention__certainty", "unaided"),
                *("state", "answer", "nil_reason", "flagged", "comment", "label_key", "locked_at"),
            )
        )
        if not rows:
            raise Http404
        return rows

    def _concealed(self, document_id: int, rows: list[Any]) -> set[int]:
        """Blindness covers one's own finished answer to a mention that another round asks about again."""
        other_rounds = [pk for pk in self.sight.working_rounds if pk != self.round.pk]
        again = Assignment.objects.filter(
            round__in=other_rounds, annotator=self.member.user, document=document_id
        )
        finished = {row["mention"] for row in rows if row["locked_at"] or self.round.closed_at}
        return finished.intersection(again.values_list("mention", flat=True))

    def _advice(self, document: Document, rows: list[Any]) -> Row:
        stored = suggestions_for(self.member.project, [row["mention"] for row in rows])
        stored |= {row["mention"]: _NO_SUGGESTIONS for row in rows if row["unaided"]}
        spans = [(row["mention__start"], row["mention__end"]) for row in rows]
        texts = [document.text[start:end] for start, end in spans]
        unranked = {text for row, text in zip(rows, texts, strict=True) if row["mention"] not in stored}
        searched = search_hits(self.member.project, unranked)
        suggestions = [
            stored[row["mention"]] if row["mention"] in stored else searched[text]
            for row, text in zip(rows, texts, strict=True)
        ]
        codes = [[candidate["code"] for candidate in suggestion["candidates"]] for suggestion in suggestions]
        rules = self.guideline.triggered(document.text, document.source, spans, codes)
        return {
            "guideline_version": self.guideline.version,
            "advice": [
                {"assignment": row["id"], **suggestion, "unaided": row["unaided"], "rules": numbers}
                for row, suggestion, numbers in zip(rows, suggestions, rules, strict=True)
            ],
            "concepts": self._cards(chain(*codes, *(suggestion["parts"] for suggestion in suggestions))),
        }

    def _cards(self, codes: Iterable[str]) -> Row:
        catalogue = self.member.project.catalogue
        return {code: catalogue.card(code) for code in set(codes)}


def _mention(row: Row, concealed: bool) -> Row:
    verdict = {
        "state": row["state"],
        "concepts": answer_from_key(row["answer"]) if row["answer"] else None,
        "nil_reason": row["nil_reason"],
        "flagged": row["flagged"],
        "comment": row["comment"],
    }
    return {
        "assignment": row["id"],
        "start": row["mention__start"],
        "end": row["mention__end"],
        "certainty": row["mention__certainty"],
        "label_key": row["label_key"],
        "locked": row["locked_at"] is not None,
        "concealed": concealed,
        "verdict": _CONCEALED if concealed else verdict,
    }
