import csv
import io
import json
import random

import pytest
from django.core.management import CommandError, call_command

from annotation.accounts.models import AuditEvent
from annotation.adjudication.evidence import load_evidence
from annotation.adjudication.rulings import basis_of, make_ruling
from annotation.common.errors import Refusal
from annotation.corpus.documents import add_documents
from annotation.corpus.projects import create_project
from annotation.exports.exporting import export_project
from annotation.exports.formats import FORMATS
from annotation.exports.subsets import Subset
from annotation.guidelines.rules import RuleDraft, save_rule
from annotation.labelling.importing import add_labels
from annotation.labelling.rounds import assign
from normalizers.documents import LabelRow
from normalizers.formats import read_documents, read_labels
from tests.cast import document

PAGE = "/p/study/export/"
API = "/api/projects/study/export/"


@pytest.fixture
def study(cast):
    """One mention ruled, two agreed (one on NIL), one disputed, one skipped and untouched, one unassigned."""
    add_documents(project=cast.project, documents=[document("d3", "[発熱]あり")])
    round = cast.open_round()
    add_documents(project=cast.project, documents=[document("d4", "[頭痛]"), document("d5", "異常なし")])
    cast.label(round, cast.alice, "肺癌", "C2", active_ms=300)
    cast.label(
        round, cast.alice, "肺癌", "C1", active_ms=70, candidates=["C2", "C1"], picked_by="suggestion", rank=2
    )
    cast.label(round, cast.bob, "肺癌", "C1-OLD")
    for text, answers in {"腫瘤": ("T1", "T2"), "咳嗽": ("NIL", "NIL"), "胃癌": ("C4", "T3")}.items():
        for user, answer in zip((cast.alice, cast.bob), answers, strict=True):
            cast.label(round, user, text, answer)
    cast.label(round, cast.alice, "肝障害，黄疸", None, flagged=True, comment="=要確認")
    cast.label(round, cast.alice, "発熱", "L1|L2")
    for user in (cast.alice, cast.bob):
        cast.submit(round, user, "d1", "d2")
    save_rule(project=cast.project, actor=None, draft=RuleDraft("部位"))
    pk = cast.mention("腫瘤").pk
    basis = basis_of(pk, load_evidence(cast.project, [pk])[pk])
    judy = cast.member(cast.judy)
    make_ruling(
        member=judy, mention_id=pk, basis=basis, answers=[["T2"], ["R1"]], rule_number=1, reason="右肺"
    )
    cast.round = round
    return cast


def export(project, subset, format):
    return export_project(project=project, actor=None, subset=Subset(subset), format_name=format)


def records(made):
    return [json.loads(line) for line in made.content.decode().splitlines()]


def mentions(made):
    return {mention["text"]: mention for record in records(made) for mention in record["mentions"]}


def table(made):
    return list(csv.DictReader(io.StringIO(made.content.decode("utf-8-sig"), newline="")))


def test_gold_holds_agreed_and_ruled_mentions_with_their_provenance(study):
    made = export(study.project, "gold", "jsonl")
    (record,) = records(made)
    assert (
        record["provenance"].items()
        >= {
            "project": "study",
            "vocabulary": "master",
            "edition_checksum": study.project.edition.checksum,
            "guideline_version": 1,
        }.items()
    )
    ruled, agreed, nil = record["mentions"]
    assert agreed == {
        **{"start": 10, "end": 12, "text": "肺癌", "status": "agreed"},
        **{"concepts": ["C1"], "concept_names": ["肺癌"]},
        "answered_by": [{"round": 1, "annotator": "alice"}, {"round": 1, "annotator": "bob"}],
    }
    assert (nil["concepts"], nil["nil_reason"]) == ([], "no_concept")
    assert (ruled["status"], ruled["concepts"], ruled["alternatives"]) == ("ruled", ["T2"], [["R1"]])
    assert ruled["ruling"].items() >= {"author": "judy", "rule": 1, "reason": "右肺"}.items()
    assert made.left_out == {"disputed": 1, "incomplete": 3}


def test_the_agreed_set_leaves_rulings_out(study):
    made = export(study.project, "agreed", "jsonl")
    assert list(mentions(made)) == ["肺癌", "咳嗽"]
    assert made.left_out == {"ruled": 1, "disputed": 1, "incomplete": 3}


def test_the_gold_table_reads_back_as_the_json_lines_do(study):
    as_table, as_lines = (export(study.project, "gold", format) for format in ("csv", "jsonl"))
    assert read_documents(as_table.content, "t").documents == read_documents(as_lines.content, "l").documents
    expected = {"concept_names": "肺腫瘍", "answered_by": "alice (1)|bob (1)", "ruling_author": "judy"}
    assert table(as_table)[0].items() >= {**expected, "ruling_rule": "1", "vocabulary": "master"}.items()


def test_nil_skipped_untouched_and_disputed_are_told_apart(study):
    made = export(study.project, "all", "jsonl")
    found = mentions(made)
    assert [record["id"] for record in records(made)] == ["d1", "d2", "d3", "d4", "d5"]
    assert (found["咳嗽"]["concepts"], found["咳嗽"]["labels"][0]["concepts"]) == ([], [])
    assert found["胃癌"]["status"] == "disputed" and "concepts" not in found["胃癌"]
    skipped, untouched = found["肝障害，黄疸"]["labels"]
    assert (skipped["state"], skipped["concepts"], skipped["flagged"]) == ("skipped", None, True)
    assert (untouched["state"], untouched["concepts"], untouched["time"]) == ("untouched", None, None)
    assert skipped.keys() == untouched.keys()
    assert [skipped["locked"], found["発熱"]["labels"][0]["locked"]] == [True, False]
    assert (found["頭痛"]["labels"], made.left_out) == ([], {})


def test_all_labels_keep_how_and_when_each_was_made(study):
    label = mentions(export(study.project, "all", "jsonl"))["肺癌"]["labels"][0]
    expected = {"concepts": ["C1"], "candidates": ["C2", "C1"], "picked_by": "suggestion", "rank": 2}
    assert label.items() >= expected.items()
    assert [(earlier["concepts"], earlier["active_ms"]) for earlier in label["earlier"]] == [(["C2"], 300)]
    stored = study.round.assignments.get(annotator=study.alice, mention__text="肺癌").labels.latest("id")
    assert label["time"] == f"{stored.created_at:%Y-%m-%dT%H:%M:%SZ}"


def test_the_table_of_all_labels_is_a_labels_table(study):
    made = export(study.project, "all", "csv")
    assert made.content.startswith("\ufeffdocument,start,end,annotator,concepts,".encode())
    rows = {(row.text, row.annotator): (row.concepts, row.skipped) for row in read_labels(made.content, "t")}
    assert len(rows) == 12
    assert rows["咳嗽", "bob"] == ((), False)
    assert rows["発熱", "alice"] == (("L1", "L2"), False)
    assert [rows["肝障害，黄疸", name] for name in ("alice", "bob")] == [(None, True), (None, False)]
    assert "'=要確認" in [row["comment"] for row in table(made)]
    assert made.left_out == {"incomplete": 1}


def agreed_project(cast, documents):
    project = create_project(slug="other", name="Other", edition=cast.project.edition, actor=None)
    add_documents(project=project, documents=documents)
    rows = [
        LabelRow(d.id, m.start, m.end, who, ("C1",)) for d in documents for m in d.mentions for who in "AB"
    ]
    add_labels(project=project, rows=rows, file="labels.csv", name="Imported", actor=None)
    return project


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "pubtator"])
def test_text_and_offsets_come_back_unchanged(cast, format):
    marked = [
        "主訴:\r\n咳嗽\r\n[肺癌]の疑い",
        "𠮷田氏は[肺癌]",
        "葛\U000e0100飾区で[肺癌]",
        "[ﾊﾟｰｷﾝｿﾝ病]と[肺癌]",
    ]
    generator = random.Random(0)
    pieces = ["[=1+1]", "['@a]", "[ -𠮷 ]", "\r", "\n", "\u2028", '"', ",", "\t", "'"]
    marked += ["".join(generator.choices(pieces, k=8)) + "[=肺]" for _ in range(40)]
    documents = [document(f"d{i}", text) for i, text in enumerate(marked)]
    made = export(agreed_project(cast, documents), "gold", format)
    again = read_documents(made.content, made.file_name).documents
    assert [d.mentions[-1].start for d in again[:4]] == [9, 4, 5, 9]
    assert [(d.text, [(m.start, m.end, m.text) for m in d.mentions]) for d in again] == [
        (d.text, [(m.start, m.end, m.text) for m in d.mentions]) for d in documents
    ]


@pytest.mark.parametrize("subset", ["gold", "all"])
def test_excel_reads_the_japanese_and_runs_no_formula(cast, subset):
    made = export(agreed_project(cast, [document("+1", "[=肺癌]")]), subset, "csv")
    assert made.content.startswith(b"\xef\xbb\xbf")
    assert table(made)[0]["text"] == "'=肺癌"
    assert not any(cell.startswith(("=", "+")) for row in table(made) for cell in row.values())


def test_imported_annotators_keep_the_names_of_their_table(cast):
    made = export(agreed_project(cast, [document("d", "[肺癌]")]), "all", "csv")
    assert [row["annotator"] for row in table(made)] == ["A", "B"]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("subset", Subset.values)
def test_page_api_and_command_give_the_same_bytes_and_say_what_is_left_out(
    study, capsysbinary, subset, format
):
    client, asked = study.client(study.ada), {"subset": subset, "format": format}
    accept = {"Accept": FORMATS[format].media_type}
    page, api = (
        client.post(PAGE, asked | {"accept_losses": "on"}),
        client.post(API, asked, "application/json", headers=accept),
    )
    call_command("export", project="study", **asked)
    out, err = capsysbinary.readouterr()
    assert page.content == api.content == out != b""
    assert page["Content-Disposition"] == f'attachment; filename="study-{subset}.{FORMATS[format].extension}"'
    assert f"Left out: {api['Goi-Left-Out']}." in err.decode()
    assert AuditEvent.objects.filter(action="export").count() == 3


def test_page_api_and_command_say_what_a_format_cannot_hold(study, capsysbinary):
    client, asked = study.client(study.ada), {"subset": "gold", "format": "brat"}
    loss = "Mentions written without their alternative answers: 1."
    page = client.post(PAGE, asked, headers={"Accept-Language": "en"})
    assert loss in page.text and "Content-Disposition" not in page
    assert not AuditEvent.objects.filter(action="export").exists()
    assert "alternatives=1" in client.post(API, asked, "application/json")["Goi-Format-Losses"]
    call_command("export", project="study", **asked)
    assert loss in capsysbinary.readouterr().err.decode()
    assert client.post(PAGE, asked | {"format": "bioc"})["Goi-Format-Losses"] == "none"
    assert +export(study.project, "all", "bioc").losses == {"labels": 10}


def test_all_labels_read_the_same_from_excel_as_from_csv(study):
    sheet, text = (read_labels(export(study.project, "all", f).content, "f") for f in ("xlsx", "csv"))
    assert sheet == text != []


def test_the_command_writes_a_file_in_the_format_of_its_name(study, tmp_path):
    call_command("export", project="study", output=tmp_path / "gold.CSV")
    assert (tmp_path / "gold.CSV").read_bytes() == export(study.project, "gold", "csv").content
    with pytest.raises(CommandError, match="Give --format"):
        call_command("export", project="study", output=tmp_path / "gold.xml")
    with pytest.raises(CommandError, match="no project named"):
        call_command("export", project="none")


def test_the_page_counts_what_each_set_leaves_out_and_writes_nothing(study):
    context = study.client(study.ada).get(PAGE).context
    assert [summary["mentions"] for summary in context["subsets"]] == [3, 2, 7]
    assert [count for _, count, included in context["subsets"][0]["rows"] if not included] == [1, 0, 3]
    assert context["unassigned"] == [("incomplete", 1)]
    assert not study.round.exposures.filter(user=study.ada).exists()


def statuses(cast, user, **asked):
    client, asked = cast.client(user), {"subset": "gold", "format": "csv", **asked}
    return [r.status_code for r in (client.get(PAGE), client.post(PAGE, asked), client.post(API, asked))]


def test_only_an_admin_with_no_open_work_may_export_or_see_the_counts(study):
    assert statuses(study, study.otto) == [404] * 3
    assert statuses(study, study.judy) == [403] * 3
    assert statuses(study, study.root, format="xml") == [200, 400, 400]
    assign(round=study.round, annotators=[study.ada], actor=None)
    assert statuses(study, study.ada) == [403] * 3
    assert not AuditEvent.objects.filter(action="export").exists()


def test_an_export_bars_its_reader_only_from_the_rounds_that_it_showed(study):
    later = study.open_round(mentions=study.project.mentions.filter(text="頭痛"), name="Later")
    assert statuses(study, study.ada) == [200] * 3
    with pytest.raises(Refusal, match="has seen"):
        assign(round=study.round, annotators=[study.ada], actor=None)
    assign(round=later, annotators=[study.ada], actor=None)


@pytest.mark.parametrize(("subset", "queries"), [("gold", 17), ("all", 20)])
def test_the_number_of_queries_does_not_grow_with_the_data(cast, django_assert_num_queries, subset, queries):
    project = agreed_project(cast, [document(f"d{i}", "[肺癌]と[胃癌]") for i in range(50)])
    with django_assert_num_queries(queries):
        export(project, subset, "jsonl")


def test_a_real_process_sends_only_the_file_to_standard_output(server):
    server.add_cast("cast.open_round()")
    result = server.goi("export", "--project", "study", "--subset", "all", "--format", "jsonl")
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["d1", "d2"]
    assert result.stderr == "Mentions exported: 5. Left out: none.\n"
