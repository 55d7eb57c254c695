"""MedTxt XML: `<article>` elements whose text carries inline tags, of which `<d>` marks a disease."""

import re
from collections.abc import Iterator, Sequence

from normalizers.documents import Document, Mention
from normalizers.errors import InputError
from normalizers.formats import limits, markup
from normalizers.formats.collect import add_mention
from normalizers.formats.source import located
from normalizers.formats.writing import Losses, blanked

_OPENING = re.compile(r"\s*<[?!A-Za-z]")
# The line breaks that set an article's text apart from its tags. An indent of the first line is text.
_LAYOUT_BEFORE = re.compile(r"(?:[ \t]*\n)*")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
# <root>, <articles> and <article> take three of the levels that a reader allows.
_DEEPEST_MENTION = limits.XML_DEPTH - 3


def recognise(text: str) -> bool:
    return _OPENING.match(text) is not None


def read(text: str) -> list[Document]:
    articles = _Articles()
    markup.parse(text, articles)
    if not articles.documents:
        raise InputError("The XML has no <article> elements, so it is not in the MedTxt format.")
    for document in articles.documents:
        document.source = document.source or articles.corpus_name.strip().removeprefix("MedTxt-")
    return articles.documents


class _Articles:
    """The parser's target: it builds documents from events, with no tree in between."""

    def __init__(self) -> None:
        self.documents: list[Document] = []
        self.corpus_name = ""
        self._path: list[str] = []
        self._article: Document | None = None
        self._has_layout = True
        self._pieces: list[str] = []
        self._length = 0
        self._mentions: list[tuple[int, Mention]] = []
        self._open_mentions: list[Mention] = []

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        self._path.append(tag)
        if tag == "article":
            if self._article is not None:
                raise InputError("An <article> starts inside another one.", line=line)
            name, source, group = (attributes.get(key, "").strip() for key in ("id", "source", "group"))
            title = attributes.get("title", "")
            self._article = Document(markup.ID.undo(name), "", source, group, title, line=line)
            self._has_layout = attributes.get(_XML_SPACE) != "preserve"
            self._pieces, self._length, self._mentions = [], 0, []
        elif tag == "d" and self._article is not None:
            with located(line=line):
                mention = markup.mention_from(attributes, attributes.get("concepts", ""))
            mention.start = self._length
            self._mentions.append((line, mention))
            self._open_mentions.append(mention)

    def data(self, text: str) -> None:
        if self._article is not None:
            self._pieces.append(text)
            self._length += len(text)
        elif self._path[-2:] == ["metadata", "name"]:
            self.corpus_name += text

    def end(self, tag: str) -> None:
        self._path.pop()
        if self._article is None:
            return
        if tag == "d":
            self._open_mentions.pop().end = self._length
        elif tag == "article":
            self._finish(self._article)
            self._article = None

    def _finish(self, article: Document) -> None:
        text = "".join(self._pieces)
        start, end = 0, len(text)
        if self._has_layout:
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


def write(documents: Sequence[Document], losses: Losses) -> bytes:
    parts = [markup.DECLARATION, "<root>\n<articles>\n"]
    for document in documents:
        about = {"id": markup.ID.apply(document.id), "title": document.title}
        about |= {"source": document.source, "group": document.group, "xml:space": "preserve"}
        parts += [f"<article{markup.attributes(about, losses)}>", *_tagged(document, losses), "</article>\n"]
    return "".join([*parts, "</articles>\n</root>\n"]).encode()


def _tagged(document: Document, losses: Losses) -> Iterator[str]:
    text = blanked(document.text, markup.UNWRITABLE, losses)
    position = 0
    for offset, tag in _tags(document.mentions, losses):
        yield markup.escaped(text[position:offset]) + tag
        position = offset
    yield markup.escaped(text[position:])


def _tags(mentions: list[Mention], losses: Losses) -> Iterator[tuple[int, str]]:
    open_ends: list[int] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        while open_ends and open_ends[-1] <= mention.start:
            yield open_ends.pop(), "</d>"
        if open_ends and (mention.end > open_ends[-1] or len(open_ends) == _DEEPEST_MENTION):
            losses["crossing"] += 1
            continue
        yield mention.start, f"<d{markup.attributes(markup.mention_values(mention, 'concepts'), losses)}>"
        open_ends.append(mention.end)
    yield from ((end, "</d>") for end in reversed(open_ends))
