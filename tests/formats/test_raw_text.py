import csv
import io
import random

import pytest

from normalizers.errors import InputError
from normalizers.formats.raw_files import read_upload
from normalizers.formats.raw_layout import Choices
from tests.formats.test_workbooks import workbook, zipped

FIRST, SECOND = "右肺に腫瘤を認める。\r\n肺癌の疑い。", "肝障害, 黄疸を認めない。経過は良好。"
ROWS = [["r1", "RR", "p1", FIRST], ["r2", "RR", "p1", SECOND]]
EXPECTED = [tuple(row) for row in ROWS]


def table(rows, separator=",", encoding="utf-8"):
    output = io.StringIO(newline="")
    csv.writer(output, delimiter=separator).writerows(rows)
    return output.getvalue().encode(encoding)


def read(data, name="a.csv", **choices):
    return [d for _, content in read_upload([(data, name)], Choices(**choices)) for d in content.documents]


def summary(documents):
    return [(d.id, d.source, d.group, d.text) for d in documents]


@pytest.mark.parametrize(
    "header", [["ID", "Source", "Patient ID", "TEXT"], ["文書ＩＤ", "種別", "患者番号", "本文"]]
)
@pytest.mark.parametrize("titles", [[], [["所見"], ["2024年6月, 放射線科"], []]])
@pytest.mark.parametrize(
    ("separator", "encoding", "name"),
    [(",", "cp932", "a.csv"), (";", "utf-8-sig", "a.csv"), ("\t", "utf-16", "a.txt")],
)
def test_tables_as_users_save_them_give_the_same_documents(header, titles, separator, encoding, name):
    assert summary(read(table([*titles, header, *ROWS], separator, encoding), name)) == EXPECTED


def test_the_sheet_with_the_reports_is_found_and_two_need_a_choice():
    rows = [["一覧"], ["id", "種別", "患者ID", "所見"], *ROWS]
    assert summary(read(workbook(表紙=[["説明"]], 六月=rows), "a.xlsx")) == EXPECTED
    both = workbook(五月=rows[:3], 六月=rows)
    with pytest.raises(InputError, match="--sheet"):
        read(both, "a.xlsx")
    assert summary(read(both, "a.xlsx", sheet="五月")) == EXPECTED[:1]


def test_a_table_with_no_header_keeps_its_first_row():
    assert [(d.id, d.text) for d in read(table([["r1", FIRST], ["r2", SECOND]]))] == [
        ("r1", FIRST),
        ("r2", SECOND),
    ]
    with pytest.raises(InputError, match="--group-column"):
        read(table(ROWS))
    assert summary(read(table(ROWS), source_column="2", group_column="3")) == EXPECTED


def test_two_columns_of_text_need_a_choice_and_can_be_joined():
    data = table([["findings", "impression"], [FIRST, SECOND]])
    with pytest.raises(InputError, match="--text-column"):
        read(data)
    assert read(data, text_column=["Findings", "2"])[0].text == f"{FIRST}\n\n{SECOND}"
    with pytest.raises(InputError, match="no column “x”"):
        read(data, text_column=["x"])


def test_a_short_diagnosis_is_not_taken_for_the_report_beside_it():
    with pytest.raises(InputError, match="--text-column"):
        read(table([["病名", "自由記載欄"], ["肺癌", FIRST], ["黄疸", SECOND]]))


def test_made_up_ids_follow_the_content_and_not_the_way_it_was_saved():
    rows = [["text"], [SECOND], [SECOND]]
    ids = [d.id for d in read(table(rows))]
    assert len(set(ids)) == 2
    assert [d.id for d in read(table(rows, "\t", "cp932"), "b.tsv")] == ids
    assert [d.id for d in read(workbook(a=rows), "c.xlsx")] == ids
    assert set(ids).isdisjoint(d.id for d in read(table([*rows, [FIRST]])))


def test_a_plain_list_becomes_terms_once_that_is_clear():
    data = b"Diabetes, type 2\nAsthma\n\nGout\n"
    with pytest.raises(InputError, match="--unit"):
        read(data, "a.txt")
    for documents in (read(data, "a.txt", unit="term"), read(b"Term\n" + data, "a.csv")):
        assert [d.mentions[0].text for d in documents] == ["Diabetes, type 2", "Asthma", "Gout"]
    assert read(data, "a.txt", unit="file")[0].text == data.decode()


def test_text_files_in_a_zip_are_kept_as_they_came():
    texts = {"1": "<主訴>\r\n咳嗽\r\n", "sub/1": "[所見]\n𠮷田氏は肺癌"}
    data = zipped({**{f"報告/{name}.txt": text for name, text in texts.items()}, "報告/blank.txt": ""})
    assert {d.id: d.text for d in read(data, "a.zip")} == texts


def test_any_text_survives_a_table():
    pick = random.Random(5)
    texts = ["癌" + "".join(pick.choices('a𠮷,;\t"\r\n =。', k=30)) for _ in range(100)]
    for separator in ",\t;":
        data = table([["id", "text"], *enumerate(texts)], separator)
        assert [d.text for d in read(data)] == texts


def test_a_table_without_its_text_column_is_refused():
    with pytest.raises(InputError, match="--text-column"):
        read(table([["id", "source", "patient_id"], *(row[:3] for row in ROWS)]))


def test_brat_pairs_and_raw_reports_may_share_a_zip():
    data = zipped({"a.txt": "右肺癌", "a.ann": "T1\tDisease 1 3\t肺癌\n", "b.txt": "黄疸。"})
    assert {d.id: len(d.mentions) for d in read(data, "x.zip")} == {"a": 1, "b": 0}
