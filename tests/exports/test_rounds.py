import json

from annotation.exports.exporting import export_project
from annotation.exports.subsets import Subset
from annotation.labelling.importing import add_labels
from annotation.labelling.leaving import reassign
from normalizers.formats import read_labels


def test_all_labels_carry_the_rounds_settings_and_withdrawn_work_never_comes_back_live(cast):
    round = cast.open_round()
    round.entries.update(unaided=False)
    round.entries.filter(mention__text="腫瘤").update(unaided=True, repeated=True)
    cast.label(round, cast.bob, "腫瘤", "G1")
    reassign(round=round, leaver=cast.bob, successors=[cast.judy], actor=None)

    def export(format_name):
        return export_project(project=cast.project, actor=None, subset=Subset.ALL, format_name=format_name)

    first, second, _ = json.loads(export("jsonl").content.splitlines()[0])["mentions"]
    assert [(x["annotator"], x["withdrawn"], x["concepts"]) for x in first["labels"]] == [
        ("alice", False, None),
        ("bob", True, ["G1"]),
        ("judy", False, None),
    ]
    settings = [
        [m["labels"][0][key] for key in ("unaided", "repeated", "round_seed")] for m in (first, second)
    ]
    assert settings == [[True, True, round.seed], [False, False, round.seed]]

    rows = read_labels(export("csv").content, "all.csv")
    add_labels(project=cast.project, rows=rows, file="all.csv", name="Again", actor=None)
    live = cast.project.rounds.last().assignments
    assert set(live.values_list("annotator__username", "answer")) == {("alice", ""), ("judy", "")}
