import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.common.errors import Refusal
from annotation.corpus.documents import add_documents
from annotation.corpus.projects import create_project
from annotation.labelling.rounds import assign
from tests.adjudication.scenes import basis, listed, play, rule, texts
from tests.cast import DOCUMENTS

CASES = "/api/projects/study/cases/"
PAGE = "/p/study/adjudicate/"
TEXTS = ["腫瘤", "肺癌", "咳嗽", "胃癌", "肝障害，黄疸"]


def post(cast, user, mention_id, action, **body):
    return cast.client(user).post(f"{CASES}{mention_id}/{action}/", body, content_type="application/json")


@pytest.mark.parametrize(("name", "status"), [("otto", 404), ("alice", 403), ("judy", 200), ("ada", 200)])
def test_only_adjudicators_and_admins_get_in(cast, name, status):
    play(cast, "T1", "T2")
    user, pk = getattr(cast, name), cast.mention("腫瘤").pk
    for url in (PAGE, CASES, f"{CASES}{pk}/"):
        assert cast.client(user).get(url).status_code == status
    assert post(cast, user, pk, "ruling", basis=basis(cast), answers=[["T1"]]).status_code == status
    assert post(cast, user, pk, "undo", basis=basis(cast)).status_code == status


def test_another_projects_mention_is_not_found(cast):
    other = create_project(slug="other", name="Other", edition=cast.project.edition, actor=None)
    add_documents(project=other, documents=DOCUMENTS)
    for pk in (other.mentions.first().pk, 10**30):
        assert cast.client(cast.judy).get(f"{CASES}{pk}/").status_code == 404
        assert post(cast, cast.judy, pk, "ruling", basis="0", answers=[["T1"]]).status_code == 404


def test_each_mention_is_in_the_queue_for_its_status(cast):
    for text, answers in zip(
        TEXTS, [("T1", "T2"), ("C1", "C1"), ("R2", None), ("C4",), ("L1", "L2")], strict=True
    ):
        play(cast, *answers, text=text)
    rule(cast, ["L1", "L2"], text="肝障害，黄疸")
    counts = listed(cast)["counts"]
    assert [counts[name] for name in ("disputed", "unconfirmed", "ruled", "agreed")] == [1, 2, 1, 1]
    assert texts(listed(cast)) == ["腫瘤"]
    assert texts(listed(cast, queue="unconfirmed")) == ["咳嗽", "胃癌"]
    assert texts(listed(cast, queue="unconfirmed", q="d2")) == ["胃癌"]
    assert texts(listed(cast, queue="ruled", q="黄疸")) == ["肝障害，黄疸"]


def test_paging_misses_nothing_while_rulings_shorten_the_queue(cast):
    for text in TEXTS:
        play(cast, "T1", "T2", text=text)
    for queue, expected in (("disputed", TEXTS), ("ruled", TEXTS[::-1])):
        met, cursor = [], {}
        while cursor.get("after", 0) is not None:
            page = listed(cast, queue=queue, limit=2, **cursor)
            for text in texts(page):
                met.append(text)
                rule(cast, ["T1"], text=text)
            cursor = {"after": page["next"]}
        assert met == expected


def test_a_case_is_the_same_whoever_gave_which_answer(cast):
    round = play(cast, "T1", "T2")
    before = listed(cast)
    round.assignments.filter(annotator=cast.alice).update(answer="T2")
    round.assignments.filter(annotator=cast.bob).update(answer="T1")
    assert listed(cast) == before


def test_the_order_of_sides_depends_on_the_secret_key(cast, settings):
    play(cast, "T1", "T2")
    firsts = set()
    for i in range(12):
        settings.SECRET_KEY = f"key {i}"
        firsts.add(listed(cast)["results"][0]["sides"][0]["concepts"][0]["code"])
    assert firsts == {"T1", "T2"}


def test_a_case_shows_locked_comments_and_the_relation_but_nothing_unlocked(cast):
    round = play(cast, "C1", people=[cast.alice, cast.bob, cast.ada])
    cast.label(round, cast.bob, "腫瘤", "C2", flagged=True, comment="下葉では")
    cast.label(round, cast.ada, "腫瘤", "G1", flagged=True, comment="unsubmitted")
    cast.submit(round, cast.bob)
    [case] = listed(cast)["results"]
    assert sorted(side["concepts"][0]["code"] for side in case["sides"]) == ["C1", "C2"]
    assert (case["flags"], case["comments"]) == (1, ["下葉では"])
    assert tuple(case["relations"][0].values()) in [("C1", "C2", "broader"), ("C2", "C1", "narrower")]


def test_reopened_gold_is_one_of_the_sides(cast):
    rule(cast, ["C1"])
    play(cast, "T2", "T2")
    [case] = listed(cast)["results"]
    assert case["reopened"]
    assert [(s["concepts"][0]["code"], s["votes"], s["gold_rank"]) for s in case["sides"]] == [
        ("T2", 2, None),
        ("C1", 0, 1),
    ]


def test_mentions_hidden_from_an_adjudicator_are_neither_listed_nor_counted(cast):
    play(cast, "T1", "T2")
    play(cast, "C1", "C2", text="肺癌")
    cast.open_round(cast.judy, mentions=cast.project.mentions.filter(text="腫瘤"))
    page = listed(cast)
    assert (texts(page), page["counts"]["disputed"]) == (["肺癌"], 1)
    assert cast.client(cast.judy).get(f"{CASES}{cast.mention('腫瘤').pk}/").status_code == 403


def test_whoever_has_seen_the_queue_cannot_join_its_round(cast):
    round = play(cast, "T1", "T2")
    cast.client(cast.judy).get(PAGE)
    with pytest.raises(Refusal, match="has seen"):
        assign(round=round, annotators=[cast.judy], actor=None)


def test_the_number_of_queries_does_not_grow_with_the_queue(cast):
    client = cast.client(cast.judy)

    def queries():
        client.get(PAGE)
        with CaptureQueriesContext(connection) as captured:
            client.get(PAGE)
        return len(captured)

    play(cast, "T1", "T2")
    with_one = queries()
    for text in TEXTS[1:]:
        play(cast, "T1", "T2", text=text)
    assert queries() == with_one <= 30


def test_an_empty_queue_says_what_will_fill_it_and_an_unknown_one_is_refused(cast):
    client = cast.client(cast.judy)
    assert "submitted different answers" in client.get(PAGE, headers={"accept-language": "en"}).text
    assert client.get(PAGE, {"queue": "nowhere"}).status_code == 400
