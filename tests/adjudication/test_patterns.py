import pytest

from annotation.adjudication.models import Ruling
from tests.adjudication.scenes import filled, listed, play, play_all, rule, standing

API = "/api/projects/study/disputed-patterns/"
PAGE = "/p/study/adjudicate/patterns/"
PAIR = "?first=T2&second=T1"


@pytest.fixture
def judy(cast):
    play_all(
        cast, {"腫瘤": ("T1", "T2"), "肺癌": ("T2", "T1"), "咳嗽": ("T1", "T2"), "胃癌": ("T1", "T2|T3")}
    )
    return cast.client(cast.judy)


def seen(client):
    return {row["text"]: row for row in client.get(f"{API}cases/{PAIR}").json()["results"]}


def send(client, rows):
    body = {"first": ["T1"], "second": ["T2"], "mentions": list(rows), "answers": [["T2"]]}
    return client.post(f"{API}rulings/", body, content_type="application/json")


def test_a_pattern_is_the_same_two_answers_in_either_order(cast, judy):
    assert judy.get(API).json()["results"] == [{"first": ["T1"], "second": ["T2"], "count": 3}]
    assert set(seen(judy)) == {"腫瘤", "肺癌", "咳嗽"}
    assert seen(judy)["腫瘤"]["before"] == "右肺に"
    assert [case["pattern"] and case["pattern"]["count"] for case in listed(cast)["results"]] == [
        3,
        3,
        3,
        None,
    ]
    assert judy.get(PAGE, {"first": "C1", "second": "C1-OLD"}).status_code == 400


def test_exceptions_stay_disputed_and_a_repeated_request_stores_nothing(cast, judy):
    rows = seen(judy)
    del rows["咳嗽"]
    assert send(judy, rows.values()).json() == send(judy, rows.values()).json()
    assert Ruling.objects.count() == 2
    assert (standing(cast), standing(cast, "咳嗽")) == (("ruled", ("T2",)), ("disputed", None))


def test_one_changed_mention_stops_the_whole_ruling_and_is_named(cast, judy):
    rows = seen(judy)
    rule(cast, ["C1"], text="肺癌", by=cast.ada)
    response = send(judy, rows.values())
    assert (response.status_code, response.json()["changed"]) == (409, [rows["肺癌"]["mention"]])
    assert "肺癌 (d1)" in response.json()["detail"]
    assert Ruling.objects.count() == 1


def test_undoing_a_batch_leaves_a_later_ruling_alone(cast, judy):
    batch = send(judy, seen(judy).values()).json()["batch"]
    rule(cast, ["C1"], text="肺癌", by=cast.ada)
    for undone in (2, 0):
        result = judy.post(f"{API}rulings/{batch}/undo/").json()
        assert (len(result["undone"]), result["kept"]) == (undone, [cast.mention("肺癌").pk])
    assert (standing(cast), standing(cast, "肺癌")) == (("disputed", None), ("ruled", ("C1",)))


def test_the_page_keeps_its_entries_after_a_refusal_and_unticks_what_changed(cast, judy):
    ticks = {text: f"{row['mention']}:{row['basis']}" for text, row in seen(judy).items()}
    play(cast, "T1", "T2", text="肺癌")
    entries = {"choice": "both_reversed", "reason": "Either fits"}
    refused = judy.post(PAGE + PAIR, {"mention": [ticks["腫瘤"], ticks["肺癌"]], **entries})
    assert refused.status_code == 409
    assert "Either fits" in refused.text
    assert [row["text"] for row in refused.context["rows"] if row["ticked"]] == ["腫瘤"]
    assert judy.post(PAGE + PAIR, {"mention": ticks["腫瘤"], **entries}).status_code == 302
    assert (filled(cast).concepts, filled(cast).alternatives) == (("T2",), (("T1",),))


def test_hidden_mentions_are_not_shown_counted_ruled_on_or_undone(cast, judy):
    rows = seen(judy)
    batch = send(judy, [rows["咳嗽"]]).json()["batch"]
    cast.open_round(cast.judy, mentions=cast.project.mentions.filter(text__in=["腫瘤", "咳嗽"]))
    assert (set(seen(judy)), judy.get(API).json()["count"]) == ({"肺癌"}, 0)
    assert send(judy, [rows["腫瘤"], rows["肺癌"]]).status_code == 403
    assert judy.get(PAGE).context["recent"] == []
    assert judy.post(f"{API}rulings/{batch}/undo/").status_code == 404
