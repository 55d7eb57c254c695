"""Guessing what the columns of a table of raw reports hold, from their headings or else their cells."""

import re
from collections.abc import Sequence
from statistics import fmean

from normalizers.formats.table import heading_key
from normalizers.formats.terms_table import TERM_HEADINGS


def _keys(headings: str) -> list[str]:
    return [heading_key(heading) for heading in headings.split()]


# Each of these is the whole text, wherever it appears.
WHOLE_TEXT = _keys("text document_text report_text note_text full_text 本文 テキスト レポート本文")
# A table may have several of these.
TEXT_PARTS = _keys(
    "report note notes body content contents findings finding impression abstract summary narrative "
    "sentence 所見 画像所見 読影所見 検査所見 病理所見 所見本文 レポート 読影レポート 報告書 報告内容 内容 "
    "記載内容 記事 文章 経過 現病歴 サマリー サマリ 要約 抄録 診断"
)
TERMS = _keys(" ".join(TERM_HEADINGS) + " terms disease diagnosis 病名 傷病名 疾患名 診断名 病名表現")
# An earlier heading wins over a later one.
DETAILS = {
    "id": _keys(
        "id document_id doc_id report_id note_id 文書ID 文書番号 レポートID レポート番号 報告書ID 報告書番号 "
        "document accession accession_number 検査ID 検査番号 pmid no no. 番号"
    ),
    "source": _keys("source document_type report_type note_type 文書種別 種別 出典 type category 種類 区分"),
    "group": _keys(
        "group グループ patient_id patient subject_id mrn 患者ID 患者番号 カルテ番号 患者 "
        "case_id case 症例ID 症例番号"
    ),
    "title": _keys("title タイトル 題名 表題 件名 subject"),
}
KNOWN = {*WHOLE_TEXT, *TEXT_PARTS, *TERMS, *(key for keys in DETAILS.values() for key in keys)}

LONGEST_HEADING = 40
LONGEST_TERM = 80
_SENTENCE = re.compile(r"[。．！？!?:：]|\.\s*$")
_IDENTIFIER = re.compile(r"(?!\d{4}[-/.]\d\d?[-/.]\d)[\w\-./]{0,20}\d[\w\-./]{0,20}")

Cells = Sequence[str]


def positions(headings: Cells, keys: Sequence[str]) -> list[int]:
    """Where the headings of `keys` stand, in the order of `keys`."""
    found = list(map(heading_key, headings))
    return [position for key in keys for position, heading in enumerate(found) if heading == key]


def may_be_header(cells: Cells) -> bool:
    return not any(len(cell) > LONGEST_HEADING or "。" in cell or cell.strip().isdecimal() for cell in cells)


def is_prose(cell: str) -> bool:
    return len(cell) > LONGEST_TERM or _SENTENCE.search(cell) is not None


def are_terms(cells: Cells) -> bool:
    return not any(is_prose(cell) or "\n" in cell.strip() for cell in cells)


def are_identifiers(cells: Cells) -> bool:
    return bool(cells) and all(_IDENTIFIER.fullmatch(cell.strip()) for cell in cells)


def longest(columns: Sequence[Cells]) -> tuple[int, bool]:
    """The column with the most text, and whether it has far more than any other."""
    lengths = [0 if are_identifiers(cells) else fmean(map(len, cells or [""])) for cells in columns]
    first, second, *_ = [*sorted(lengths, reverse=True), 0]
    return lengths.index(first), first > 2 * second


def details_by_content(columns: Sequence[Cells], text: Sequence[int]) -> dict[str, int]:
    """For a table with no header: ids differ in each row, while patients and sources repeat."""
    found: dict[str, int] = {}
    for position, cells in enumerate(columns):
        if position in text or not any(cells):
            continue
        repeats = len(set(cells)) < len(cells)
        if are_identifiers(cells):
            found.setdefault("group" if repeats or "id" in found else "id", position)
        elif repeats and are_terms(cells) and not any(char.isdigit() for cell in cells for char in cell):
            found.setdefault("source", position)
    return found
