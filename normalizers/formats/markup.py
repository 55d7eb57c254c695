"""XML for every format: read with no entities, no DTD and bounded nesting, and written to read back."""

import re
from collections.abc import Mapping
from typing import Protocol
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from normalizers.documents import Mention
from normalizers.errors import InputError
from normalizers.formats import limits, standoff
from normalizers.formats.writing import Escape, Losses, blanked

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
# XML 1.0 cannot hold these even as character references.
UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
ID = Escape.of(rf"{UNWRITABLE.pattern}|^\s|\s$")

_BETWEEN_ANSWERS = " || "
_PLAIN_VALUES = ("certainty", "status", "nil_reason")


class Target(Protocol):
    def start(self, tag: str, attributes: dict[str, str], line: int) -> None: ...
    def data(self, text: str) -> None: ...
    def end(self, tag: str) -> None: ...


class _Events:
    """Hands a target each tag in lower case without its namespace, and its line."""

    def __init__(self, target: Target, lines_above: int) -> None:
        self._target, self._lines_above = target, lines_above
        self._path: list[str] = []
        self.data = target.data
        self.parser = DefusedXMLParser(target=self)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self._lines_above + self.parser.parser.CurrentLineNumber
        self._path.append(tag.rpartition("}")[2].lower())
        if len(self._path) > limits.XML_DEPTH:
            raise InputError(
                "The XML is nested more than {limit} levels deep.", limit=limits.XML_DEPTH, line=line
            )
        self._target.start(self._path[-1], attributes, line)

    def end(self, _tag: str) -> None:
        self._target.end(self._path.pop())


def parse(text: str, target: Target) -> None:
    # XML forbids even an empty line before its declaration.
    content = text.lstrip()
    lines_above = text.count("\n", 0, len(text) - len(content))
    parser = _Events(target, lines_above).parser
    try:
        parser.feed(content)
        parser.close()
    except ParseError as error:
        raise InputError(
            "This is not well-formed XML: {reason}.",
            reason=ErrorString(error.code),
            line=lines_above + error.position[0],
        ) from None
    except DefusedXmlException:
        raise InputError(
            "The XML declares entities, which are not read. Write their text in place."
        ) from None


def escaped(text: str) -> str:
    """A parser would read a raw carriage return as a line feed, or drop it."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")


def attributes(pairs: Mapping[str, str], losses: Losses) -> str:
    written = ((key, escaped(blanked(value, UNWRITABLE, losses))) for key, value in pairs.items() if value)
    return "".join(
        ' {}="{}"'.format(key, value.replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;"))
        for key, value in written
    )


def mention_values(mention: Mention, concepts_key: str) -> dict[str, str]:
    """A mention's values as MedTxt's attributes and BioC's infons hold them."""
    return {
        concepts_key: standoff.answer_cell(mention.concepts),
        "alternatives": _BETWEEN_ANSWERS.join(map(standoff.answer_cell, mention.alternatives)),
        **{field: getattr(mention, field) for field in _PLAIN_VALUES},
    }


def mention_from(pairs: Mapping[str, str], concepts: str) -> Mention:
    """The reverse of `mention_values`, with no span yet."""
    mention = Mention(0, 0, "", standoff.answer_in(concepts))
    answers = map(standoff.answer_in, pairs.get("alternatives", "").split(_BETWEEN_ANSWERS))
    mention.alternatives = tuple(answer for answer in answers if answer is not None)
    for field in _PLAIN_VALUES:
        setattr(mention, field, pairs.get(field, "").strip())
    return mention
