"""Documents in PubTator format: a title line, an abstract line, then one line for each mention."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from normalizers.documents import Document, Mention
from normalizers.errors import InputError, Note
from normalizers.formats import limits, standoff, values
from normalizers.formats.offsets import CODE_POINTS
from normalizers.formats.source import located
from normalizers.formats.writing import Escape, Losses, blanked, count_unwritten

_PASSAGE = re.compile(r"\ufeff?([^|\t\r\n]+)\|([ta])\|(.*)")
_OPENING = re.compile(r"[\s\ufeff]*[^|\t\r\n]+\|t\|")
_BREAKS = r"\x00-\x1f\x85\u2028\u2029"
_UNWRITABLE = re.compile(f"[{_BREAKS}]")
# A file that starts with a bracket would be taken for JSON or XML.
_ID = Escape.of(rf"[|\ufeff{_BREAKS}]|^[\s<{{\[]|\s$")
# Readers put one space between title and abstract, so the text can only be divided at a space.
_AFTER_TITLE = re.compile(r"(?<=[.?!。]) (?=.)")


@dataclass(slots=True)
class _Article:
    id: str
    line: int
    passages: list[str]
    annotations: list[standoff.Annotation] = field(default_factory=list)


def recognise(text: str) -> bool:
    return _OPENING.match(text[: limits.TABLE_HEAD_LENGTH]) is not None


def read(text: str) -> Iterator[Document | Note]:
    annotated = []
    for article in _articles(text):
        document = Document(_ID.undo(article.id), " ".join(filter(None, article.passages)), line=article.line)
        standoff.place(article.annotations, document.text, [CODE_POINTS])
        annotated.append((document, article.annotations))
    return standoff.with_mentions(annotated)


def _articles(text: str) -> list[_Article]:
    articles: list[_Article] = []
    for line, content in enumerate(io.StringIO(text, newline=None), 1):
        content = content.removesuffix("\n")
        if not content.strip("\ufeff").strip():
            continue
        passage = _PASSAGE.fullmatch(content)
        cells = content.split("\t")
        document_id = (passage[1] if passage else cells[0]).strip()
        if passage and passage[2] == "t":
            articles.append(_Article(document_id, line, [passage[3]]))
        elif not articles or document_id != articles[-1].id or not (passage or len(cells) >= 4):
            raise InputError(
                "This is not a PubTator line of the document above it. "
                "A mention needs the document's id, start, end and text, separated by tabs.",
                line=line,
            )
        elif passage:
            articles[-1].passages.append(passage[3])
        # A relation has its type where a mention has its start.
        elif not cells[1].strip()[:1].isalpha():
            _, start, end, quote, kind, codes, *_ = *cells, "", ""
            with located(line=line):
                span = values.offset(start, "start"), values.offset(end, "end")
                mention = Mention(0, 0, "", standoff.answer_in(codes))
            articles[-1].annotations.append(standoff.Annotation(kind.strip(), [span], quote, mention, line))
    return articles


def write(documents: Sequence[Document], losses: Losses) -> bytes:
    count_unwritten(
        documents, losses, "source", "group", "title", "alternatives", "certainty", "nil_reason", "status"
    )
    lines = []
    for document in documents:
        name, text = _ID.apply(document.id), blanked(document.text, _UNWRITABLE, losses)
        title, *abstract = _AFTER_TITLE.split(text, maxsplit=1)
        lines += [f"{name}|t|{title}\n", f"{name}|a|{''.join(abstract)}\n"]
        for mention in document.mentions:
            start, end, codes = mention.start, mention.end, standoff.answer_cell(mention.concepts)
            lines.append(f"{name}\t{start}\t{end}\t{text[start:end]}\tDisease\t{codes}\n")
        lines.append("\n")
    return "".join(lines).encode()
