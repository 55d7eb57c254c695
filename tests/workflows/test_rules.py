"""From a disagreement to a rule, and from a changed rule back to the work that it touches."""

import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.adjudication.models import Review, Ruling, Standing
from annotation.corpus.documents import add_documents
from annotation.guidelines.rules import ExampleDraft, RuleDraft, save_rule
from annotation.guidelines.triggers import Triggers, triggered
from annotation.labelling.blindness import Sight
from annotation.suggestions.models import Suggestion
from annotation.workflows.reach import reach_of
from tests.cast import document

DRAFT = "/p/study/guideline/draft/1/"
IMPACT = "/p/study/guideline/versions/{}/impact/"


def play(cast, answers):
    round = cast.open_round()
    for text, pair in answers.items():
        for person, answer in zip((cast.alice, cast.bob), pair, strict=True):
            cast.label(round, person, text, answer)
    for person in (cast.alice, cast.bob):
        cast.submit(round, person)
    return round


def rule_on(cast, text, *answers, version=0):
    mention = cast.mention(text)
    ruling = Ruling.objects.create(
        mention=mention, answers=answers, edition=cast.project.edition, guideline_version=version
    )
    Standing.objects.filter(mention=mention).update(status="ruled", answers="\n".join(answers), ruling=ruling)


def write_rule(cast, words, *examples, **place):
    draft = RuleDraft("Site", triggers=Triggers(words=words), examples=examples)
    save_rule(project=cast.project, actor=None, draft=draft, **place)


def suggest(cast, mention, *codes):
    candidates = [{"code": code, "support": []} for code in codes]
    Suggestion.objects.create(mention=mention, edition=cast.project.edition, candidates=candidates)


def drafted(cast, first, second):
    return cast.client(cast.judy).get(DRAFT, {"first": first, "second": second}).context["rule"]


@pytest.mark.parametrize("pair", [("T1", "T2"), ("T2", "T1")])
def test_a_draft_accepts_the_narrower_answer_and_stores_nothing(cast, pair):
    round = play(cast, {"腫瘤": ("T1", "T2"), "肺癌": ("T2", "T1"), "胃癌": ("T1", "T1")})
    rule = drafted(cast, *pair)
    assert rule["triggers"]["words"] == ["腫瘤", "肺癌"]
    assert rule["examples"] == [
        {
            "mention_text": "腫瘤",
            "sentence": "右肺に腫瘤を認める。",
            "accepted": ("T2",),
            "rejected": ("T1",),
            "source_mention": cast.mention("腫瘤").pk,
        }
    ]
    assert not cast.project.rules.exists()
    assert round.exposures.get().user == cast.judy


@pytest.mark.parametrize(
    ("ruled", "expected"),
    [(["T1"], [("T2",)]), (["R1"], [("T1",), ("T2",)]), (["T1", "T2"], [None])],
)
def test_a_draft_follows_the_ruling(cast, ruled, expected):
    play(cast, {"腫瘤": ("T1", "T2"), "肺癌": ("T2", "T1")})
    rule_on(cast, "肺癌", *ruled)
    examples = drafted(cast, "T1", "T2")["examples"]
    assert [example["rejected"] for example in examples] == expected
    assert {(e["mention_text"], e["accepted"]) for e in examples} == {("肺癌", (ruled[0],))}


def test_a_draft_needs_a_real_disagreement_that_the_editor_may_see(cast):
    play(cast, {"腫瘤": ("NIL", "T2")})
    assert drafted(cast, "NIL", "T2")["examples"][0]["rejected"] == ()
    judy = cast.client(cast.judy)
    assert judy.get(DRAFT, {"first": "T2", "second": "T2"}).status_code == 400
    assert judy.get(DRAFT, {"first": "T2", "second": "C1"}).status_code == 409
    cast.open_round(cast.judy)
    assert judy.get(DRAFT, {"first": "NIL", "second": "T2"}).status_code == 403


def test_the_preview_matches_exactly_where_the_screen_shows_the_rule(cast):
    chance = random.Random(0)
    words, codes = ["癌", "肺がん", "AS", "gastric", "術後"], ["C1", "c1", "C10", "癌1"]
    reach_of(Triggers(nearby=words), Sight(cast.project, None))
    texts = [
        "".join(chance.choice(["[{}]と", "[{}]。", "{}、"]).format(w) for w in chance.choices(words, k=8))
        for _ in range(15)
    ]
    add_documents(
        project=cast.project,
        documents=[document(f"x{i}", t, source=chance.choice(["CR", "rr"])) for i, t in enumerate(texts)],
    )
    mentions = list(cast.project.mentions.select_related("document"))
    candidates = {mention: chance.sample(codes, 2) for mention in mentions}
    for mention, offered in candidates.items():
        suggest(cast, mention, *offered)
    for _ in range(60):
        rule = Triggers(
            *(chance.sample(pool, chance.randrange(3)) for pool in (words, words, ["CR", "RR"], codes))
        )
        expected = {
            m.pk
            for m in mentions
            if triggered({1: rule}, m.document.text, m.document.source, [(m.start, m.end)], [candidates[m]])[
                0
            ]
        }
        assert reach_of(rule, Sight(cast.project, None)).mentions == expected


def test_the_preview_gives_away_no_candidates_of_open_work(cast):
    for mention in cast.project.mentions.all():
        suggest(cast, mention, "C1")
    cast.open_round(cast.judy, mentions=cast.project.mentions.filter(document__name="d1"))

    def reach(**triggers):
        url = "/api/projects/study/guideline/reach/"
        return cast.client(cast.judy).post(url, triggers, content_type="application/json").json()

    found = reach(words=["癌"], concepts=["C1-OLD"])
    assert (found["count"], found["total"], found["unchecked"]) == (1, 5, 1)
    assert [(e["before"], e["text"], e["after"]) for e in found["sample"]] == [
        ("𠮷田氏は", "胃癌", "の術後。")
    ]
    assert reach(words=["癌"], concepts=["C4"])["unchecked"] == 1
    assert reach(words=["癌"])["count"] == 2


@pytest.fixture
def changed(cast):
    """Version 2 moves rule 1 from 咳嗽 to 腫瘤 and 癌, and rejects T1."""
    write_rule(cast, ["咳嗽"])
    play(
        cast,
        {
            "腫瘤": ("T2", "T2"),
            "肺癌": ("C1", "T1"),
            "胃癌": ("C4", "C4"),
            "咳嗽": ("T1", "R2"),
            "肝障害，黄疸": ("T1", "T1"),
        },
    )
    examples = (
        ExampleDraft("腫瘤", accepted=["T2"], rejected=["T1"], source_mention=cast.mention("腫瘤").pk),
        ExampleDraft("癌", accepted=["C1"], rejected=["T2"]),
    )
    write_rule(cast, ["腫瘤", "癌"], *examples, number=1, changed_in=1)
    return cast


def listed(cast, person):
    return [(row["text"], row["ticked"]) for row in cast.client(person).get(IMPACT.format(2)).context["rows"]]


def test_a_change_lists_what_it_touches_with_rejected_answers_first(changed):
    assert listed(changed, changed.judy) == [
        ("肺癌", True),
        ("腫瘤", False),
        ("咳嗽", False),
        ("胃癌", False),
    ]
    rule_on(changed, "胃癌", "T1", version=1)
    rule_on(changed, "肺癌", "C1", version=2)
    assert listed(changed, changed.judy)[:2] == [("肺癌", False), ("胃癌", True)]
    changed.open_round(changed.judy, mentions=changed.project.mentions.filter(document__name="d1"))
    # The example that rejects T1 is hidden with its mention, and a mark would give it away.
    assert listed(changed, changed.judy) == [("胃癌", False)]


def test_agreement_is_split_by_version_without_the_examples_in_constant_queries(changed):
    judy = changed.client(changed.judy)
    judy.get(IMPACT.format(2))
    with CaptureQueriesContext(connection) as fewer:
        judy.get(IMPACT.format(2))
    queries = len(fewer)
    play(changed, {"腫瘤": ("T1", "T2"), "肺癌": ("C1", "C1"), "胃癌": ("C4", "C4")})
    before, after = judy.get(IMPACT.format(2)).context["impact"].agreement()
    assert (before.n, before.accuracy, before.kappa) == (2, 0.5, pytest.approx(1 / 3))
    assert (after.n, after.accuracy, after.kappa) == (2, 1, 1)
    with CaptureQueriesContext(connection) as more:
        judy.get(IMPACT.format(2))
    assert len(more) == queries
    changed.open_round(changed.judy, mentions=changed.project.mentions.filter(text="咳嗽"))
    assert [side.n for side in judy.get(IMPACT.format(2)).context["impact"].agreement()] == [0, 0]


def test_touched_mentions_go_back_for_review_or_into_a_new_round(changed):
    judy, ada, url = changed.client(changed.judy), changed.client(changed.ada), IMPACT.format(2)
    ticks = [changed.mention(text).pk for text in ("胃癌", "肝障害，黄疸")]
    assert (
        "at least one" in judy.post(url, {"scope": "ticked", "reason": "Why"}, HTTP_ACCEPT_LANGUAGE="en").text
    )
    assert judy.post(url, {"scope": "ticked", "reason": "Why", "mention": ticks}).status_code == 302
    judy.post(url, {"scope": "rejected", "reason": "Why"})
    assert sorted(Review.objects.values_list("mention__text", flat=True)) == ["肺癌", "胃癌"]

    again = {"scope": "all", "reason": "Again", "relabel": "", "annotators": [changed.alice.pk]}
    assert judy.post(url, again).status_code == 403
    assert ada.post(url, again).status_code == 302
    assert changed.project.rounds.get(name="Again").assignments.count() == 4
