import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

MENTIONS = ["腫瘤", "肺癌", "咳嗽", "胃癌", "肝障害，黄疸"]


def report_after(cast, *answers):
    """Each annotator's answers to `MENTIONS`, separated by spaces; "-" leaves one untouched."""
    people = [cast.alice, cast.bob, cast.ada][: len(answers)]
    round = cast.open_round(*people)
    for person, own in zip(people, answers, strict=True):
        for mention, answer in zip(MENTIONS, own.split(), strict=False):
            if answer != "-":
                cast.label(round, person, mention, None if answer == "skip" else answer)
    return cast.client(cast.judy).get(reverse("api_agreement", args=["study", round.number])).json()


def test_separate_documents_are_no_overlap_rather_than_agreement(cast):
    figures = report_after(cast, "C1 C1 C1", "- - - C1 C1")["overall"]
    assert (figures["n"], figures["accuracy"], figures["kappa"]) == (0, None, None)
    assert "no overlap" in figures["reason"]


def test_kappa_is_undefined_with_a_reason_when_both_always_choose_the_same(cast):
    figures = report_after(cast, "C1 C1", "C1 C1")["overall"]
    assert (figures["accuracy"], figures["kappa"]) == (1, None)
    assert "undefined" in figures["reason"]


@pytest.mark.parametrize("missing", ["-", "skip"])
def test_a_mention_without_two_answers_is_left_out(cast, missing):
    figures = report_after(cast, f"C1 C2 C1 {missing}", "C1 C2 C2 C1")["overall"]
    assert (figures["n"], figures["kappa"]) == (3, pytest.approx(0.4))


def test_kappa_is_pooled_over_mentions_and_compares_whole_sets(cast):
    report = report_after(cast, "T2 C1 NIL C4 L1|L2", "T2 C1 NIL C4 L1")
    assert (report["by_source"]["RR"]["kappa"], report["by_source"]["CR"]["kappa"]) == pytest.approx(
        (1, 1 / 3)
    )
    assert report["overall"]["kappa"] == pytest.approx(16 / 21)


def test_three_annotators_get_alpha_and_a_kappa_for_each_pair(cast):
    report = report_after(cast, "C1 C2 C1", "C1 C2 C2", "C1 C2 C1")
    assert report["overall"]["alpha"] == pytest.approx(0.6)
    assert {tuple(pair["annotators"]): pair["kappa"] for pair in report["by_pair"]} == pytest.approx(
        {("ada", "alice"): 1, ("ada", "bob"): 0.4, ("alice", "bob"): 0.4}
    )


def test_watching_the_dashboard_writes_nothing(cast):
    report_after(cast, "C1 C2", "C1 C1")
    client = cast.client(cast.ada)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(reverse("dashboard", args=["study"])).status_code == 200
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
