"""MEDIC, the disease vocabulary of the Comparative Toxicogenomics Database (`CTD_diseases.tsv`, `.csv`)."""

import re

from normalizers.formats import vocabulary_table
from normalizers.formats.results import VocabularyFile
from normalizers.formats.table import Columns
from normalizers.formats.vocabulary_parts import Progress, reported

COLUMNS = Columns(
    {
        **dict.fromkeys(vocabulary_table.COLUMNS.names, ()),
        "code": ("DiseaseID",),
        "name": ("DiseaseName",),
        "alternative_codes": ("AltDiseaseIDs",),
        "parents": ("ParentIDs",),
    },
    required=("code", "name"),
)

_TAB_HEADER = re.compile(r"^# *DiseaseName\t", re.MULTILINE | re.IGNORECASE)
_CELL_OPENING_WITH_QUOTE = re.compile(r'"(?<![^\t\n]")[^\t\r\n]*')
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')


def read(text: str, progress: Progress) -> VocabularyFile:
    if _TAB_HEADER.search(text):
        text = _CELL_OPENING_WITH_QUOTE.sub(_quoted, text)
    rows = reported(COLUMNS.read(text), text, progress)
    return vocabulary_table.from_rows((line, row) for line, row in rows if not _is_comment(row))


def _quoted(cell: re.Match[str]) -> str:
    """CTD's TSV quotes no cells, so a quotation mark that opens one is text, unless Excel put it there."""
    return cell[0] if _QUOTED_CELL.fullmatch(cell[0]) else '"' + cell[0].replace('"', '""') + '"'


def _is_comment(row: dict[str, str]) -> bool:
    return row["name"].startswith("#") or set(row.values()) <= {"", "#"}
