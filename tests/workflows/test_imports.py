import json

import pytest

from annotation.adjudication.models import Standing
from annotation.labelling.models import Label
from annotation.workflows.imports import import_documents, import_labels
from normalizers.errors import InputError
from tests.shared_data import shared_file

HEADER = "document,start,end,annotator,concepts\n"


def jsonl(*records, name="in.jsonl"):
    return "\n".join(map(json.dumps, records)).encode(), name


def record(name, **mention):
    return {
        "id": name,
        "text": "𠮷田氏は肺癌",
        "mentions": [{"start": 4, "end": 6, "text": "肺癌", **mention}],
    }


def labels(cast, rows):
    return import_labels(project=cast.project, file=((HEADER + rows).encode(), "labels.csv"), actor=None)


def test_importing_twice_adds_nothing(cast):
    for _ in range(2):
        import_documents(project=cast.project, files=[jsonl(record("n1", concepts=["C1-OLD"]))], actor=None)
    mention = cast.project.mentions.get(document__name="n1")
    assert (mention.standing.answers, mention.rulings.count()) == ("C1", 1)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (record("d1"), "already has a document d1"),
        (record("n3", concepts=["X9"]), "X9 is not in the vocabulary"),
    ],
)
def test_a_bad_file_names_its_line_and_nothing_is_imported(cast, bad, cause):
    files = [jsonl(record("n1")), jsonl(record("n2"), bad, name="second.jsonl")]
    with pytest.raises(InputError, match=f"second.jsonl, line 2: .*{cause}"):
        import_documents(project=cast.project, files=files, actor=None)
    assert cast.project.documents.count() == 2


def test_a_labels_table_becomes_one_finished_round(cast):
    for _ in range(2):
        labels(cast, "d1,3,5,alice,T2\nd1,3,5,guest,T1\nd1,10,12,alice,C1\nd1,10,12,guest,C1-OLD\n")
    assert cast.project.rounds.get().closed_at
    assert Label.objects.count() == 4
    assert dict(Standing.objects.values_list("mention__text", "status")) == {
        "腫瘤": "disputed",
        "肺癌": "agreed",
    }


def test_answers_that_were_never_submitted_do_not_become_gold_by_import(cast):
    table = "document,start,end,annotator,concepts,locked\nd1,3,5,a,T2,True\nd1,3,5,b,T2,FALSE\n"
    import_labels(project=cast.project, file=(table.encode(), "all.csv"), actor=None)
    assert Standing.objects.get().status == "incomplete"


def test_an_outsiders_account_is_never_credited_with_imported_labels(cast):
    labels(cast, "d1,3,5,otto,T2\n")
    annotator = Label.objects.get().assignment.annotator
    assert annotator != cast.otto
    assert not annotator.is_active


@pytest.mark.parametrize("row", ["d9,3,5,a,T1", "d1,3,6,a,T1", "d1,3,999,a,T1", "d1,10,12,a,X9"])
def test_a_bad_label_names_its_line(cast, row):
    with pytest.raises(InputError, match=r"labels\.csv, line 3"):
        labels(cast, f"d1,3,5,a,T2\n{row}\n")
    assert not cast.project.rounds.exists()


def test_a_document_without_mentions_takes_those_of_the_labels(cast):
    import_documents(project=cast.project, files=[jsonl({"id": "raw", "text": "左の黄疸"})], actor=None)
    labels(cast, "raw,2,4,a,L2\n")
    assert cast.mention("黄疸").assignments.get().answer == "L2"


def test_the_commands_give_the_published_values_on_the_real_master(server):
    master, documents, table, medtxt = (
        shared_file(f"ja/{name}")
        for name in (
            "b_20240601.zip",
            "context.documents.jsonl",
            "context.labels.csv",
            "MedTxt-CR-JA-training.xml",
        )
    )
    assert (
        "26,986 concepts from 27,436 names" in server.goi("import_vocabulary", master, "--name", "m").stdout
    )
    for slug in ("context", "medtxt"):
        server.goi("create_project", slug, "--vocabulary", "m")
    assert (
        "148 documents and 2,348 mentions"
        in server.goi("import_documents", medtxt, "--project", "medtxt").stdout
    )
    server.goi("import_documents", documents, "--project", "context")
    server.goi("import_labels", table, "--project", "context")

    report = json.loads(server.goi("agreement", "--project", "context", "--json").stdout)
    figures = [report["overall"], report["by_source"]["CR"], report["by_source"]["RR"]]
    assert [(f["n"], round(f["accuracy"], 4), round(f["kappa"], 4)) for f in figures] == [
        (506, 0.9407, 0.9395),
        (353, 0.9320, 0.9313),
        (153, 0.9608, 0.9530),
    ]
    exported = server.goi("export", "--project", "context", "--subset", "agreed", "--format", "jsonl").stdout
    answers = [m["concepts"] for line in exported.split("\n") if line for m in json.loads(line)["mentions"]]
    assert (len(answers), sum(len(answer) == 1 for answer in answers)) == (476, 419)


def test_a_refusal_is_one_line_and_a_failing_exit(server):
    result = server.goi("agreement", "--project", "nowhere", check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == "CommandError: There is no project named nowhere.\n"
