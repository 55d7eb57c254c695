"""Single values as files spell them: ids, offsets, codes and answers."""

import re
import unicodedata
from collections.abc import Iterable

from normalizers.documents import NIL, Answer
from normalizers.errors import InputError
from normalizers.formats import limits

QUOTE_LENGTH = 30

# How spreadsheets are told to keep a number as text: ="0701001" or '0701001.
_AS_TEXT = re.compile(r"""="(.*)"|'(\d+)""")
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:([, ])\d{3})(?:\1\d{3})*(?:\.0+)?")
# Four digits or more, because 250.0 is a real ICD-9 code.
_CODE_WITH_DECIMALS = re.compile(r"(\d{4,})[.,]0+")
_EXPONENT = re.compile(r"(\d)(?:[.,](\d+))?E\+(\d{1,3})", re.IGNORECASE)
_OFFSET = re.compile(r"(-?[0-9]{1,12})(?:\.0+|,00?)?")
_ICD10_CATEGORY = re.compile(r"^[A-Z]\d\d(?=\d|-\d$)")


def quoted(value: str) -> str:
    """A value made short and printable enough for a message."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in value[:QUOTE_LENGTH])
    return shown + "…" if len(value) > QUOTE_LENGTH else shown


def is_storable(value: str) -> bool:
    """Whether databases and browsers can hold the text: no NUL, and no half of a surrogate pair."""
    try:
        value.encode("utf-16")
    except UnicodeEncodeError:
        return False
    return "\0" not in value


def checked(value: str, field: str, limit: int = limits.ID_LENGTH, *, required: bool = False) -> str:
    if not value:
        if required:
            raise InputError("“{field}” is empty or missing.", field=field)
        return value
    if len(value) > limit:
        raise InputError("“{field}” is longer than {limit} characters.", field=field, limit=limit)
    if not is_storable(value):
        raise InputError("“{field}” holds a NUL character or a lone surrogate. Remove it.", field=field)
    return value


def offset(value: str, field: str) -> int:
    match = _OFFSET.fullmatch(_plain_number(checked(value.strip(), field, required=True)))
    if match is None:
        raise InputError("“{field}” must be a whole number, not “{value}”.", field=field, value=quoted(value))
    return int(match[1])


def code(value: str, field: str) -> str:
    """A code as written, without what a spreadsheet adds when it takes the code for a number."""
    value = checked(value.strip(), field, required=True)
    if value.isascii() and value.isalnum():
        return value
    number = _plain_number(value)
    if _EXPONENT.fullmatch(number):
        raise InputError(
            "A spreadsheet has rounded the code {code}. Format the column as text and enter it again.",
            code=value,
        )
    if match := _CODE_WITH_DECIMALS.fullmatch(number):
        return match[1]
    return number if number.isdecimal() else value


def _plain_number(value: str) -> str:
    value = unicodedata.normalize("NFKC", value)
    if match := _AS_TEXT.fullmatch(value):
        value = match[1] or match[2] or ""
    if match := _GROUPED_DIGITS.fullmatch(value):
        value = value.replace(match[1], "")
    # Exponent notation is safe only where it still shows every digit.
    if (match := _EXPONENT.fullmatch(value)) and len(match[2] or "") == int(match[3]):
        value = match[1] + (match[2] or "")
    return value


def items(cell: str) -> list[str]:
    """The distinct items of a list joined by `|`, in their order."""
    return (
        list(dict.fromkeys(filter(None, map(str.strip, cell.replace("｜", "|").split("|"))))) if cell else []
    )


def answer(codes: Iterable[str], field: str) -> Answer:
    written = {code(item, field) for item in codes}
    if not any(unicodedata.normalize("NFKC", item).upper() == "NIL" for item in written):
        return tuple(sorted(written))
    if len(written) > 1:
        raise InputError("“{field}” holds both NIL and a code. Keep one of them.", field=field)
    return NIL


def answer_in_cell(cell: str, field: str) -> Answer | None:
    codes = items(cell)
    return answer(codes, field) if codes else None


def dotted_icd10(value: str) -> str:
    """C349 becomes C34.9; categories, ranges and dotted codes stay as they are."""
    value = unicodedata.normalize("NFKC", value)
    return f"{value[:3]}.{value[3:]}" if _ICD10_CATEGORY.match(value) else value
