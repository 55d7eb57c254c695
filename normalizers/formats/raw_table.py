"""Raw reports, or terms with no context, one a row."""

from collections.abc import Iterator

from normalizers.documents import Document
from normalizers.errors import InputError, Note
from normalizers.formats import limits, values
from normalizers.formats.raw_layout import Layout
from normalizers.formats.source import located
from normalizers.formats.table import body_rows, fingerprint

BETWEEN_COLUMNS = "\n\n"


def read(text: str, layout: Layout) -> Iterator[Document | Note]:
    if layout.doubts:
        raise InputError(layout.doubts[0])
    rows = list(body_rows(text, layout.start, has_header=layout.has_header))
    prefix = "" if "id" in layout.details else fingerprint(cells for _, cells in rows)
    empty = []
    for number, (line, cells) in enumerate(rows, 1):
        content = BETWEEN_COLUMNS.join(cells[position] for position in layout.text if cells[position].strip())
        if not content:
            empty.append(line)
            continue
        details = {detail: cells[position].strip() for detail, position in layout.details.items()}
        name = details.pop("id", f"{prefix}-{number}")
        if layout.terms:
            with located(line=line):
                term = values.checked(content.strip(), "mention", limits.MENTION_LENGTH)
            document = Document.of_term(name, term)
        else:
            document = Document(name, content)
        for detail, value in details.items():
            setattr(document, detail, value)
        document.line = line
        yield document
    if layout.title_rows:
        yield Note("Rows above the table, left out as titles: {count}.", {"count": layout.title_rows})
    if empty:
        yield Note("Rows with no text, left out: {count}.", {"count": len(empty)}, line=empty[0])
