import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.adjudication.models import Status
from annotation.corpus.documents import add_documents
from annotation.labelling.models import Exposure
from tests.cast import document

PAGE, API = "/p/study/find/", "/api/projects/study/find/"


@pytest.fixture
def pilot(cast):
    round = cast.open_round(mentions=cast.project.mentions.exclude(text="咳嗽"), name="Pilot")
    for user, tumour in ((cast.alice, "T1"), (cast.bob, "T2")):
        for text, answer in (("腫瘤", tumour), ("肺癌", "C1"), ("肝障害，黄疸", "L1|L2")):
            cast.label(round, user, text, answer)
        cast.submit(round, user)
    return round


def rows(cast, user, **filters):
    found = cast.client(user).get(API, filters).json()
    assert found["count"] == len(found["results"])
    return {row["text"]: row for row in found["results"]}


def test_each_filter_finds_its_mentions(cast, pilot):
    for filters, texts in [
        ({}, ["腫瘤", "肺癌", "咳嗽", "胃癌", "肝障害，黄疸"]),
        ({"q": "肺がん"}, ["肺癌"]),
        ({"q": "害,黄"}, ["肝障害，黄疸"]),
        ({"q": "%"}, []),
        ({"q": "d2"}, ["胃癌", "肝障害，黄疸"]),
        ({"concept": "Ｌ２"}, ["肝障害，黄疸"]),
        ({"concept": "C1-OLD"}, ["肺癌"]),
        ({"concept": "T2"}, ["腫瘤"]),
        ({"concept": "L"}, []),
        ({"source": "RR", "state": "agreed"}, ["肺癌"]),
        ({"state": "incomplete"}, ["咳嗽", "胃癌"]),
        ({"round": 1, "source": "RR"}, ["腫瘤", "肺癌"]),
        ({"round": 9}, []),
    ]:
        assert list(rows(cast, cast.judy, **filters)) == texts, filters


def test_a_row_has_its_context_and_gold_and_new_mentions_are_found_at_once(cast, pilot):
    found = rows(cast, cast.judy, q="癌")
    assert (found["胃癌"]["before"], found["肺癌"]["gold"][0]["key"]) == ("𠮷田氏は", "C1")
    add_documents(project=cast.project, documents=[document("d3", "[<b>癌]")])
    page = cast.client(cast.judy).get(PAGE, {"q": "癌", "round": "", "state": ""}).text
    assert "<mark>&lt;b&gt;癌</mark>" in page
    assert f"/adjudicate/mentions/{cast.mention('肺癌').pk}/" in page


def test_an_annotator_gets_their_own_mentions_and_answers_only(cast, pilot):
    found = rows(cast, cast.alice)
    assert "咳嗽" not in found
    assert found["腫瘤"]["own"][0]["answer"]["key"] == "T1"
    assert not any(row["status"] or row["gold"] or row["answers"] for row in found.values())
    assert rows(cast, cast.alice, concept="T2") == {}
    assert list(rows(cast, cast.alice, state="untouched")) == ["胃癌"]
    assert cast.client(cast.alice).get(API, {"state": "disputed"}).status_code == 400
    assert "T2" not in cast.client(cast.alice).get(PAGE, {"q": "腫瘤"}).text.split("<tbody>")[1]


def test_an_annotators_own_earlier_answer_is_hidden_while_they_label_it_again(cast, pilot):
    cast.open_round(mentions=cast.project.mentions.filter(text="腫瘤"))
    assert rows(cast, cast.alice)["腫瘤"]["own"] == [{"round": 2, "state": "untouched", "answer": None}]
    assert rows(cast, cast.alice, concept="T1") == {}
    assert "腫瘤" not in rows(cast, cast.alice, state="answered")


def test_no_filter_tells_a_blind_adjudicator_anything_of_a_hidden_mention(cast, pilot):
    cast.open_round(cast.judy, cast.bob, mentions=cast.project.mentions.filter(text="腫瘤"))
    found = rows(cast, cast.judy)
    assert (found["腫瘤"]["status"], found["腫瘤"]["answers"], found["肺癌"]["status"]) == (
        None,
        [],
        "agreed",
    )
    for filters in [*({"state": state} for state in Status.values), {"concept": "T1"}, {"round": 1}]:
        assert "腫瘤" not in rows(cast, cast.judy, **filters)
    assert list(rows(cast, cast.judy, round=2)) == ["腫瘤"]


@pytest.mark.parametrize(
    ("filters", "seen"),
    [({"q": "咳嗽"}, False), ({"q": "肺癌"}, True), ({"concept": "G1"}, True), ({"state": "ruled"}, True)],
)
def test_seeing_or_filtering_on_answers_is_recorded(cast, pilot, filters, seen):
    rows(cast, cast.judy, **filters)
    assert Exposure.objects.filter(round=pilot, user=cast.judy).exists() == seen


@pytest.mark.parametrize("person", ["judy", "alice"])
def test_the_number_of_queries_does_not_grow_with_the_mentions(cast, pilot, person):
    client = cast.client(getattr(cast, person))

    def queries():
        client.get(PAGE, {"q": "癌"})
        with CaptureQueriesContext(connection) as captured:
            assert client.get(PAGE, {"q": "癌"}).status_code == 200
        return len(captured)

    cast.open_round()
    few = queries()
    add_documents(project=cast.project, documents=[document(f"n{i}", "[癌]と[肺癌]") for i in range(60)])
    cast.open_round()
    assert queries() == few


@pytest.mark.parametrize("filters", [{"round": "x"}, {"round": 2**70}, {"state": "x"}, {"q": "a\0"}])
def test_a_bad_filter_is_refused(cast, filters):
    assert [cast.client(cast.judy).get(url, filters).status_code for url in (PAGE, API)] == [400, 400]
