"""What one person sees of the rewriting task, as plain data for pages and the API."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from annotation.corpus.models import Document, Mention
from annotation.guidelines.reading import Guideline
from annotation.labelling.blindness import Sight
from annotation.rewriting.links import Linkage
from annotation.rewriting.models import AWAITING_REVIEW, Revision, State
from annotation.rewriting.sheets import Sentence, Sheet, each_sheet, sheets_of, worked_on
from normalizers.rewriting.constraints import is_met

QUEUES = {"write": (State.UNWRITTEN, State.RETURNED), "review": AWAITING_REVIEW}


def _withheld(sight: Sight) -> QuerySet[Mention, int]:
    return Mention.objects.filter(pk__in=sight.hidden_mentions).values_list("document", flat=True)


def summaries(sight: Sight, documents: Sequence[Document]) -> list[dict[str, Any]]:
    """A withheld document has no counts."""
    withheld = set(_withheld(sight).filter(document__in=documents))
    sheets = sheets_of(sight.project, [document for document in documents if document.pk not in withheld])
    counts = {sheet.document.pk: _counts(sheet) for sheet in sheets}
    return [{"id": d.pk, "name": d.name, "title": d.title, "counts": counts.get(d.pk)} for d in documents]


def _counts(sheet: Sheet) -> dict[str, int]:
    states = Counter(sentence.state for sentence in sheet.sentences)
    phrases = [phrase for sentence in sheet.sentences for phrase in sentence.phrases]
    return {
        "sentences": len(sheet.sentences),
        "unlinked_mentions": sum(p.linkage in (Linkage.UNLINKED, Linkage.DISPUTED) for p in phrases),
        **{state.value: states[state] for state in State},
    }


def next_in_queue(sight: Sight, queue: str, after: int = 0) -> tuple[Document, Sentence] | None:
    """The queue's first sentence in the documents past the id `after`, and then from the beginning."""
    project = sight.project
    documents = worked_on(project) if queue == "review" else project.documents.all()
    documents = documents.exclude(pk__in=_withheld(sight))
    for part in (documents.filter(pk__gt=after), documents.filter(pk__lte=after)):
        for sheet in each_sheet(project, part):
            for sentence in sheet.sentences:
                if sentence.state in QUEUES[queue]:
                    return sheet.document, sentence
    return None


def shown_sheet(sheet: Sheet, guideline: Guideline) -> dict[str, Any]:
    document = sheet.document
    # A rule's words may be anywhere in the sentence, since all of it is rewritten.
    codes = [[code for phrase in sentence.phrases for code in phrase.codes] for sentence in sheet.sentences]
    rules = guideline.triggered(document.text, document.source, sheet.spans, codes)
    sentences = [
        _shown_sentence(sentence, sheet.displaced) | {"rules": numbers}
        for sentence, numbers in zip(sheet.sentences, rules, strict=True)
    ]
    return {"id": document.pk, "name": document.name, "sentences": sentences}


def _shown_sentence(sentence: Sentence, displaced: list[Revision]) -> dict[str, Any]:
    overlapping = [row for row in displaced if row.start < sentence.end and sentence.start < row.end]
    return {
        "start": sentence.start,
        "end": sentence.end,
        "text": sentence.text,
        "version": sentence.version,
        "state": sentence.state,
        "rewrite": sentence.history[-1].text if sentence.history else "",
        "mentions": [vars(phrase) for phrase in sentence.phrases],
        "constraints": [constraint._asdict() for constraint in sentence.constraints],
        "drafts": [
            {"kind": kind, **draft._asdict(), "met": [is_met(c, draft.text) for c in sentence.constraints]}
            for kind, draft in sentence.drafts.items()
        ],
        "history": [
            _shown_revision(row) for row in sorted(sentence.history + overlapping, key=lambda r: r.pk)
        ],
    }


def _shown_revision(row: Revision) -> dict[str, Any]:
    fields = {
        name: getattr(row, name) for name in ("start", "end", "action", "text", "comment", "created_at")
    }
    return fields | {"author": str(row.author)}
