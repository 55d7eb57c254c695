"""Abbreviations and their long forms, one sense a row."""

from normalizers.errors import InputError
from normalizers.formats import limits, values
from normalizers.formats.source import located
from normalizers.formats.table import Columns

COLUMNS = Columns(
    {
        "abbreviation": (
            "abbreviations",
            "abbr",
            "abbrev",
            "acronym",
            "short_form",
            "short",
            "sf",
            "略語",
            "略称",
            "略号",
            "略",
        ),
        "long_form": (
            "long",
            "lf",
            "full_form",
            "full_name",
            "expansion",
            "sense",
            "meaning",
            "definition",
            "正式名称",
            "正式名",
            "日本語",
            "和名",
            "意味",
            "フルスペル",
            "原語",
            "名称",
            "name",
        ),
    },
    required=("abbreviation", "long_form"),
)


def read(text: str) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    for line, row in COLUMNS.read(text):
        with located(line=line):
            short = values.checked(row["abbreviation"], "abbreviation", required=True)
            senses = values.checked(row["long_form"], "long_form", limits.NAME_LENGTH, required=True)
        pairs += [(short, sense) for sense in values.items(senses)]
    if not pairs:
        raise InputError("The table holds no abbreviations.")
    return list(dict.fromkeys(pairs))
