import datetime
import io
import zipfile

import pytest
import xlsxwriter

from normalizers.errors import InputError
from normalizers.formats import limits, read_labels, read_vocabulary
from normalizers.formats.source import archive_members, file_text


def workbook(**sheets):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "default_date_format": "yyyy/m/d"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return output.getvalue()


def zipped(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def test_cells_read_as_excel_shows_them():
    row = [8837779, 0.1 + 0.2, True, datetime.datetime(2024, 6, 1), "0701001", "咳\r\n痰", "_x000D_"]
    assert file_text(workbook(a=[row])).sheets == {
        "a": [["8837779", "0.3", "TRUE", "2024-06-01", "0701001", "咳\r\n痰", "_x000D_"]]
    }


def test_a_table_is_found_on_the_sheet_that_has_its_header():
    data = workbook(表紙=[["説明"]], 病名=[["一覧"], [], ["", "code", "name"], ["", 1629003, "肺癌"]])
    assert read_vocabulary(data, "v.xlsx").vocabulary.resolve(["1629003"]) == ("1629003",)


def test_a_fault_names_its_row_in_the_sheet():
    header = ["document", "start", "end", "annotator", "concepts", "note"]
    data = workbook(a=[header, ["d", 0, 2, "x", "NIL", "a\nb\nc"], ["d", "?", 2, "y", "NIL"]])
    with pytest.raises(InputError, match="line 3"):
        read_labels(data, "l.xlsx")


def test_a_second_sheet_with_the_header_is_not_dropped_in_silence():
    table = [["code", "name"], ["1", "肺癌"]]
    with pytest.raises(InputError, match="“a” and “b”"):
        read_vocabulary(workbook(a=table, b=table), "v.xlsx")


def test_a_small_workbook_with_a_far_cell_is_refused():
    with pytest.raises(InputError, match="far outside"):
        file_text(workbook(a={0: ["x"], 1_048_575: [*[""] * 16_383, "y"]}))


def test_an_office_file_that_is_no_workbook_is_named_as_such():
    with pytest.raises(InputError, match="not an Excel workbook"):
        file_text(zipped({"[Content_Types].xml": "<a/>"}))


def test_an_archive_gives_its_files_without_what_systems_add():
    data = zipped({"a/": "", "a/1.txt": "x", "../2.txt": "y", "__MACOSX/a/._1.txt": "", "a/.DS_Store": ""})
    assert archive_members(data) == {"a/1.txt": b"x", "../2.txt": b"y"}
    assert archive_members(b"text") is None
    assert archive_members(workbook(a=[["x"]])) is None


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_japanese_member_names_are_decoded(encoding):
    written = "表1.txt".encode(encoding)
    data = zipped({"n" * len(written): "x"}).replace(b"n" * len(written), written)
    assert archive_members(data) == {"表1.txt": b"x"}


@pytest.mark.parametrize(
    ("limit", "message"), [("ARCHIVE_MEMBERS", "2 files"), ("UNPACKED_BYTES", "unpacks")]
)
def test_an_archive_past_a_limit_is_refused(monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=message):
        archive_members(zipped(dict.fromkeys("abc", "x")))
