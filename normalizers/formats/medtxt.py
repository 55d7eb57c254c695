"""MedTxt XML: `<article>` elements whose text carries inline tags, of which `<d>` marks a disease."""

import re
from collections.abc import Callable
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from normalizers.documents import Document, Mention
from normalizers.errors import InputError
from normalizers.formats import limits
from normalizers.formats.collect import add_mention
from normalizers.formats.source import located

_OPENING = re.compile(r"\s*<[?!A-Za-z]")
# The line breaks that set an article's text apart from its tags. An indent of the first line is text.
_LAYOUT_BEFORE = re.compile(r"(?:[ \t]*\n)*")


def recognise(text: str) -> bool:
    return _OPENING.match(text) is not None


def read(text: str) -> list[Document]:
    # XML forbids even an empty line before its declaration.
    content = text.lstrip()
    lines_above = text.count("\n", 0, len(text) - len(content))
    articles = _Articles(lambda: lines_above + parser.parser.CurrentLineNumber)
    parser: DefusedXMLParser = DefusedXMLParser(target=articles)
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
    if not articles.documents:
        raise InputError("The XML has no <article> elements, so it is not in the MedTxt format.")
    for document in articles.documents:
        document.source = articles.corpus_name.strip().removeprefix("MedTxt-")
    return articles.documents


class _Articles:
    """The parser's target: it builds documents from events, with no tree in between."""

    def __init__(self, current_line: Callable[[], int]) -> None:
        self.documents: list[Document] = []
        self.corpus_name = ""
        self._current_line = current_line
        self._path: list[str] = []
        self._article: Document | None = None
        self._pieces: list[str] = []
        self._length = 0
        self._mentions: list[tuple[int, Mention]] = []
        self._open_mentions: list[Mention] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition("}")[2].lower()
        line = self._current_line()
        self._path.append(tag)
        if len(self._path) > limits.XML_DEPTH:
            raise InputError(
                "The XML is nested more than {limit} levels deep.", limit=limits.XML_DEPTH, line=line
            )
        if tag == "article":
            if self._article is not None:
                raise InputError("An <article> starts inside another one.", line=line)
            self._article = Document(
                attributes.get("id", "").strip(), "", title=attributes.get("title", ""), line=line
            )
            self._pieces, self._length, self._mentions = [], 0, []
        elif tag == "d" and self._article is not None:
            mention = Mention(
                self._length, self._length, "", certainty=attributes.get("certainty", "").strip()
            )
            self._mentions.append((line, mention))
            self._open_mentions.append(mention)

    def data(self, text: str) -> None:
        if self._article is not None:
            self._pieces.append(text)
            self._length += len(text)
        elif self._path[-2:] == ["metadata", "name"]:
            self.corpus_name += text

    def end(self, _tag: str) -> None:
        tag = self._path.pop()
        if self._article is None:
            return
        if tag == "d":
            self._open_mentions.pop().end = self._length
        elif tag == "article":
            self._finish(self._article)
            self._article = None

    def _finish(self, article: Document) -> None:
        text = "".join(self._pieces)
        layout = _LAYOUT_BEFORE.match(text)
        start = min([layout.end() if layout else 0, *(mention.start for _, mention in self._mentions)])
        end = max([len(text.rstrip(" \t\n")), *(mention.end for _, mention in self._mentions)])
        article.text = text[start:end]
        for line, mention in self._mentions:
            mention.start -= start
            mention.end -= start
            with located(line=line):
                add_mention(article, mention)
        self.documents.append(article)
