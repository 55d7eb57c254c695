"""Documents in PubTator format: a title line, an abstract line, then one line for each mention."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from normalizers.documents import NIL, Answer, Document, Mention
from normalizers.errors import InputError, Note, Param
from normalizers.formats import limits, values
from normalizers.formats.collect import add_mention
from normalizers.formats.source import located

_PASSAGE = re.compile(r"\ufeff?([^|\t\r\n]+)\|([ta])\|(.*)")
_OPENING = re.compile(r"[\s\ufeff]*[^|\t\r\n]+\|t\|")
_BETWEEN_CODES = re.compile("[|+,;]")
# As the NCBI Disease Corpus, CDR, PubTator Central and BioRED name them.
DISEASE_TYPES = {
    "specificdisease",
    "diseaseclass",
    "modifier",
    "compositemention",
    "disease",
    "diseaseorphenotypicfeature",
}
# Past this many, notes on misplaced mentions only count them.
NAMED_MISFITS = 20


@dataclass(slots=True)
class _Article:
    id: str
    line: int
    passages: list[str]
    # Each mention's line, type and content.
    mentions: list[tuple[int, str, Mention]] = field(default_factory=list)


def recognise(text: str) -> bool:
    return _OPENING.match(text[: limits.TABLE_HEAD_LENGTH]) is not None


def read(text: str) -> Iterator[Document | Note]:
    articles = _articles(text)
    types = {kind for article in articles for _, kind, _ in article.mentions}
    wanted = types & DISEASE_TYPES or types
    others, misfits = 0, []
    for article in articles:
        document = Document(article.id, " ".join(filter(None, article.passages)), line=article.line)
        for line, kind, mention in article.mentions:
            if kind not in wanted:
                others += 1
            elif document.text[mention.start : mention.end] != mention.text:
                misfits.append(_misfit(document, mention, line))
            else:
                with located(line=line):
                    add_mention(document, mention)
        yield document
    yield from misfits[:NAMED_MISFITS]
    if len(misfits) > NAMED_MISFITS:
        yield Note("Mentions left out because text and offsets disagree: {count}.", {"count": len(misfits)})
    if others:
        yield Note(
            "Mentions left out because they are not diseases: {count}, such as of the type {type}.",
            {"count": others, "type": values.quoted(min(types - wanted))},
        )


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
            _, start, end, mention, kind, codes, *_ = *cells, "", ""
            with located(line=line):
                span = values.offset(start, "start"), values.offset(end, "end")
                articles[-1].mentions.append(
                    (line, kind.strip().lower(), Mention(*span, mention, _answer(codes)))
                )
    return articles


def _answer(cell: str) -> Answer | None:
    codes = {code.replace(" ", "") for code in _BETWEEN_CODES.split(cell)} - {"", "-"}
    if not codes:
        return None
    return NIL if codes == {"-1"} else values.answer(codes - {"-1"}, "concepts")


def _misfit(document: Document, mention: Mention, line: int) -> Note:
    params: dict[str, Param] = {
        "document": values.quoted(document.id),
        "mention": values.quoted(mention.text),
        "start": mention.start,
        "end": mention.end,
    }
    return Note(
        "In document {document}, the mention “{mention}” is left out: it is not the text at {start}–{end}.",
        params,
        line=line,
    )
