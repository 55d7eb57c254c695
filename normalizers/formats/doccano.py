"""doccano's JSON Lines for sequence labelling, in each shape that its versions have exported."""

from collections import defaultdict
from collections.abc import Iterator

from normalizers.documents import Document
from normalizers.errors import InputError, Note
from normalizers.formats import jsonl
from normalizers.formats.offsets import CODE_POINTS, UTF16
from normalizers.formats.source import located
from normalizers.formats.tool_labels import Labelling, Region, document_of
from normalizers.vocabulary import Vocabulary

_SPAN_KEYS = ("entities", "label", "labels", "annotations")


def recognise(text: str) -> bool:
    # Goi's own lines may carry any other key.
    if not jsonl.recognise(text) or '"mentions"' in text:
        return False
    _, record = next(jsonl.records(text))
    return isinstance(record, dict) and _spans(record) is not None


def _spans(record: jsonl.Record) -> list[object] | None:
    lists = [
        spans
        for key in _SPAN_KEYS
        if isinstance(spans := record.get(key), list)
        and all(
            isinstance(span, list) or (isinstance(span, dict) and "start_offset" in span) for span in spans
        )
    ]
    return max(lists, key=len, default=None)


def read(text: str, vocabulary: Vocabulary | None) -> Iterator[Document | Note]:
    """A document that comes again is another person's work: doccano writes a file for each member."""
    documents: dict[tuple[str, str], tuple[Document, list[list[Region]]]] = {}
    for line, record in jsonl.records(text):
        with located(line=line):
            content = record.get("text", record.get("data")) if isinstance(record, dict) else None
            if not isinstance(content, str):
                raise InputError("Each line of doccano's file must be a JSON object with “text”.")
            meta = record.get("meta")
            document = document_of(record | meta if isinstance(meta, dict) else record, content, line)
            _, people = documents.setdefault((document.id, content), (document, []))
            people += _regions_by_person(record)
    # doccano's screen counts as JavaScript does.
    labelling = Labelling(vocabulary, (UTF16, CODE_POINTS))
    for document, people in documents.values():
        with located(line=document.line):
            labelling.add_mentions(document, people)
        yield document
    yield from labelling.notes()


def _regions_by_person(record: jsonl.Record) -> list[list[Region]]:
    spans = _spans(record)
    if spans is None and any(record.get(key) for key in _SPAN_KEYS):
        raise _not_a_span()
    people = defaultdict(list)
    for span in spans or ():
        if isinstance(span, list) and len(span) in (3, 4):
            span = dict(zip(("start_offset", "end_offset", "label"), span[-3:], strict=True))
        if not isinstance(span, dict):
            raise _not_a_span()
        # The oldest versions write a label's row number, which is no code.
        labels = [span["label"]] if isinstance(span.get("label"), str) else []
        where = jsonl.offset(span, "start_offset"), jsonl.offset(span, "end_offset")
        people[str(span.get("user"))].append(Region(where, None, labels))
    return list(people.values())


def _not_a_span() -> InputError:
    return InputError("Each of doccano's spans must have a start, an end and a label.")
