import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.corpus.documents import add_documents
from annotation.guidelines.starter import add_starter_rules
from annotation.labelling.models import Label
from annotation.labelling.rounds import close_round
from annotation.suggestions.models import Suggestion
from annotation.workbench.owner import owner_tag
from annotation.workbench.reading import ADVICE_WINDOW
from tests.cast import document

WORK = "/api/projects/study/rounds/1/work/"


@pytest.fixture
def round(cast):
    return cast.open_round()


def url_of(cast, name="d1"):
    return f"{WORK}{cast.project.documents.get(name=name).pk}/"


def save(cast, round, sender=None, query="", **body):
    assignment = round.assignments.get(annotator=cast.alice, mention__text="肺癌")
    url = f"/api/projects/study/assignments/{assignment.pk}/labels/{query}"
    return cast.client(sender or cast.alice).post(url, {"key": "k", **body}, content_type="application/json")


def test_work_goes_straight_to_the_only_open_round_and_lists_several(cast, round):
    client = cast.client(cast.alice)
    assert client.get("/p/study/work/").url == "/p/study/work/1/"
    cast.open_round(name="Second")
    assert [row["round"].number for row in client.get("/p/study/work/").context["rows"]] == [2, 1]


def test_work_says_when_there_is_nothing_to_do(cast, round):
    cast.submit(round, cast.alice)
    english = {"headers": {"accept-language": "en"}}
    assert "Nothing is assigned" in cast.client(cast.judy).get("/p/study/work/", **english).text
    assert "nothing left to label" in cast.client(cast.alice).get("/p/study/work/", **english).text


def test_the_screen_opens_at_the_first_unsubmitted_document(cast, round):
    cast.submit(round, cast.alice, "d1")
    assert cast.client(cast.alice).get("/p/study/work/1/").context["document"]["name"] == "d2"


@pytest.mark.parametrize("wanted", ["x", "0", "999", "9" * 30])
def test_an_unknown_document_is_not_found(cast, round, wanted):
    assert cast.client(cast.alice).get(f"/p/study/work/1/?document={wanted}").status_code == 404


def test_only_the_assigned_person_reaches_the_work(cast, round):
    for user in (cast.otto, cast.judy, cast.ada, cast.root):
        client = cast.client(user)
        for url in ("/p/study/work/1/", WORK, url_of(cast), f"{url_of(cast)}advice/"):
            assert client.get(url).status_code == 404
        assert client.post(f"{url_of(cast)}submit/").status_code == 404
        assert save(cast, round, user, concepts=["C1"]).status_code == 404
    assert save(cast, round, cast.bob, concepts=["C1"]).status_code == 404
    assert not Label.objects.exists()


def test_nothing_changes_for_one_annotator_when_another_answers(cast, round):
    client = cast.client(cast.bob)
    before = [client.get(url).json() for url in (WORK, url_of(cast))]
    cast.label(round, cast.alice, "肺癌", "G1", flagged=True, comment="secret")
    cast.submit(round, cast.alice)
    assert [client.get(url).json() for url in (WORK, url_of(cast))] == before


def test_an_own_earlier_answer_is_concealed_while_it_is_asked_for_again(cast, round):
    cast.label(round, cast.alice, "肺癌", "G1", flagged=True, comment="secret")
    cast.label(round, cast.alice, "咳嗽", "R2")
    cast.submit(round, cast.alice)
    again = cast.open_round(cast.alice, mentions=cast.project.mentions.filter(text="肺癌"))
    client = cast.client(cast.alice)
    response = client.get(url_of(cast))
    assert "G1" not in response.json()["concepts"] and "secret" not in response.text
    assert [m["verdict"]["concepts"] for m in response.json()["mentions"]] == [None, None, ["R2"]]
    cast.submit(again, cast.alice)
    assert client.get(url_of(cast)).json()["mentions"][1]["verdict"]["concepts"] == ["G1"]


def test_progress_counts_own_verdicts(cast, round):
    cast.label(round, cast.alice, "肺癌", "C1", flagged=True)
    cast.label(round, cast.alice, "咳嗽", None)
    cast.submit(round, cast.alice, "d2")
    rows = cast.client(cast.alice).get(WORK).json()["documents"]
    assert [list(row.values())[1:] for row in rows] == [["d1", 3, 1, 1, 1, False], ["d2", 2, 0, 0, 0, True]]


def test_search_stands_in_only_where_no_worker_has_run(cast, round):
    Suggestion.objects.all().delete()
    for text, candidates in [("腫瘤", [{"code": "T2", "score": 0.5}]), ("咳嗽", [])]:
        Suggestion.objects.create(
            mention=cast.mention(text), edition=cast.project.edition, candidates=candidates
        )
    reply = cast.client(cast.alice).get(url_of(cast)).json()
    assert [[c["code"] for c in a["candidates"][:1]] for a in reply["advice"]] == [["T2"], ["C1"], []]
    assert reply["concepts"]["T2"]["name"] == "肺腫瘍"


def test_query_counts_do_not_grow_with_the_work(cast, round):
    add_starter_rules(project=cast.project, actor=None, language="ja")
    client = cast.client(cast.alice)

    def queries(*urls):
        with CaptureQueriesContext(connection) as captured:
            assert all(client.get(url).status_code == 200 for url in urls)
        return len(captured)

    queries(url_of(cast))
    small = queries("/p/study/work/1/", WORK, url_of(cast))
    close_round(round=round, actor=None)
    many = [document("long", "[肺癌]、" * 1000), *(document(f"n{i}", "[胃癌]") for i in range(200))]
    add_documents(project=cast.project, documents=many)
    cast.open_round(mentions=cast.project.mentions.exclude(document__name__in=["d1", "d2"]))
    work, long = (url.replace("/1/work", "/2/work") for url in (WORK, url_of(cast, "long")))
    assert queries("/p/study/work/2/", work, long) == small
    assert len(client.get(long).json()["advice"]) == ADVICE_WINDOW
    assert len(client.get(f"{long}advice/?offset=990").json()["advice"]) == 10


def test_a_save_sent_twice_is_one_label_with_the_concepts_own_code(cast, round):
    replies = [save(cast, round, concepts=["C1-OLD"], previous="").json() for _ in range(2)]
    assert replies == [{"key": "k", "stale": False, "guideline_version": 0, "spans_version": 0}] * 2
    assert list(Label.objects.values_list("answer", "picked_by")) == [("C1", "api")]


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"concepts": ["NOPE"]},
        {"concepts": []},
        {"concepts": "C1"},
        {"concepts": ["C1"], "nil_reason": "no_concept"},
        {"concepts": ["C1"], "state": "skipped"},
        {"concepts": ["C1"], "key": ""},
        {"concepts": ["C1"], "active_ms": 10**20},
        {"concepts": ["C1"], "comment": "x" * 2001},
        {"concepts": ["C1"], "picked_by": "import"},
    ],
)
def test_a_bad_label_is_refused(cast, round, body):
    assert save(cast, round, **body).status_code == 400
    assert not Label.objects.exists()


def test_a_submitted_document_takes_no_more_labels(cast, round):
    assert cast.client(cast.alice).post(f"{url_of(cast)}submit/").json() == {
        "submitted": True,
        "reopened": [],
    }
    assert save(cast, round, concepts=["C1"]).status_code == 409
    assert set(round.assignments.locked().values_list("annotator", "document__name")) == {
        (cast.alice.pk, "d1")
    }


def test_one_persons_queue_cannot_act_for_whoever_signed_in_since(cast, round):
    query = f"?owner={owner_tag(cast.alice)}"
    for user in (cast.bob, cast.otto):
        assert cast.client(user).post(f"{url_of(cast)}submit/{query}").status_code == 401
        assert save(cast, round, user, query, concepts=["C1"]).status_code == 401
    assert not round.assignments.locked().exists()
    assert save(cast, round, query=query, concepts=["C1"]).status_code == 200
