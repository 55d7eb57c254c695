"""Terms with no context, one a row."""

from collections.abc import Iterator
from dataclasses import replace

from normalizers.documents import Document
from normalizers.formats import labels_table, limits, values
from normalizers.formats.mentions_table import SHARED_HEADINGS
from normalizers.formats.source import located
from normalizers.formats.table import Columns

COLUMNS = Columns(
    {
        "mention": ("mentions", "term", "メンション", "表現", "出現形", "用語"),
        "concepts": SHARED_HEADINGS["concepts"],
        "id": (),
        "source": ("出典", "種別"),
        "group": ("グループ",),
    },
    required=("mention",),
)


def recognise(text: str) -> bool:
    return COLUMNS.recognise(text) and not labels_table.COLUMNS.recognise(text)


def read(text: str) -> Iterator[Document]:
    """A term without an id takes its number among the terms, from 1."""
    for number, (line, row) in enumerate(COLUMNS.read(text), 1):
        with located(line=line):
            term = values.checked(row["mention"], "mention", limits.MENTION_LENGTH, required=True)
            concepts = values.answer_in_cell(row["concepts"], "concepts")
        document = Document.of_term(row["id"] or str(number), term, concepts)
        yield replace(document, source=row["source"], group=row["group"], line=line)
