import pytest

from tests.suggestions.conftest import add, work

SPAN = {"start": 2, "end": 5}


def link(cast, *documents, user=None, **body):
    return cast.client(user or cast.judy).post(
        "/api/projects/study/link/", {"documents": documents, **body}, content_type="application/json"
    )


def firsts(response):
    lists = [document["mentions"][0]["candidates"] for document in response.json()["documents"]]
    return [candidates[0]["code"] if candidates else None for candidates in lists]


def test_linking_needs_no_worker_and_no_gold_and_counts_code_points(cast):
    reply = link(cast, {"id": "x", "text": " 𠮷田は肺癌", "mentions": [{"start": 4, "end": 6}]}, top=1).json()
    [mention] = reply["documents"][0]["mentions"]
    assert (reply["trained_at"], mention["text"]) == (None, "肺癌")
    assert [(c["code"], c["name"]) for c in mention["candidates"]] == [("C1", "肺癌")]


def test_the_newest_model_answers_but_never_with_a_documents_own_gold(cast):
    new = {"text": "先日ゾロリあり。", "mentions": [SPAN]}
    assert firsts(link(cast, new)) != ["G1"]
    add(cast.project, "own", "本日[ゾロリ]あり。", ["G1"], group="patient")
    work()
    assert firsts(link(cast, new)) == ["G1"]
    add(cast.project, "relative", "再びの[ゾロリ]。", group="patient")
    tied = [
        {"text": "本日ゾロリあり。\r\n", "mentions": [SPAN]},
        {**new, "group": "patient"},
        {**new, "id": "own"},
        {"text": "再びのゾロリ。", "mentions": [{"start": 3, "end": 6}]},
    ]
    assert [code == "G1" for code in firsts(link(cast, *tied, new))] == [False] * 4 + [True]


def test_an_annotator_can_link_only_with_no_work_open(cast):
    round = cast.open_round()
    assert link(cast, user=cast.alice).status_code == 403
    cast.submit(round, cast.alice)
    assert link(cast, user=cast.alice).status_code == 200


@pytest.mark.parametrize(
    "mentions",
    [[{"start": 2, "end": 9}], [{"start": 3, "end": 3}], [{**SPAN, "text": "肺癌"}], [SPAN] * 501, "x"],
)
def test_bad_spans_and_too_many_are_refused(cast, mentions):
    document = {"text": "先日ゾロリあり。", "mentions": mentions}
    assert link(cast, document, document).status_code == 400
