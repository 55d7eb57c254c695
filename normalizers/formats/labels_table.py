"""Labels made elsewhere: one row for each annotator's answer to a mention."""

from normalizers.documents import LabelRow
from normalizers.errors import InputError
from normalizers.formats import limits, values
from normalizers.formats.mentions_table import SHARED_HEADINGS
from normalizers.formats.source import located
from normalizers.formats.table import Columns, heading_key

COLUMNS = Columns(
    {
        **SHARED_HEADINGS,
        "annotator": ("アノテーター", "アノテータ", "作業者", "注釈者"),
        "round": ("ラウンド",),
        "state": ("状態",),
        "locked": ("提出済み",),
        "withdrawn": ("取り下げ",),
    },
    required=("document", "start", "end", "annotator", "concepts"),
    verbatim=("text",),
)
TRUTHS = {"true": True, "1": True, "false": False, "0": False}
STATES = {
    "": "",
    "answered": "answered",
    "回答済み": "answered",
    "skipped": "skipped",
    "スキップ": "skipped",
    "untouched": "untouched",
    "未着手": "untouched",
}


def read(text: str) -> list[LabelRow]:
    labels: dict[tuple[str, str, int, int, str], LabelRow] = {}
    for line, row in COLUMNS.read(text):
        with located(line=line):
            label = _label(row, line)
            first = labels.setdefault(
                (label.round, label.document, label.start, label.end, label.annotator), label
            )
            if first != label:
                raise InputError(
                    "{annotator} has a different row for {start}–{end} of document "
                    "{document} on line {other}. Keep one.",
                    annotator=label.annotator,
                    start=label.start,
                    end=label.end,
                    document=label.document,
                    other=first.line or line,
                )
    if not labels:
        raise InputError("The table holds no labels.")
    return list(labels.values())


def _truth(row: dict[str, str], column: str, *, default: bool) -> bool:
    key = heading_key(row[column])
    if key and key not in TRUTHS:
        raise InputError(
            "“{column}” must be true or false, not “{value}”.",
            column=column,
            value=values.quoted(row[column]),
        )
    return TRUTHS.get(key, default)


def _label(row: dict[str, str], line: int) -> LabelRow:
    state = STATES.get(heading_key(row["state"]))
    if state is None:
        raise InputError(
            "“state” must be answered, skipped or untouched, not “{value}”.",
            value=values.quoted(row["state"]),
        )
    withdrawn = _truth(row, "withdrawn", default=False)
    label = LabelRow(
        document=values.checked(row["document"], "document", required=True),
        start=values.offset(row["start"], "start"),
        end=values.offset(row["end"], "end"),
        annotator=values.checked(row["annotator"], "annotator", required=True),
        concepts=values.answer_in_cell(row["concepts"], "concepts"),
        nil_reason=values.checked(row["nil_reason"], "nil_reason", limits.NAME_LENGTH),
        skipped=state == "skipped",
        locked=_truth(row, "locked", default=True) and not withdrawn,
        withdrawn=withdrawn,
        round=values.checked(row["round"], "round"),
        text=values.checked(row["text"], "text", limits.MENTION_LENGTH),
        line=line,
    )
    if not 0 <= label.start < label.end:
        raise InputError(
            "In document {document}, the span {start}–{end} is empty or starts before the text.",
            document=label.document,
            start=label.start,
            end=label.end,
        )
    if state and (state == "answered") != (label.concepts is not None):
        raise InputError(
            "The state “{state}” does not fit “concepts”: an answered row needs codes or NIL, "
            "and any other has none.",
            state=state,
        )
    return label
