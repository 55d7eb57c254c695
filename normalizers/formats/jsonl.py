"""Documents as JSON Lines, in and out."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from normalizers.documents import Answer, Document, Mention
from normalizers.errors import InputError
from normalizers.formats import limits, values
from normalizers.formats.collect import add_mention
from normalizers.formats.source import located

Record = dict[str, Any]

# Files joined end to end carry a byte order mark before each part.
_CONTENT = re.compile(r"[^\s\ufeff]")
_ITEM = re.compile(r"[^\s,]")
_LIST_OPENING = re.compile(r"[\s\ufeff]*\[")
_OPENING = re.compile(r"[\s\ufeff]*(\{|\[\s*[{\]])")
# JSON allows these raw, but readers that split on every Unicode line end would break the record.
_LINE_ENDS = {char.encode(): f"\\u{ord(char):04x}".encode() for char in "\x85\u2028\u2029"}


def recognise(text: str) -> bool:
    return _OPENING.match(text) is not None


def read(text: str) -> Iterator[Document]:
    return (document for document, _ in _parsed(text))


def records(text: str, *, in_list: bool = False) -> Iterator[tuple[int, Any]]:
    """Each JSON value with its line. With `in_list`, the values may also be the items of one list."""
    # Unlike orjson, this decoder lets a lone surrogate through, so that the error can name its document.
    decoder = json.JSONDecoder()
    line_end = "\n" if "\n" in text else "\r"
    line, start, end = 1, 0, 0
    opening = _LIST_OPENING.match(text) if in_list else None
    if opening:
        end = opening.end()
    while content := (_ITEM if opening else _CONTENT).search(text, end):
        line += text.count(line_end, start, content.start())
        start = content.start()
        if opening and content[0] == "]" and not _CONTENT.search(text, start + 1):
            return
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            raise _invalid(line) from None
        if text.count("[", start, end) + text.count("{", start, end) > limits.JSON_DEPTH:
            _check_depth(record, line)
        yield line, record
    if opening:
        raise _invalid(line)


def _invalid(line: int) -> InputError:
    return InputError("This is not valid JSON. Each line must hold one whole document.", line=line)


def _check_depth(record: object, line: int) -> None:
    level: list[Any] = [record] if isinstance(record, dict | list) else []
    for _ in range(limits.JSON_DEPTH):
        inside = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inside for item in items if isinstance(item, dict | list)]
        if not level:
            return
    raise InputError("The JSON is nested more than {limit} levels deep.", limit=limits.JSON_DEPTH, line=line)


def _parsed(text: str) -> Iterator[tuple[Document, Record]]:
    for line, record in records(text):
        with located(line=line):
            document = _document(record, line)
        yield document, record


def records_as_written(text: str, documents: Iterable[Document]) -> Iterator[Record]:
    """A record for each document that was read from `text`, with the keys that Goi ignores."""
    by_id: dict[str, Record] = {}
    mentions: dict[tuple[str, int, int], Record] = {}
    for document, record in _parsed(text):
        by_id.setdefault(document.id, record)
        for mention in record["mentions"] if document.mentions else ():
            mentions.setdefault((document.id, offset(mention, "start"), offset(mention, "end")), mention)
    for document in documents:
        written = [mentions[document.id, m.start, m.end] | {"text": m.text} for m in document.mentions]
        record = by_id[document.id]
        yield record | {"mentions": written} if written or "mentions" in record else record


def _document(record: object, line: int) -> Document:
    if not isinstance(record, dict):
        raise InputError(
            "Each line must hold one JSON object with “id” and “text”, not a list or a single value."
        )
    document_id = values.checked(label(record, "id"), "id", required=True)
    if not isinstance(record.get("text"), str):
        raise InputError("Document {document} has no “text”.", document=document_id)
    document = Document(
        document_id,
        record["text"],
        label(record, "source"),
        label(record, "group"),
        _text(record, "title"),
        line=line,
    )
    for mention in as_list(record.get("mentions"), "mentions"):
        add_mention(document, _mention(mention))
    return document


def _mention(record: object) -> Mention:
    if not isinstance(record, dict):
        raise InputError("Each mention must be a JSON object with “start” and “end”.")
    mention = Mention(offset(record, "start"), offset(record, "end"), _text(record, "text"))
    if record.keys() <= {"start", "end", "text"}:
        return mention
    if record.get("concepts") is not None:
        mention.concepts = _answer(record["concepts"], "concepts")
    mention.alternatives = tuple(
        _answer(codes, "alternatives") for codes in as_list(record.get("alternatives"), "alternatives")
    )
    mention.nil_reason = label(record, "nil_reason")
    mention.status = label(record, "status")
    mention.certainty = label(record, "certainty")
    return mention


def _is_missing(value: object) -> bool:
    """pandas writes a missing value as NaN."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def _string(value: object, field: str) -> str:
    if isinstance(value, str):
        return value
    if _is_missing(value):
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value).removesuffix(".0")
    raise InputError("“{field}” must be text or a number.", field=field)


def _text(record: Record, key: str) -> str:
    return _string(record.get(key, ""), key)


def label(record: Record, key: str) -> str:
    return _text(record, key).strip()


def offset(record: Record, key: str) -> int:
    value = record.get(key)
    return value if type(value) is int else values.offset(_string(value, key), key)


def as_list(value: object, field: str) -> list[object]:
    if isinstance(value, list):
        return value
    if _is_missing(value):
        return []
    raise InputError("“{field}” must be a list in square brackets.", field=field)


def _answer(codes: object, field: str) -> Answer:
    if not isinstance(codes, list):
        raise InputError("Each answer in “{field}” must be a list of codes in square brackets.", field=field)
    return values.answer([item for code in codes for item in _string(code, field).split("|")], field)


def document_record(document: Document) -> Record:
    """A document in the shape of one JSON line, without the optional keys that are empty."""
    record: Record = {
        "id": document.id,
        **_filled(document, "source", "group", "title"),
        "text": document.text,
    }
    if document.mentions:
        record["mentions"] = [_mention_record(mention) for mention in document.mentions]
    return record


def _mention_record(mention: Mention) -> Record:
    record: Record = {"start": mention.start, "end": mention.end, "text": mention.text}
    if mention.concepts is not None:
        record["concepts"] = list(mention.concepts)
    if mention.alternatives:
        record["alternatives"] = [list(answer) for answer in mention.alternatives]
    return record | _filled(mention, "certainty", "status", "nil_reason")


def _filled(item: Document | Mention, *fields: str) -> Record:
    return {field: value for field in fields if (value := getattr(item, field))}


def write_jsonl(records: Iterable[Record]) -> bytes:
    try:
        data = b"".join(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
    except orjson.JSONEncodeError as error:
        raise InputError("A value cannot be written as JSON: {cause}.", cause=str(error)) from None
    for raw, escaped in _LINE_ENDS.items():
        data = data.replace(raw, escaped)
    return data
