"""How much a file may hold. Every limit is far above real use; docs/formats.md lists them."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 200 * MEGABYTE
UNPACKED_BYTES = 200 * MEGABYTE
ARCHIVE_MEMBERS = 250_000

# Empty cells count too, from A1 to the last cell of each sheet.
WORKBOOK_CELLS = 20_000_000
WORKBOOK_MEMORY = 1536 * MEGABYTE
WORKBOOK_SECONDS = 120

# Lengths, in code points.
DOCUMENT_LENGTH = 1_000_000
MENTION_LENGTH = 2_000
# Ids, codes, sources, groups, annotators, rounds, and a mention's status and certainty.
ID_LENGTH = 200
# Concept names, synonyms, readings, titles and reasons for NIL.
NAME_LENGTH = 2_000

MENTIONS_PER_DOCUMENT = 20_000
XML_DEPTH = 100
JSON_DEPTH = 100
# A table's header, or the master's first row, lies within this many characters of the top.
TABLE_HEAD_LENGTH = 65_536
# In a sheet, within this many rows.
SHEET_HEAD_ROWS = 200
