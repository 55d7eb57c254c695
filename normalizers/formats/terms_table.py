"""Terms with no context, one a row."""

from collections.abc import Iterator
from dataclasses import replace

from normalizers.documents import Document
from normalizers.formats import labels_table, limits, values
from normalizers.formats.mentions_table import SHARED_HEADINGS
from normalizers.formats.source import located
from normalizers.formats.table import Columns, fingerprint

TERM_HEADINGS = ("mention", "mentions", "term", "メンション", "表現", "出現形", "用語")
COLUMNS = Columns(
    {
        "mention": TERM_HEADINGS,
        "concepts": SHARED_HEADINGS["concepts"],
        "id": (),
        "source": ("出典", "種別"),
        "group": ("グループ",),
    },
    required=("mention",),
)


def recognise(text: str) -> bool:
    return COLUMNS.recognise(text) and not labels_table.COLUMNS.recognise(text)


def read(text: str, *, for_project: bool = False) -> Iterator[Document]:
    """A term without an id takes its number, from 1. In a project, a prefix keeps files apart."""
    rows = list(COLUMNS.read(text))
    prefix = fingerprint(row.values() for _, row in rows) + "-" if for_project else ""
    for number, (line, row) in enumerate(rows, 1):
        with located(line=line):
            term = values.checked(row["mention"], "mention", limits.MENTION_LENGTH, required=True)
            concepts = values.answer_in_cell(row["concepts"], "concepts")
        document = Document.of_term(row["id"] or f"{prefix}{number}", term, concepts)
        yield replace(document, source=row["source"], group=row["group"], line=line)
