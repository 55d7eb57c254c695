"""What doccano and Label Studio share: free labels on spans, perhaps by several people."""

import hashlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from normalizers.documents import NIL, Answer, Document, Mention
from normalizers.errors import Note
from normalizers.formats import jsonl, standoff, values
from normalizers.formats.collect import add_mention
from normalizers.formats.offsets import Span, place_all
from normalizers.vocabulary import Vocabulary

CERTAINTIES = {"positive", "suspicious", "negative", "general"}


@dataclass(slots=True)
class Region:
    span: Span
    quote: str | None
    labels: list[str]
    # The input that the labels were chosen in. One may hold the type and another the concepts.
    control: str = ""


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().strip()


def document_of(record: jsonl.Record, text: str, line: int | None) -> Document:
    """A record with no id is named after its text, so that it has the same name in every export."""
    digest = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
    name, source, group, title = (
        "" if isinstance(record.get(key), dict | list) else jsonl.label(record, key)
        for key in ("id", "source", "group", "title")
    )
    return Document(name or digest[:12], text, source, group, title, line=line)


@dataclass
class Labelling:
    """Gives documents their mentions, and keeps count for the notes of one file."""

    vocabulary: Vocabulary | None
    units: Sequence[str]
    _misfits: list[Note] = field(default_factory=list)
    _unknown: Counter[str] = field(default_factory=Counter)
    _disputed: list[str] = field(default_factory=list)
    _unchecked: list[str] = field(default_factory=list)

    def add_mentions(self, document: Document, people: Sequence[list[Region]]) -> None:
        """A span gets concepts only where everyone marked it and chose the same."""
        readings = [self._mentions(document, regions) for regions in people]
        for span in sorted({span for reading in readings for span in reading}):
            given = [reading[span] for reading in readings if span in reading]
            mention = given[0]
            if len(given) < len(readings) or any(other.concepts != mention.concepts for other in given):
                mention.concepts = None
                self._disputed.append(document.id)
            if any(other.certainty != mention.certainty for other in given):
                mention.certainty = ""
            add_mention(document, mention)

    def _mentions(self, document: Document, regions: list[Region]) -> dict[Span, Mention]:
        controls: dict[Span, dict[str, list[str]]] = {}
        placed = place_all(document.text, [([region.span], region.quote) for region in regions], self.units)
        for region, fragments in zip(regions, placed, strict=True):
            if fragments is None:
                self._misfits.append(standoff.misfit(document.id, region.quote, [region.span], document.line))
                continue
            if region.quote is None and fragments != [region.span]:
                self._unchecked.append(document.id)
            controls.setdefault(fragments[0], {}).setdefault(region.control, []).extend(region.labels)
        return {span: self._mention(span, list(labels.values())) for span, labels in controls.items()}

    def _mention(self, span: Span, controls: list[list[str]]) -> Mention:
        mention = Mention(*span, "")
        answers: set[Answer | None] = set()
        unknown = []
        for labels in controls:
            mention.certainty = min(CERTAINTIES.intersection(map(_key, labels)), default=mention.certainty)
            # “Disease” is a type, though MEDIC also has a concept of that name.
            named = {
                label: self._answer(label)
                for label in labels
                if _key(label) not in CERTAINTIES and _key(label) not in standoff.DISEASE_TYPES
            }
            unknown += [label for label, answer in named.items() if answer is None]
            if any(answer is not None for answer in named.values()):
                answers.update(named.values())
        # Half of an answer, or NIL beside a concept, would be wrong gold.
        if answers and None not in answers and (NIL not in answers or len(answers) == 1):
            mention.concepts = tuple(sorted({code for answer in answers for code in answer or ()}))
        elif unknown:
            self._unknown[unknown[0]] += 1
        return mention

    def _answer(self, label: str) -> Answer | None:
        if _key(label) in ("nil", "該当なし"):
            return NIL
        if concept := self.vocabulary and self.vocabulary.find(unicodedata.normalize("NFKC", label).strip()):
            return (concept.code,)
        codes = self._codes_by_name.get(_key(label), [])
        return (codes[0],) if len(codes) == 1 else None

    @cached_property
    def _codes_by_name(self) -> dict[str, list[str]]:
        codes = defaultdict(list)
        for concept in self.vocabulary or ():
            codes[_key(concept.name)].append(concept.code)
        return codes

    def notes(self) -> Iterator[Note]:
        yield from standoff.misfit_notes(self._misfits)
        if self._disputed:
            yield Note(
                "Mentions taken without concepts because the annotators disagree: {count}, "
                "such as in {document}.",
                {"count": len(self._disputed), "document": self._disputed[0]},
            )
        if self._unknown:
            yield Note(
                "Mentions taken without concepts because a label is not a code or name in the vocabulary: "
                "{count}, such as “{label}”.",
                {"count": self._unknown.total(), "label": values.quoted(self._unknown.most_common(1)[0][0])},
            )
        if self._unchecked:
            yield Note(
                "Mentions whose offsets were read as UTF-16, with no text to confirm them: {count}. "
                "Check them, such as in {document}.",
                {"count": len(self._unchecked), "document": self._unchecked[0]},
            )
