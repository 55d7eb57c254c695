import json
import os
import subprocess

import pytest
from django.core.management import CommandError, call_command

from tests.server import GOI

VOCABULARY = "code,name,alternative_codes\n1,肺癌,10\n2,肺腫瘍,\n3,胃炎,\n"


def record(id, text, code, **rest):
    return {"id": id, "text": text, "mentions": [{"start": 0, "end": 2, "concepts": [code]}], **rest}


GOLD = [
    record("a", "腫瘤あり", "2", source="RR"),
    record("b", "腫瘤を認める", "2", source="RR"),
    record("c", "肺癌の疑い", "10", source="CR"),
    record("d", "胃炎の疑い", "99", source="CR"),
]


@pytest.fixture
def goi(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v.csv").write_text(VOCABULARY, "utf-8")
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, GOLD)))

    def run(line):
        call_command(*line.split(), "--vocabulary", "v.csv", "--method", "exact")
        return capsys.readouterr()

    return run


def test_link_keeps_every_field_and_touches_no_data_folder(goi, tmp_path):
    mentions = [{"start": 3, "end": 5, "note": "x", "nil": 1}, {"start": 0, "end": 2, "concepts": ["2"]}]
    (tmp_path / "in.jsonl").write_text(
        json.dumps({"id": 7, "text": "肺癌と胃炎", "ward": 3, "mentions": mentions})
    )
    done = subprocess.run(
        [*GOI, "link", "in.jsonl", "--vocabulary", "v.csv", "--method", "exact"],
        env=os.environ | {"GOI_DATA_DIR": str(tmp_path / "data"), "PYTHONIOENCODING": "cp932"},
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout) == {
        "id": 7,
        "text": "肺癌と胃炎",
        "ward": 3,
        "mentions": [
            mentions[1] | {"text": "肺癌", "candidates": [{"code": "1", "name": "肺癌", "score": 1}]},
            {"start": 3, "end": 5, "note": "x", "text": "胃炎"}
            | {"candidates": [{"code": "3", "name": "胃炎", "score": 1}]},
        ],
    }
    assert not (tmp_path / "data").exists()


def test_link_learns_from_tables_and_dictionaries_and_skips_unknown_codes(goi, tmp_path):
    (tmp_path / "in.txt").write_text("mention\n腫瘤\n胃痛\n咳\n", "utf-8")
    (tmp_path / "t.csv").write_text("mention,concepts\n腫瘤,10\n咳,99\n", "utf-8")
    (tmp_path / "m.csv").write_text("出現形,標準病名\n胃痛,胃炎\n", "utf-8")
    out, err = goi("link in.txt --train t.csv --train m.csv")
    linked = [json.loads(line)["mentions"][0]["candidates"] for line in out.splitlines()]
    assert [[candidate["code"] for candidate in each] for each in linked] == [["1"], ["3"], []]
    assert "t.csv: Skipped answers with codes that the vocabulary lacks: 1, such as 99." in err


@pytest.mark.parametrize(("options", "acc1"), [("", 0.25), ("--train gold.jsonl", 0.25), ("--folds 4", 0.75)])
def test_evaluate_learns_from_gold_only_across_folds(goi, options, acc1):
    out, err = goi(f"evaluate gold.jsonl --json {options}")
    result = json.loads(out)["exact"]
    assert (result["overall"]["n"], result["overall"]["acc1"]) == (4, acc1)
    assert result["by_source"]["CR"]["acc1"] == 0.5
    assert "count as misses: 1, such as 99" in err


def test_evaluate_prints_a_row_for_each_source(goi):
    rows = [line.split() for line in goi("evaluate gold.jsonl").out.splitlines()[1:]]
    assert [(row[1], row[2], row[-1]) for row in rows] == [
        ("4", "0.250", "overall"),
        ("2", "0.500", "CR"),
        ("2", "0.000", "RR"),
    ]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("mention\nflu\n", "", "No mention has an answer"),
        ("mention,concepts\nflu,1\n", "--folds 2", "two or more groups"),
        ("mention,concepts\nflu,1\n", "--folds 1", "at least 2"),
    ],
)
def test_evaluate_refuses_what_it_cannot_score(goi, tmp_path, content, options, message):
    (tmp_path / "t.csv").write_text(content)
    with pytest.raises(CommandError, match=message):
        goi(f"evaluate t.csv {options}")


def test_help_lists_only_the_commands_of_goi():
    out = subprocess.run(GOI, capture_output=True, check=True).stdout.decode()
    names = {line.split()[0] for line in out.splitlines() if line.startswith("  ")}
    assert {"link", "evaluate", "serve"} <= names
    assert not {"migrate", "makemessages"} & names
