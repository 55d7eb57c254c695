import io
import zipfile

import pytest

from normalizers.errors import InputError
from normalizers.formats import limits, read_vocabulary
from normalizers.vocabulary import Concept
from tests.shared_data import shared_file


def master_row(
    code, name, exchange, *, adoption="1", short="", reading="", icd=("", ""), change="0", successor=""
):
    row = [""] * 46
    row[:4] = change, "B", code, successor or code
    row[5], row[7], row[9], row[11], row[12] = name, short or name, reading, adoption, exchange
    row[15:17] = icd
    return row


ROWS = [
    master_row("0000999", "＊＊　未コード化傷病名　＊＊", "0000", adoption=""),
    master_row("9000002", "肺がん", "AAA1", adoption="3", reading="ハイノガン", icd=("C349", "")),
    master_row("9000001", "肺癌", "AAA1", reading="ハイガン", icd=("C349", "")),
    master_row("0700001", "Ⅲ型架空肝炎", "BBB1", adoption="2", short="架空肝炎", icd=("B15", "K770")),
    master_row("9000003", "旧肺癌", "CCC1", change="9", successor="9000001"),
    master_row("9000004", "旧肝炎", "DDD1", change="1"),
]
MASTER = "".join(",".join(f'"{cell}"' for cell in row) + "\r\n" for row in ROWS).encode("cp932")


def zipped(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return output.getvalue()


def resaved(separator, encoding):
    rows = ([cell.lstrip("0") or "0" if cell.isdecimal() else cell for cell in row] for row in ROWS)
    return ("傷病名マスター\n" + "\n".join(separator.join(row) for row in rows)).encode(encoding)


@pytest.mark.parametrize(
    "data",
    [
        MASTER,
        MASTER + b"\x1a",
        zipped({"b_20240601.txt": MASTER}),
        zipped({"m/b_20240601.txt": MASTER, "m/readme.txt": "x", "__MACOSX/m/._b_20240601.txt": "x"}),
        MASTER.replace(b'"3","AAA1"', b'"3.0","aaa1"').replace(b'"9","B"', b'"9.0","B"'),
        resaved(",", "cp932"),
        resaved("\t", "utf-16"),
    ],
    ids=["txt", "ctrl-z", "zip", "rezipped", "decimals", "excel-csv", "excel-unicode"],
)
def test_the_master_reads_the_same_however_it_was_saved(data):
    result = read_vocabulary(data, "master")
    assert list(result.vocabulary) == [
        Concept("9000001", "肺癌", ("肺がん",), ("9000002",), (), ("ハイガン", "ハイノガン"), ("C34.9",)),
        Concept("0700001", "Ⅲ型架空肝炎", ("架空肝炎",), icd10=("B15", "K77.0")),
    ]
    assert result.names == 3
    assert result.vocabulary.successors == {"9000003": "9000001"}
    assert [note.render() for note in result.notes] == ["master: Retired names left out: 2."]


def test_a_table_reads_with_japanese_headings_and_lists():
    text = "病名,コード,同義語,代替コード,親コード,読み,ＩＣＤ－１０,備考\n"
    text += "癌,C1\n肺癌,C2,肺がん | 肺癌||肺Ca,X2,C1,ハイガン,C349,x\n"
    result = read_vocabulary(text.encode("cp932"), "v.csv")
    assert list(result.vocabulary) == [
        Concept("C1", "癌"),
        Concept("C2", "肺癌", ("肺がん", "肺Ca"), ("X2",), ("C1",), ("ハイガン",), ("C34.9",)),
    ]
    assert (result.names, result.notes) == (4, [])


def test_a_western_table_keeps_its_accents():
    data = "code,name\nD1,Sjögren’s syndrome\nD2,Ménière disease\n".encode("cp1252")
    assert [item.name for item in read_vocabulary(data, "v").vocabulary] == [
        "Sjögren’s syndrome",
        "Ménière disease",
    ]


def test_codes_with_a_real_decimal_point_stay_apart():
    result = read_vocabulary(b"code,name\n250,a\n250.0,b\n250.00,c\n1890010.0,d\n", "v.csv")
    assert [concept.code for concept in result.vocabulary] == ["250", "250.0", "250.00", "1890010"]


def test_repeated_rows_and_unknown_parents_are_noted():
    result = read_vocabulary(b"code,name,parents\n1,a,9\n1,a,9\n", "v.csv")
    assert [note.render() for note in result.notes] == [
        "v.csv, line 3: Repeated rows kept once: 1.",
        "v.csv: Parents that are not in the file: 1, such as 9.",
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"code,name\n", "no concepts"),
        (b"a,b\n1,2\n", "neither"),
        (b"code,name\n1,a\n1,b\n", "line 3: The code 1 has two different rows"),
        (b"code,name\n1,\n", "line 2: “name” is empty"),
        (b"code,name\nNIL,a\n", "cannot be a code"),
        (b"code,name\n" + b"1" * 201 + b",a\n", "longer than 200"),
        (MASTER[:-40], "line 6"),
        (zipped({"b_1.txt": MASTER})[:-30], "damaged"),
        (zipped({"a.csv": "x", "b.csv": "y"}), "2 files"),
        (zipped({"[Content_Types].xml": "x"}), "Excel"),
        (b"\x89PNG\r\n\x1a\n" + bytes(200), "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError, match=f"^upload.*{message}"):
        read_vocabulary(data, "upload")


@pytest.mark.parametrize(
    ("limit", "message"), [("FILE_BYTES", "larger than"), ("UNPACKED_BYTES", "unpacks to")]
)
def test_a_file_past_a_size_limit_is_refused(monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(InputError, match=message):
        read_vocabulary(zipped({"b_1.txt": MASTER}), "b.zip")


def test_the_real_master_has_its_published_counts():
    result = read_vocabulary(shared_file("ja/b_20240601.zip").read_bytes(), "b.zip")
    assert (len(result.vocabulary), result.names) == (26_986, 27_436)
    assert result.vocabulary.resolve(["8837779"]) == ("8849177",)


def test_medic_reads_whole():
    assert len(read_vocabulary(shared_file("en/medic.tsv").read_bytes(), "medic.tsv").vocabulary) == 11_915
