"""Documents as a table with one mention a row, in and out."""

from collections.abc import Iterator
from operator import itemgetter

from normalizers.documents import Document, Mention, answer_key
from normalizers.errors import InputError
from normalizers.formats import limits, values
from normalizers.formats.collect import add_mention, conflict
from normalizers.formats.source import located
from normalizers.formats.table import Columns

# The labels table uses these headings too.
SHARED_HEADINGS = {
    "document": ("document_id", "doc_id", "doc", "文書", "文書ID"),
    "start": ("開始", "開始位置"),
    "end": ("終了", "終了位置"),
    "text": ("mention", "メンション", "表現", "出現形"),
    "concepts": ("concept", "codes", "code", "概念", "コード", "傷病名コード"),
    "nil_reason": ("NIL理由", "NILの理由"),
}
# A text too long for an Excel cell goes on in further columns, in pieces of this many code points.
TEXT_PIECE = 16_000
FURTHER_TEXT_COLUMNS = tuple(f"document_text_{n}" for n in range(2, limits.DOCUMENT_LENGTH // TEXT_PIECE + 2))
_further_text = itemgetter(*FURTHER_TEXT_COLUMNS)
COLUMNS = Columns(
    {
        **SHARED_HEADINGS,
        "source": ("出典", "種別"),
        "group": ("グループ",),
        "title": ("タイトル", "題名"),
        "certainty": ("確信度", "事実性"),
        "alternatives": ("別解",),
        "status": ("状態",),
        "document_text": ("本文",),
        **dict.fromkeys(FURTHER_TEXT_COLUMNS, ()),
    },
    required=("document", "document_text"),
    verbatim=("title", "text", "document_text", *FURTHER_TEXT_COLUMNS),
)

DOCUMENT_COLUMNS = ("document", "source", "group", "title")
SPAN_COLUMNS = ("start", "end", "text", "certainty", "concepts", "alternatives", "status", "nil_reason")
MENTION_COLUMNS = (*DOCUMENT_COLUMNS, *SPAN_COLUMNS, "document_text")
BETWEEN_ANSWERS = "||"

DOCUMENT_FIELDS = {"source": "source", "group": "group", "title": "title", "document_text": "text"}


def read(text: str) -> list[Document]:
    # Two passes, because sorting the sheet moves a document's text away from its first row.
    documents: dict[str, Document] = {}
    mentions = []
    for line, row in COLUMNS.read(text):
        with located(line=line):
            document_id = values.checked(row["document"], "document", required=True)
            document = documents.setdefault(document_id, Document(document_id, "", line=line))
            row["document_text"] += "".join(_further_text(row))
            _fill(document, row)
            if any(row[column].strip() for column in SPAN_COLUMNS):
                mentions.append((line, document, _mention(row)))
    for line, document, mention in mentions:
        with located(line=line):
            if not document.text:
                raise InputError(
                    "No row of document {document} has its “document_text”.", document=document.id
                )
            add_mention(document, mention)
    return list(documents.values())


def _fill(document: Document, row: dict[str, str]) -> None:
    for column, field in DOCUMENT_FIELDS.items():
        known, cell = getattr(document, field), row[column]
        if not known.strip() and cell:
            setattr(document, field, cell)
        elif cell.strip() and cell != known:
            raise conflict(document, column)


def _mention(row: dict[str, str]) -> Mention:
    alternatives = (
        values.answer_in_cell(key, "alternatives") for key in row["alternatives"].split(BETWEEN_ANSWERS)
    )
    return Mention(
        start=values.offset(row["start"], "start"),
        end=values.offset(row["end"], "end"),
        text=row["text"],
        concepts=values.answer_in_cell(row["concepts"], "concepts"),
        alternatives=tuple(answer for answer in alternatives if answer is not None),
        nil_reason=row["nil_reason"],
        status=row["status"],
        certainty=row["certainty"],
    )


def mention_rows(document: Document) -> Iterator[list[str | int]]:
    """Rows under `MENTION_COLUMNS`: one for each mention in order, or one for a document that has none."""
    about = [document.id, document.source, document.group, document.title]
    if not document.mentions:
        yield [*about, *[""] * len(SPAN_COLUMNS), document.text]
    for position, mention in enumerate(document.mentions):
        yield [
            *about,
            mention.start,
            mention.end,
            mention.text,
            mention.certainty,
            "" if mention.concepts is None else answer_key(mention.concepts),
            f" {BETWEEN_ANSWERS} ".join(map(answer_key, mention.alternatives)),
            mention.status,
            mention.nil_reason,
            "" if position else document.text,
        ]
