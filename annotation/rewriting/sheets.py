"""Documents as sentences, each with its links, drafts and history. Callers see to blindness."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotation.common.db import batches
from annotation.common.errors import Refusal
from annotation.corpus.models import Document, Project
from annotation.rewriting.links import LayPhrase, lay_phrases
from annotation.rewriting.models import DraftKind, Layout, ModelDraft, Revision, State
from normalizers.folding import Span
from normalizers.rewriting.constraints import Constraint, Link, constraints_of, substituted
from normalizers.rewriting.sentences import split_sentences

DOCUMENTS_AT_ONCE = 100


class Draft(NamedTuple):
    text: str
    # Empty for a substitution.
    model: str = ""


@dataclass
class Sentence:
    start: int
    end: int
    text: str
    phrases: list[LayPhrase]
    # Oldest first.
    history: list[Revision]
    generated: ModelDraft | None

    @cached_property
    def links(self) -> list[Link]:
        return [Link(p.start - self.start, p.end - self.start, p.terms) for p in self.phrases if p.terms]

    @cached_property
    def constraints(self) -> list[Constraint]:
        return constraints_of(self.text, self.links)

    def has_constraints(self, stored: list[Any]) -> bool:
        return [Constraint(tuple(phrases), positive) for phrases, positive in stored] == self.constraints

    @property
    def state(self) -> State:
        if not self.history:
            return State.UNWRITTEN
        state = State(self.history[-1].action)
        if state == State.APPROVED and not self.has_constraints(self.history[-1].constraints):
            return State.RELINKED
        return state

    @property
    def drafts(self) -> dict[str, Draft]:
        drafts = {DraftKind.SUBSTITUTION.value: Draft(substituted(self.text, self.links))}
        if self.generated and self.has_constraints(self.generated.constraints):
            drafts[DraftKind.MODEL.value] = Draft(self.generated.text, self.generated.model)
        return drafts

    @property
    def version(self) -> str:
        """Changes with whatever a person must have seen before they save."""
        newest = self.history[-1].pk if self.history else 0
        seen = (self.start, self.end, newest, [tuple(constraint) for constraint in self.constraints])
        return blake2b(ascii(seen).encode(), digest_size=8).hexdigest()


@dataclass
class Sheet:
    document: Document
    sentences: list[Sentence]
    # Revisions of spans that have since been merged or split, oldest first.
    displaced: list[Revision]
    is_laid_out: bool

    @property
    def spans(self) -> list[Span]:
        return [(sentence.start, sentence.end) for sentence in self.sentences]

    def sentence(self, start: int, end: int) -> Sentence:
        for sentence in self.sentences:
            if (sentence.start, sentence.end) == (start, end):
                return sentence
        raise Refusal("This sentence has been merged or split since you opened it.")


def require_rewriting(project: Project) -> None:
    if project.task != Project.Task.REWRITING:
        raise Refusal("{slug} is not a rewriting project.", slug=project.slug)


def worked_on(project: Project) -> QuerySet[Document]:
    return project.documents.filter(pk__in=Revision.objects.values("document")).order_by("id")


def each_sheet(project: Project, documents: QuerySet[Document]) -> Iterator[Sheet]:
    """In the order of their ids, reading no further than the caller does."""
    for ids in batches(list(documents.order_by("id").values_list("id", flat=True)), DOCUMENTS_AT_ONCE):
        yield from sheets_of(project, list(Document.objects.filter(pk__in=ids).order_by("id")))


def sheets_of(project: Project, documents: Sequence[Document]) -> list[Sheet]:
    ids = [document.pk for document in documents]
    phrases = lay_phrases(project, ids)
    layouts = dict(Layout.objects.filter(document__in=ids).order_by("id").values_list("document", "spans"))
    histories: dict[int, dict[Span, list[Revision]]] = defaultdict(lambda: defaultdict(list))
    for row in Revision.objects.filter(document__in=ids).prefetch_related("author").order_by("id"):
        histories[row.document_id][row.start, row.end].append(row)
    current = ModelDraft.objects.filter(document__in=ids, model__in=_model_name(project))
    generated = {(row.document_id, row.start, row.end): row for row in current}

    sheets = []
    for document in documents:
        own, history = phrases[document.pk], histories[document.pk]
        mentions = [(phrase.start, phrase.end) for phrase in own]
        layout = layouts.get(document.pk)
        spans = _joined(layout, mentions) if layout else split_sentences(document.text, mentions)
        starts = [start for start, _ in mentions]
        sentences = [
            Sentence(
                start,
                end,
                document.text[start:end],
                own[bisect_left(starts, start) : bisect_right(starts, end - 1)],
                history.pop((start, end), []),
                generated.get((document.pk, start, end)),
            )
            for start, end in spans
        ]
        displaced = sorted((row for rows in history.values() for row in rows), key=lambda row: row.pk)
        sheets.append(Sheet(document, sentences, displaced, is_laid_out=layout is not None))
    return sheets


def _model_name(project: Project) -> QuerySet[Project, Any]:
    return Project.objects.filter(pk=project.pk).values("draft_model__name")


def _joined(layout: Sequence[Sequence[int]], mentions: Sequence[Span]) -> list[Span]:
    """A mention that was marked later, across a boundary, joins the sentences that it touches."""
    spans: list[Span] = []
    for start, end in sorted([*((start, end) for start, end in layout), *mentions]):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans
