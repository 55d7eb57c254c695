import json
import random
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from annotation.agreement import pacing, report, tally, views
from annotation.agreement.ratings import round_ratings
from annotation.corpus.documents import add_documents
from annotation.guidelines.models import Example, Rule
from annotation.labelling.blindness import Sight
from annotation.labelling.labels import next_revision
from annotation.labelling.progress import progress_in
from annotation.suggestions.models import Suggestion
from tests.cast import document


def json_of(round):
    found = report.report_on(round, Sight(round.project, None)).as_json()
    return json.loads(json.dumps(found, allow_nan=False))


def page(cast, round, query="", user=None):
    return cast.client(user or cast.judy).get(
        reverse("round_dashboard", args=["study", round.number]) + query
    )


def answered(cast, *people, **options):
    round = cast.open_round(*people, **options)
    for text, first, second in [("腫瘤", "T1", "T2"), ("肺癌", "C1", "C1"), ("胃癌", "C4", "C4")]:
        cast.label(round, (people or [cast.alice])[0], text, first)
        cast.label(round, cast.bob, text, second)
    return round


def audited(cast, documents, unaided_agree, group=""):
    """Each document has one mention with suggestions, on which both follow the model, and one without."""
    added = [document(f"x{i}", f"[a{i}]と[u{i}]", group=group) for i in range(documents)]
    add_documents(project=cast.project, documents=added)
    mentions = cast.project.mentions.filter(document__name__startswith="x")
    round = cast.open_round(mentions=mentions)
    round.entries.update(unaided=False)
    round.entries.filter(mention__text__startswith="u").update(unaided=True)
    for i in range(documents):
        for person in (cast.alice, cast.bob):
            cast.label(round, person, f"a{i}", "C1", active_ms=2000)
            differs = person == cast.bob and not unaided_agree(i)
            cast.label(round, person, f"u{i}", "C2" if differs else "C1", active_ms=5000)
    for mention in mentions:
        Suggestion.objects.create(
            mention=mention, edition=cast.project.edition, candidates=[{"code": "C1-OLD"}]
        )
    return round


def test_the_audit_finds_suggestions_that_raise_agreement(cast):
    round = audited(cast, 30, lambda i: i % 2)
    found = json_of(round)
    audit = found["suggestion_audit"]
    assert audit["finding"] == "higher"
    differences = {name: sides["difference"] for name, sides in audit["comparisons"].items()}
    assert [differences[name]["value"] for name in ("accuracy", "seconds", "model_match")] == [0.5, -3, 0.25]
    assert 0.25 < differences["accuracy"]["interval"][0] < 0.5 < differences["accuracy"]["interval"][1] < 0.75
    assert found["time"]["histogram"] == [0, 60, 60, 0, 0, 0, 0]
    assert found["course"][-1]["accuracy_so_far"] == 0.75
    html = page(cast, round).text
    assert (html.count('<svg class="chart"'), "?aided=0" in html) == (3, True)

    Suggestion.objects.update(candidates=[], version=1)
    assert json_of(round)["suggestion_audit"]["comparisons"]["model_match"]["aided"]["value"] == 0


@pytest.mark.parametrize(
    ("documents", "group", "finding"),
    [(30, "", "unclear"), (29, "", "too_few"), (30, "one patient", "too_few")],
)
def test_the_audit_claims_no_more_than_the_data_show(cast, documents, group, finding):
    found = json_of(audited(cast, documents, lambda i: i > 0, group))
    assert found["suggestion_audit"]["finding"] == finding
    assert found["overall"]["documents"] == (1 if group else documents)


def test_the_audit_copes_with_a_group_that_has_no_answers_yet(cast):
    round = answered(cast)
    round.entries.filter(mention__text="咳嗽").update(unaided=True)
    audit = json_of(round)["suggestion_audit"]
    assert (audit["finding"], audit["comparisons"]["accuracy"]["difference"]["value"]) == ("too_few", None)


def test_examples_and_retired_mentions_are_left_out_and_counted(cast):
    round = answered(cast)
    assert json_of(round)["overall"]["n"] == 3
    rule = Rule.objects.create(project=cast.project, number=1, title="Masses")
    Example.objects.create(rule=rule, mention_text="腫瘤", source_mention=cast.mention("腫瘤"))
    cast.project.mentions.filter(text="胃癌").update(retired_at=timezone.now())
    found = json_of(round)
    assert (found["overall"]["n"], found["left_out"]) == (1, {"examples": 1, "retired": 1})
    assert [mention.text for mention in round_ratings(round).mentions] == ["肺癌", "咳嗽", "肝障害，黄疸"]


def test_agreement_is_also_given_without_repeated_mentions(cast):
    round = answered(cast)
    round.entries.filter(mention__text="腫瘤").update(repeated=True)
    found = json_of(round)
    assert (found["overall"]["n"], found["without_repeated"]["overall"]["n"]) == (3, 2)
    assert "?source=RR&amp;repeated=0&amp;outcome=agree" in page(cast, round).text


def test_a_code_that_became_an_alternative_agrees_with_its_concept(cast):
    round = answered(cast)
    round.assignments.filter(annotator=cast.bob, answer="C1").update(answer="C1-OLD")
    assert json_of(round)["overall"]["accuracy"] == pytest.approx(2 / 3)


def test_the_running_tally_equals_a_fresh_reading(cast):
    chance = random.Random(0)
    people = [cast.alice, cast.bob, cast.ada]
    round, sight = cast.open_round(*people), Sight(cast.project, None)
    for step in range(60):
        answer = chance.choice(["C1", "C2", "C1|L1", "NIL", None])
        text = chance.choice(["腫瘤", "肺癌", "胃癌"])
        cast.label(round, chance.choice(people), text, answer, flagged=step % 3 == 0)
        if step == 40:
            leaving = round.assignments.filter(annotator=people.pop())
            leaving.update(withdrawn_at=timezone.now(), revision=next_revision(round.pk))
        report.headline_of(round, sight)
    cast.submit(round, cast.bob)
    running, ratings = report.headline_of(round, sight), round_ratings(round)
    tally._kept.cache_clear()
    assert round_ratings(round).mentions == ratings.mentions
    assert report.headline_of(round, sight).overall.kappa == pytest.approx(running.overall.kappa)
    assert running.progress == progress_in(round, sight)
    assert list(ratings.annotators) == [cast.alice.pk, cast.bob.pk]


def test_a_large_round_opens_as_a_shell_and_marks_details_that_are_behind(cast, monkeypatch):
    for module, name in ((tally, "QUICK_ROWS"), (report, "SMALL_ROUND"), (views, "SMALL_STUDY")):
        monkeypatch.setattr(module, name, 2)
    monkeypatch.setattr(pacing, "REST", 10**6)
    round = answered(cast)
    assert "overall-n" not in page(cast, round).text
    tag = re.search(r'since=([^"]+)', page(cast, round, "?since=").text)[1]
    assert page(cast, round, f"?since={tag}").status_code == 204
    assert 'id="behind"' not in page(cast, round, "?details=").text

    cast.label(round, cast.bob, "腫瘤", "T1")
    assert re.search(r'id="overall-accuracy"[^>]*>1.000<', page(cast, round).text)
    assert 'id="behind"' in page(cast, round, "?details=").text
    assert json_of(round)["overall"]["accuracy"] == 1
    assert 'id="behind"' not in page(cast, round, "?details=").text


def test_the_chart_across_rounds_omits_a_round_that_the_viewer_is_working_in(cast):
    pilot = cast.open_round(mentions=cast.project.mentions.filter(text="咳嗽"), name="Pilot")
    for person in (cast.alice, cast.bob):
        cast.label(pilot, person, "咳嗽", "R2")
    main = answered(cast, cast.ada, cast.bob, mentions=cast.project.mentions.exclude(text="咳嗽"))
    assert "<title>Main: " in page(cast, pilot).text
    html = page(cast, pilot, user=cast.ada).text
    assert ("<title>Pilot: " in html, "<title>Main: " in html) == (True, False)
    assert [page(cast, main, query, cast.ada).status_code for query in ("?since=", "?details=")] == [403, 403]


def test_showing_a_save_takes_a_fixed_number_of_queries(cast):
    round, sight = answered(cast), Sight(cast.project, None)
    report.headline_of(round, sight)
    cast.label(round, cast.bob, "腫瘤", "T1")
    with CaptureQueriesContext(connection) as queries:
        report.headline_of(round, sight)
    assert len(queries) == 7
