"""BioC XML: documents of passages or sentences, with annotations at offsets in the whole document."""

import re
from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element, TreeBuilder

from normalizers.documents import Document
from normalizers.errors import InputError, Note
from normalizers.formats import limits, markup, standoff, values
from normalizers.formats.offsets import CODE_POINTS, UTF8, UTF16
from normalizers.formats.source import located
from normalizers.formats.standoff import Annotation
from normalizers.formats.writing import Losses, blanked

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FIRST_TAG = re.compile(r"<(?:[\w.-]+:)?([A-Za-z][\w.-]*)")
# BioC leaves the key of a concept's id to each corpus.
_CONCEPT_KEYS = ("identifier", "mesh", "omim", "concept_id", "conceptid", "concept", "cui", "code")
_UNITS = (CODE_POINTS, UTF8, UTF16)


def recognise(text: str) -> bool:
    head = text[: limits.TABLE_HEAD_LENGTH].lstrip()
    root = head.startswith("<") and _FIRST_TAG.search(_COMMENT.sub("", head))
    return bool(root and root[1].lower() == "collection")


def read(text: str) -> Iterator[Document | Note]:
    collection = _Collection()
    markup.parse(text, collection)
    return standoff.with_mentions(collection.annotated)


class _Collection:
    """The parser's target. It keeps the tree of only one document at a time."""

    def __init__(self) -> None:
        self.annotated: list[tuple[Document, list[Annotation]]] = []
        self._tree = TreeBuilder()

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        self._tree.start(tag, attributes | {"line": str(line)})

    def data(self, text: str) -> None:
        self._tree.data(text)

    def end(self, tag: str) -> None:
        element = self._tree.end(tag)
        if tag == "document":
            with located(line=_line(element)):
                self.annotated.append(_document(element))
            element.clear()


def _line(element: Element) -> int:
    return int(element.attrib["line"])


def _infons(element: Element) -> dict[str, str]:
    return {infon.get("key", "").strip().lower(): infon.text or "" for infon in element.findall("infon")}


def _document(element: Element) -> tuple[Document, list[Annotation]]:
    name, infons = markup.ID.undo(element.findtext("id", "").strip()), _infons(element)
    pieces, length = [], 0
    annotations: list[Annotation] = []
    of_whole_text = _annotations(element)
    for passage in element.findall("passage"):
        for part in (passage, *passage.findall("sentence")):
            text, own = part.findtext("text"), _annotations(part)
            if not text or (part is not passage and passage.findtext("text")):
                of_whole_text += own
                continue
            offset = values.offset(part.findtext("offset", ""), "offset")
            # Some corpora count every passage from 0.
            start = offset if offset >= length else length + bool(length)
            if start + len(text) > limits.DOCUMENT_LENGTH:
                raise InputError(
                    "Document {document} is longer than {limit} characters. Split it.",
                    document=values.quoted(name),
                    limit=limits.DOCUMENT_LENGTH,
                )
            standoff.place(own, text, _UNITS, offset)
            for annotation in own:
                if annotation.placed:
                    annotation.placed = [(start + a, start + b) for a, b in annotation.placed]
            annotations += own
            pieces += [" " * (start - length), text]
            length = start + len(text)
    source, group = infons.get("source", "").strip(), infons.get("group", "").strip()
    document = Document(name, "".join(pieces), source, group, infons.get("title", ""), line=_line(element))
    standoff.place(of_whole_text, document.text, _UNITS)
    return document, annotations + of_whole_text


def _annotations(parent: Element) -> list[Annotation]:
    found = []
    for element in parent.findall("annotation"):
        infons, fragments = _infons(element), []
        with located(line=_line(element)):
            for location in element.findall("location"):
                start = values.offset(location.get("offset", ""), "offset")
                fragments.append((start, start + values.offset(location.get("length", ""), "length")))
            codes = next((infons[key].strip() for key in _CONCEPT_KEYS if key in infons), "")
            mention = markup.mention_from(infons, "" if codes == "None" else codes)
        kind, quote = infons.get("type", "").strip(), element.findtext("text") or None
        is_part = infons.get("compositerole", "").strip() == "IndividualMention"
        found.append(
            Annotation(kind, fragments, quote, mention, _line(element), is_part_of_composite=is_part)
        )
    return found


def write(documents: Sequence[Document], losses: Losses) -> bytes:
    parts = [markup.DECLARATION, '<!DOCTYPE collection SYSTEM "BioC.dtd">\n']
    parts.append("<collection>\n<source>Goi</source>\n<date></date>\n<key></key>\n")
    for document in documents:
        text = blanked(document.text, markup.UNWRITABLE, losses)
        about = {"source": document.source, "group": document.group, "title": document.title}
        parts.append(
            f"<document>\n<id>{markup.escaped(markup.ID.apply(document.id))}</id>\n{_written(about, losses)}"
            f"<passage>\n<offset>0</offset>\n<text>{markup.escaped(text)}</text>\n"
        )
        for number, mention in enumerate(document.mentions):
            infons = {"type": "Disease", **markup.mention_values(mention, "identifier")}
            parts.append(
                f'<annotation id="{number}">\n{_written(infons, losses)}'
                f'<location offset="{mention.start}" length="{mention.end - mention.start}"/>\n'
                f"<text>{markup.escaped(text[mention.start : mention.end])}</text>\n</annotation>\n"
            )
        parts.append("</passage>\n</document>\n")
    return "".join([*parts, "</collection>\n"]).encode()


def _written(infons: Mapping[str, str], losses: Losses) -> str:
    return "".join(
        f'<infon key="{key}">{markup.escaped(blanked(value, markup.UNWRITABLE, losses))}</infon>\n'
        for key, value in infons.items()
        if value
    )
