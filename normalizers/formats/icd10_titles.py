"""A table that names ICD-10's blocks, categories and subcategories."""

import re
import unicodedata

from normalizers.errors import InputError
from normalizers.formats import limits, values
from normalizers.formats.source import file_text, located
from normalizers.formats.table import Columns

COLUMNS = Columns(
    {
        "code": ("icd10", "icd10_code", "ICD10コード", "ICDコード", "コード", "分類コード"),
        "name": ("title", "description", "名称", "分類名", "コード名", "項目名", "タイトル"),
    },
    required=("code", "name"),
)
MAX_TITLES = 200_000

_CATEGORY = "[A-Z][0-9]{2}"
_BLOCK = re.compile(rf"\(?({_CATEGORY})[-‐–—−ー~〜]({_CATEGORY})\)?")
# Printed lists add a dagger or an asterisk, and write a category that has subcategories as C34.-.
_CODE = re.compile(rf"({_CATEGORY})\.?(?:-|(-?[0-9A-Z]{{1,4}}))?[†*]?")


def read_icd10_titles(data: bytes, name: str) -> dict[str, str]:
    """Titles by code: `C30-C39`, `C34` or `C34.9`."""
    titles: dict[str, str] = {}
    # A list may have T79 and, as a shorter heading for its subcategories, T79- too.
    headings: dict[str, str] = {}
    with located(file=name):
        for line, row in COLUMNS.read(file_text(data)):
            with located(line=line):
                code = _code(values.checked(row["code"], "code", required=True))
                title = values.checked(row["name"], "name", limits.NAME_LENGTH, required=True)
                kept = headings if row["code"].endswith(("-", "－")) else titles
                if kept.setdefault(code, title) != title:
                    raise InputError("The code {code} has two different rows.", code=code)
            if len(titles) > MAX_TITLES:
                raise InputError("The table has more than {limit:,} titles.", limit=MAX_TITLES)
        if not (titles or headings):
            raise InputError("The file holds no titles.")
    return headings | titles


def _code(written: str) -> str:
    code = "".join(unicodedata.normalize("NFKC", written).upper().split())
    if match := _BLOCK.fullmatch(code):
        return f"{match[1]}-{match[2]}"
    if match := _CODE.fullmatch(code):
        return f"{match[1]}.{match[2]}" if match[2] else match[1]
    raise InputError(
        "“{code}” is not an ICD-10 code such as C34.9, or a block such as C30-C39.",
        code=values.quoted(written),
    )
