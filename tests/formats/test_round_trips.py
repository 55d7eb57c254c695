import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from normalizers.documents import Document, Mention
from normalizers.formats import (
    MENTION_COLUMNS,
    document_record,
    mention_rows,
    read_documents,
    write_jsonl,
    write_table,
)
from normalizers.formats.source import file_text
from normalizers.formats.table import Columns

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
awkward = st.text("a1'\"=+-@＝,;|\\ \t\r\n\u2028\u3000\ufeff\x0c\x1a肺ﾊﾟ𠮷\U000e0100", max_size=12)
labels = awkward.map(str.strip)
answers = st.sets(st.sampled_from(["0701001", "1890010", "MESH:D1", "-1", "250.0"]), max_size=3).map(
    lambda codes: tuple(sorted(codes))
)


@st.composite
def documents(draw):
    drawn = []
    for document_id in draw(st.lists(labels.filter(bool), min_size=1, max_size=3, unique=True)):
        text = draw(awkward)
        spans = [(start, end) for end in range(len(text) + 1) for start in range(end)]
        mentions = [
            Mention(
                start,
                end,
                text[start:end],
                draw(st.none() | answers),
                tuple(draw(st.lists(answers, max_size=2))),
                *draw(st.tuples(labels, labels, labels)),
            )
            for start, end in sorted(draw(st.sets(st.sampled_from(spans), max_size=3)) if spans else ())
        ]
        drawn.append(Document(document_id, text, draw(labels), draw(labels), draw(awkward), mentions))
    return drawn


def as_jsonl(items):
    return write_jsonl(document_record(document) | {"provenance": {"by": "test"}} for document in items)


def as_csv(items):
    rows = ([*row, "extra"] for document in items for row in mention_rows(document))
    return write_table([*MENTION_COLUMNS, "names"], rows)


both_formats = pytest.mark.parametrize("write", [as_jsonl, as_csv])


def plain_rows(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@both_formats
@seeded
@given(documents())
def test_written_documents_read_back_unchanged(write, items):
    assert read_documents(write(items), "export").documents == items


@seeded
@given(st.lists(awkward, min_size=1, max_size=5))
def test_cells_read_back_unchanged_and_none_is_a_formula(cells):
    data = write_table(["row", "cell"], enumerate(cells))
    columns = Columns({"row": (), "cell": ()}, required=("row", "cell"), verbatim=("cell",))
    assert [row["cell"] for _, row in columns.read(file_text(data))] == cells
    assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for _, cell in plain_rows(data))


@both_formats
@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("主訴:\r\n咳嗽\r\n肺癌の疑い", 9),
        ("𠮷田氏は肺癌", 4),
        ("葛\U000e0100飾区で肺癌", 5),
        ("ﾊﾟｰｷﾝｿﾝ病と肺癌", 9),
    ],
)
def test_offsets_count_code_points_of_the_text_as_it_came(write, text, start):
    data = write([Document("a", text, mentions=[Mention(start, start + 2, "")])])
    [document] = read_documents(data, "export").documents
    assert (document.text, document.mentions) == (text, [Mention(start, start + 2, "肺癌")])


@pytest.mark.parametrize("encoding", ["cp932", "utf-8-sig", "utf-16"])
@both_formats
def test_other_encodings_read_as_utf8_does(write, encoding):
    items = [Document("a", "髙橋氏はⅢ期肺癌①、径3㎝", mentions=[Mention(6, 8, "肺癌")])]
    assert read_documents(write(items).decode("utf-8-sig").encode(encoding), "export").documents == items


def test_a_table_opens_in_excel_and_only_formulas_are_escaped():
    data = write_table(["a"], [["肺癌"], ["=1+1"], ["'=1"], ["'tis"], [-0.5], [None]])
    assert data.startswith(b"\xef\xbb\xbf")
    assert plain_rows(data) == [["a"], ["肺癌"], ["'=1+1"], ["''=1"], ["'tis"], ["-0.5"], [""]]


def test_nil_and_no_answer_are_written_differently():
    document = Document("a", "xy", mentions=[Mention(0, 1, "x", ()), Mention(1, 2, "y", status="disputed")])
    assert document_record(document) == {
        "id": "a",
        "text": "xy",
        "mentions": [
            {"start": 0, "end": 1, "text": "x", "concepts": []},
            {"start": 1, "end": 2, "text": "y", "status": "disputed"},
        ],
    }
    assert list(mention_rows(document)) == [
        ["a", "", "", "", 0, 1, "x", "", "NIL", "", "", "", "xy"],
        ["a", "", "", "", 1, 2, "y", "", "", "", "disputed", "", ""],
    ]
