"""From the typed annotations of PubTator, BioC and brat to mentions, with notes on what is left out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from normalizers.documents import NIL, Answer, Document, Mention
from normalizers.errors import Note, Param, translatable
from normalizers.formats import values
from normalizers.formats.collect import add_mention
from normalizers.formats.offsets import Span, place_all
from normalizers.formats.source import located
from normalizers.formats.writing import Escape

# As the NCBI Disease Corpus, CDR, PubTator Central, BioRED, ShARe and Japanese corpora name them.
DISEASE_TYPES = {
    *("specificdisease", "diseaseclass", "modifier", "compositemention", "diseaseorphenotypicfeature"),
    *("disease", "diseases", "disorder", "disease_disorder", "病名", "疾患", "疾患名", "傷病名", "病名表現"),
}
# Past this many, notes on misplaced mentions only count them.
NAMED_MISFITS = 20
CODE = Escape.of(r"[|+,;\s\x00-\x1f]|^-")

_BETWEEN_CODES = re.compile("[|+,;]")
_RECOUNTED = translatable("Mentions whose offsets were converted to code points, to fit their text: {count}.")
_DISCONTINUOUS = translatable(
    "Discontinuous mentions taken as one span from first to last word, without concepts: {count}."
)
_PARTS = translatable("Parts of composite mentions left out, as the whole holds their concepts: {count}.")
_MERGED = translatable("Annotations of the same span joined into one mention: {count}.")


@dataclass(slots=True)
class Annotation:
    kind: str
    fragments: list[Span]
    quote: str | None
    # Its values. The span is filled in once it is checked.
    mention: Mention
    line: int | None = None
    file: str = ""
    is_part_of_composite: bool = False
    # The fragments in the document's code points, or None where they do not fit the quote.
    placed: list[Span] | None = None
    recounted: bool = False


def place(annotations: Sequence[Annotation], text: str, units: Sequence[str], offset: int = 0) -> None:
    """Check annotations against a passage, which the file says starts at `offset`."""
    quoted = [([(start - offset, end - offset) for start, end in a.fragments], a.quote) for a in annotations]
    for annotation, (written, _), placed in zip(
        annotations, quoted, place_all(text, quoted, units), strict=True
    ):
        annotation.placed = placed
        annotation.recounted = placed is not None and placed != written


def answer_in(cell: str) -> Answer | None:
    """PubTator's spelling of an answer, which BioC corpora share."""
    codes = {code.replace(" ", "") for code in _BETWEEN_CODES.split(cell)} - {"", "-"}
    if not codes:
        return None
    return NIL if codes == {"-1"} else values.answer(map(CODE.undo, codes - {"-1"}), "concepts")


def answer_cell(answer: Answer | None) -> str:
    return "" if answer is None else "|".join(map(CODE.apply, answer)) or "-1"


def misfit(document: str, quote: str | None, fragments: Sequence[Span], line: int | None) -> Note:
    start, end = (fragments[0][0], fragments[-1][1]) if fragments else (0, 0)
    params: dict[str, Param] = {
        "document": values.quoted(document),
        "mention": values.quoted(quote or ""),
        "start": start,
        "end": end,
    }
    return Note(
        "In document {document}, the mention “{mention}” is left out: it is not the text at {start}–{end}.",
        params,
        line=line,
    )


def misfit_notes(misfits: list[Note]) -> Iterator[Note]:
    yield from misfits[:NAMED_MISFITS]
    if len(misfits) > NAMED_MISFITS:
        yield Note("Mentions left out because text and offsets disagree: {count}.", {"count": len(misfits)})


def with_mentions(annotated: Sequence[tuple[Document, list[Annotation]]]) -> Iterator[Document | Note]:
    types = {annotation.kind.lower() for _, annotations in annotated for annotation in annotations}
    wanted = types & DISEASE_TYPES or types
    counts: Counter[str] = Counter()
    others, misfits = 0, []
    for document, annotations in annotated:
        diseases = [annotation for annotation in annotations if annotation.kind.lower() in wanted]
        others += len(annotations) - len(diseases)
        by_span: dict[Span, Mention] = {}
        for annotation in diseases:
            if annotation.is_part_of_composite:
                counts[_PARTS] += 1
            elif annotation.placed is None:
                note = misfit(document.id, annotation.quote, annotation.fragments, annotation.line)
                misfits.append(replace(note, file=annotation.file))
            else:
                with located(file=annotation.file, line=annotation.line):
                    _add(document, annotation, sorted(annotation.placed), by_span, counts)
        yield document
    yield from misfit_notes(misfits)
    if others:
        yield Note(
            "Mentions left out because they are not diseases: {count}, such as of the type {type}.",
            {"count": others, "type": values.quoted(min(types - wanted))},
        )
    yield from (Note(template, {"count": count}) for template, count in counts.items() if count)


def _add(
    document: Document,
    annotation: Annotation,
    fragments: list[Span],
    by_span: dict[Span, Mention],
    counts: Counter[str],
) -> None:
    mention = annotation.mention
    mention.start, mention.end = fragments[0][0], max(end for _, end in fragments)
    counts[_RECOUNTED] += annotation.recounted
    # The words in between may name another disease, so the concepts cannot be gold for the whole span.
    if any(document.text[end:start].strip() for (_, end), (start, _) in pairwise(fragments)):
        mention.concepts, mention.alternatives = None, ()
        counts[_DISCONTINUOUS] += 1
    first = by_span.setdefault((mention.start, mention.end), mention)
    if first is mention:
        add_mention(document, mention)
        return
    counts[_MERGED] += 1
    if mention.concepts is not None:
        first.concepts = tuple(sorted({*(first.concepts or ()), *mention.concepts}))
