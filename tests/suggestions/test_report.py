import pytest

from annotation.jobs.models import Job
from annotation.jobs.runner import run_due
from annotation.labelling.models import Exposure
from annotation.suggestions import evaluating, jobs
from annotation.suggestions.report import stored_report
from annotation.suggestions.scheduling import request_report
from normalizers import linking
from tests.suggestions.conftest import add, work

PAGE, API = "/p/study/model/", "/api/projects/study/model/"


@pytest.fixture
def simple_methods(monkeypatch):
    """Methods whose figures can be worked out by hand."""
    monkeypatch.setattr(evaluating, "METHODS", ["exact", "levenshtein"])
    monkeypatch.setattr(linking, "DEFAULT_METHOD", "exact")


def evaluate(cast):
    request_report(project=cast.project, actor=None)
    work()
    return stored_report(cast.project)


def figures(report, source=None):
    [table] = [table for table in report["tables"] if table["source"] == source]
    return {
        row["name"] or row["against"]: (row["scores"][0]["n"], row["scores"][0]["acc1"])
        for row in table["rows"]
    }


def answer_d1(cast):
    round = cast.open_round()
    for person, cough in ((cast.alice, "R2"), (cast.bob, "R1")):
        for text, answer in (("肺癌", "C2"), ("咳嗽", cough), ("腫瘤", "NIL"), ("胃癌", "C4")):
            cast.label(round, person, text, answer)
        cast.submit(round, person, "d1")


def test_each_method_is_scored_against_locked_answers_the_agreed_set_and_gold(cast, simple_methods):
    answer_d1(cast)
    add(cast.project, "either", "<b>[胃腫瘍]", ["C4", "T3"], source="CR")
    report = evaluate(cast)
    assert figures(report) == {"alice": (2, 0.5), "bob": (2, 0), "agreed": (1, 0), "gold": (2, 0.5)}
    assert figures(report, "CR") == {"alice": (0, 0), "bob": (0, 0), "agreed": (0, 0), "gold": (1, 1)}
    assert {e["kind"]: e["count"] for e in report["errors"] if e["count"]} == {"too_broad": 1}
    assert "肺癌" not in str(report)


def test_a_group_is_never_scored_on_its_own_gold_and_the_curve_rises(cast, simple_methods):
    for i in range(4):
        add(cast.project, f"same{i}", f"{i}回目の[ゾロリ]", ["G1"], group="patient", source="one patient")
        add(cast.project, f"apart{i}", f"{i}人目の[ゴホン]", ["R2"], source="strangers")
    report = evaluate(cast)
    assert (figures(report, "one patient")["gold"], figures(report, "strangers")["gold"]) == ((4, 0), (4, 1))
    assert [(p["trained_on"], p["acc1"]) for p in report["curve"]][::3] == [(0, 0), (6, 0.5)]


def test_pausing_after_every_step_changes_no_figure(cast, simple_methods, monkeypatch):
    answer_d1(cast)
    add(cast.project, "more", "[肺癌]です", ["C2"])
    straight = evaluate(cast)
    monkeypatch.setattr(jobs, "someone_waits", lambda job: job.kind == "suggestions.report")
    paused = evaluate(cast)
    assert paused.pop("computed_at") > straight.pop("computed_at")
    assert paused == straight


def test_the_page_goes_from_empty_through_progress_to_every_method_and_notes_new_gold(cast):
    client = cast.client(cast.judy)
    client.cookies["django_language"] = client.defaults["HTTP_ACCEPT_LANGUAGE"] = "en"
    assert "No evaluation yet" in client.get(PAGE).text
    answer_d1(cast)
    add(cast.project, "odd", "<b>[胃癌]", ["G1"])
    assert "No worker is running" in client.post(PAGE, follow=True).text
    work()
    assert not Exposure.objects.exists()
    page = client.get(PAGE).text
    assert all(f'"row">{method}' in page for method in linking.METHODS)
    assert "&lt;b&gt;<mark>胃癌</mark>" in page and "Gold has changed" not in page
    assert "<mark>肺癌</mark>" in page and Exposure.objects.get().user == cast.judy
    add(cast.project, "new", "[咳]", ["R2"])
    assert "Gold has changed" in client.get(PAGE, {"source": "RR"}).text
    assert client.get(API).json()["report"]["outdated"]


def test_an_adjudicator_with_work_open_is_refused(cast):
    cast.open_round(cast.alice, cast.judy)
    client = cast.client(cast.judy)
    assert {send(url).status_code for url in (PAGE, API) for send in (client.get, client.post)} == {403}


def test_with_no_answers_the_job_says_why_it_failed(cast):
    assert cast.client(cast.judy).post(API).status_code == 202
    run_due("test")
    assert "nothing to evaluate" in Job.objects.get().notes[0]["template"]
    assert stored_report(cast.project) is None
