"""Prints a workbook's visible sheets as JSON. `workbook` runs this file as a process of its own.

It imports nothing of Goi, so that it starts at once.
"""

import datetime
import io
import json
import re
import sys
from contextlib import suppress

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

DAMAGED, TOO_LARGE = 3, 4


def shown(cell: object) -> str:
    """A value as Excel shows it by default: 15 digits at most, no “.0”, and no time on a plain date."""
    match cell:
        case str():
            return cell
        case bool():
            return str(cell).upper()
        case float():
            return f"{cell:.15G}"
        case datetime.datetime() if cell.time() == datetime.time():
            return str(cell.date())
    return str(cell)


def main(memory_limit: int, cell_limit: int, length_limit: int) -> int:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (memory_limit, memory_limit))
    sheets = {}
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(about.name)
            cell_limit -= (sheet.total_height + 1) * (sheet.total_width + 1)
            if cell_limit < 0:
                return TOO_LARGE
            rows = [list(map(shown, row)) for row in sheet.to_python(skip_empty_area=False)]
            length_limit -= sum(len(cell) for row in rows for cell in row)
            if length_limit < 0:
                return TOO_LARGE
            sheets[about.name] = rows
    except MemoryError:
        return TOO_LARGE
    except BaseException as error:
        # A panic in the library is no `Exception`, and its own size check has no class of its own.
        return TOO_LARGE if re.search("alloc|limit|too large|exceed", str(error)) else DAMAGED
    sys.stdout.buffer.write(json.dumps(sheets, ensure_ascii=False).encode())
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
