import pytest

from normalizers.documents import LabelRow
from normalizers.errors import InputError
from normalizers.formats import read_labels
from tests.shared_data import shared_file

HEADER = "document,start,end,annotator,concepts"
CLEAN = f"{HEADER}\nr1,3,5,髙橋Ⅲ①㎝,2391024|1890010\nr1,3,5,佐藤,NIL\nr2,0,2,佐藤,1890010\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("cp932"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
        CLEAN.replace("\n", "\r").encode(),
        ("ラベル一覧,,\n\n" + CLEAN.replace("\n", "\n,,,,\n")).encode(),
        CLEAN.replace(HEADER, "Document, START ,Ｅｎｄ,Annotator,Concepts,memo").encode(),
        CLEAN.replace(HEADER, "文書ID,開始,終了,作業者,コード").encode("cp932"),
        CLEAN.replace(",1890010", ",1890010.0").replace(",3,", ",3.0,").replace("NIL", "nil").encode(),
        CLEAN.replace(",1890010", ',"1,890,010"').replace("2391024|", "２３９１０２４｜").encode(),
        CLEAN.replace(",1890010", ",1.890010E+06").encode(),
        (CLEAN + CLEAN).encode(),
    ],
    ids=range(13),
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert read_labels(data, "l.csv") == [
        LabelRow("r1", 3, 5, "髙橋Ⅲ①㎝", ("1890010", "2391024")),
        LabelRow("r1", 3, 5, "佐藤", ()),
        LabelRow("r2", 0, 2, "佐藤", ("1890010",)),
    ]


@pytest.mark.parametrize("names", [("田中", "佐藤"), ("鈴木", "山田"), ("髙橋", "林"), ("A", "森")])
def test_a_few_japanese_names_among_many_digits_survive_cp932(names):
    rows = (f"r{number},0,2,{name},1890010" for number in range(100) for name in names)
    labels = read_labels("\n".join([HEADER, *rows]).encode("cp932"), "l.csv")
    assert {label.annotator for label in labels} == set(names)


def test_nil_skipped_and_untouched_are_told_apart():
    text = (
        f"{HEADER},round,state,nil_reason,text\n"
        "r,0,1,a,NIL,1,answered,other,咳\nr,0,1,a,,2,Skipped\nr,0,1,b,,2,untouched\n"
    )
    assert read_labels(text.encode(), "l.csv") == [
        LabelRow("r", 0, 1, "a", (), "other", round="1", text="咳"),
        LabelRow("r", 0, 1, "a", None, skipped=True, round="2"),
        LabelRow("r", 0, 1, "b", None, round="2"),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("r,0,1,a,2", "different row .* on line 3"),
        ("r,x,1,b,2", "“start” must be a whole number"),
        ("r,1,1,b,2", "empty"),
        ("r,0,1,,2", "“annotator” is empty"),
        ("r,0,1,b,NIL|2", "both NIL and a code"),
        ("r,0,1,b,1.89E+06", "rounded"),
        ("r,0,1,b,2,skipped", "does not fit"),
        ("r,0,1,b,,answered", "does not fit"),
        ("r,0,1,b,,later", "must be answered"),
        ("r,0,1,b,2,,,extra", "8 cells"),
        ('r,0,1,b,"2\nr,0,1,c,2', "quotation mark"),
    ],
)
def test_a_bad_row_is_refused_with_its_real_line(row, message):
    text = f'Title\n{HEADER},state,memo\nr,0,1,a,1,,"two\nlines"\n\n{row}\n'
    with pytest.raises(InputError, match=f"^l.csv, line 6: .*{message}"):
        read_labels(text.encode(), "l.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("document,start,end,concepts\n", "lacks these columns: annotator"),
        ("r,0,1,a,1\n", "No header row"),
        (f"{HEADER},Start\n", "Two columns are named “start”"),
        (HEADER, "no labels"),
    ],
)
def test_a_bad_header_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        read_labels(text.encode(), "l.csv")


def test_the_context_labels_read_whole():
    assert len(read_labels(shared_file("ja/context.labels.csv").read_bytes(), "l.csv")) == 2 * 506
