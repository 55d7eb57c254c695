"""The checks that documents pass, whatever format they came in."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from operator import attrgetter

from normalizers.documents import Document, Mention
from normalizers.errors import InputError, Note, Param
from normalizers.formats import limits, values
from normalizers.formats.results import DocumentsFile
from normalizers.formats.source import located

_on_document: ContextVar[Callable[[], object] | None] = ContextVar("on_document", default=None)


@contextmanager
def watching(on_document: Callable[[], object]) -> Iterator[None]:
    """Call `on_document` for each document read in this block, in whichever format."""
    token = _on_document.set(on_document)
    try:
        yield
    finally:
        _on_document.reset(token)


def collect(read: Iterable[Document | Note]) -> DocumentsFile:
    """Check each document, keep repeats once, and sort the mentions. A reader's notes are kept."""
    documents: dict[str, Document] = {}
    repeated_documents = []
    notes = []
    on_document = _on_document.get()
    for document in read:
        if isinstance(document, Note):
            notes.append(document)
            continue
        if on_document:
            on_document()
        with located(line=document.line):
            _check(document)
            first = documents.setdefault(document.id, document)
            if first is not document:
                _merge(first, document)
                repeated_documents.append(document)
    if not documents:
        raise InputError("The file holds no documents.")

    repeated_spans = []
    for document in documents.values():
        with located(line=document.line):
            distinct = _distinct_mentions(document)
        repeated_spans += [document] * (len(document.mentions) - len(distinct))
        document.mentions = distinct

    if repeated_documents:
        params: dict[str, Param] = {"count": len(repeated_documents), "document": repeated_documents[0].id}
        notes.append(
            Note(
                "Repeated documents kept once: {count}, such as {document}.",
                params,
                line=repeated_documents[0].line,
            )
        )
    if repeated_spans:
        params = {"count": len(repeated_spans), "document": repeated_spans[0].id}
        notes.append(
            Note(
                "Repeated mentions kept once: {count}, such as in {document}.",
                params,
                line=repeated_spans[0].line,
            )
        )
    if blank := [document for document in documents.values() if not document.text.strip()]:
        params = {"count": len(blank), "document": blank[0].id}
        notes.append(Note("Documents with no text: {count}, such as {document}.", params, line=blank[0].line))
    return DocumentsFile(list(documents.values()), notes)


def add_mention(document: Document, mention: Mention) -> None:
    """Add a mention once its span is checked. One without text takes the text of its span."""
    start, end = mention.start, mention.end
    if not 0 <= start < end <= len(document.text):
        raise InputError(
            "In document {document}, the span {start}–{end} is empty or lies "
            "outside the text of {length} characters.",
            document=values.quoted(document.id),
            start=start,
            end=end,
            length=len(document.text),
        )
    if end - start > limits.MENTION_LENGTH:
        raise InputError(
            "In document {document}, the mention at {start}–{end} is longer than {limit} characters.",
            document=values.quoted(document.id),
            start=start,
            end=end,
            limit=limits.MENTION_LENGTH,
        )
    found = document.text[start:end]
    if mention.text and mention.text != found:
        raise InputError(
            "In document {document}, the mention “{mention}” is not at {start}–{end}, "
            "where the text has “{found}”. "
            "Offsets count Unicode code points from 0, and the end is exclusive.",
            document=values.quoted(document.id),
            mention=values.quoted(mention.text),
            start=start,
            end=end,
            found=values.quoted(found),
        )
    mention.text = found
    if mention.certainty or mention.status or mention.nil_reason:
        values.checked(mention.certainty, "certainty")
        values.checked(mention.status, "status")
        values.checked(mention.nil_reason, "nil_reason", limits.NAME_LENGTH)
    document.mentions.append(mention)
    _check_mention_count(document)


def _check_mention_count(document: Document) -> None:
    if len(document.mentions) > limits.MENTIONS_PER_DOCUMENT:
        raise InputError(
            "Document {document} has more than {limit} mentions. Split it.",
            document=values.quoted(document.id),
            limit=limits.MENTIONS_PER_DOCUMENT,
        )


def _check(document: Document) -> None:
    values.checked(document.id, "id", required=True)
    values.checked(document.source, "source")
    values.checked(document.group, "group")
    values.checked(document.title, "title", limits.NAME_LENGTH)
    if len(document.text) > limits.DOCUMENT_LENGTH:
        raise InputError(
            "Document {document} is longer than {limit} characters. Split it.",
            document=document.id,
            limit=limits.DOCUMENT_LENGTH,
        )
    if not values.is_storable(document.text):
        raise InputError(
            "The text of document {document} holds a NUL character or a lone surrogate. Remove it.",
            document=document.id,
        )


def _merge(first: Document, repeat: Document) -> None:
    for field in ("text", "source", "group", "title"):
        if getattr(first, field) != getattr(repeat, field):
            raise conflict(first, field)
    known = {(mention.start, mention.end): mention for mention in first.mentions}
    first.mentions += [
        mention for mention in repeat.mentions if known.get((mention.start, mention.end)) != mention
    ]
    _check_mention_count(first)


def conflict(first: Document, field: str) -> InputError:
    return InputError(
        "Document {document} is also on line {other}, with a different “{field}”. "
        "Give each document its own id.",
        document=values.quoted(first.id),
        other=first.line or 1,
        field=field,
    )


def _distinct_mentions(document: Document) -> list[Mention]:
    by_span: dict[tuple[int, int], Mention] = {}
    for mention in sorted(document.mentions, key=attrgetter("start", "end")):
        first = by_span.setdefault((mention.start, mention.end), mention)
        if first is not mention and first != mention:
            raise InputError(
                "In document {document}, the span {start}–{end} is given twice with different values. "
                "Keep one.",
                document=document.id,
                start=mention.start,
                end=mention.end,
            )
    return list(by_span.values())
