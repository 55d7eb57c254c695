from annotation.adjudication.reviews import request_review
from tests.adjudication.scenes import listed, play, rule, undo


def addresses(cast):
    pk = cast.mention("腫瘤").pk
    return f"/p/study/adjudicate/mentions/{pk}/", f"/api/projects/study/cases/{pk}/"


def test_the_history_runs_in_time_order_and_names_annotators_only_once_settled(cast):
    page, api = addresses(cast)
    judy = cast.client(cast.judy)
    play(cast, "T1", "T2")
    rule(cast, ["T1"])
    assert "alice" in judy.get(page).text
    undo(cast)
    request_review(project=cast.project, mention_ids=[cast.mention("腫瘤").pk], reason="Why?", actor=cast.ada)
    judy.post(page, {"text": "<b>Ask</b>"})
    events = judy.get(f"{api}history/").json()["events"]
    assert [(e["kind"], e["by"], [answer["key"] for answer in e["answers"]]) for e in events] == [
        ("label", None, ["T1"]),
        ("label", None, ["T2"]),
        ("ruling", "judy", ["T1"]),
        ("undo", "judy", ["T1"]),
        ("review", "ada", []),
        ("comment", "judy", []),
    ]
    shown = judy.get(page).text
    assert "alice" not in shown
    assert "&lt;b&gt;Ask" in shown


def test_what_was_never_submitted_is_not_in_the_history(cast):
    round = play(cast, "G1", "C4", submit=False)
    cast.label(round, cast.alice, "腫瘤", "T1")
    cast.submit(round, cast.alice)
    events = cast.client(cast.judy).get(f"{addresses(cast)[1]}history/").json()["events"]
    assert [event["answers"][0]["key"] for event in events] == ["T1"]


def test_a_comment_is_stored_once_shown_on_the_case_and_kept_from_the_blind(cast):
    page, api = addresses(cast)
    play(cast, "T1", "T2")
    ada = cast.client(cast.ada)
    sent = [ada.post(f"{api}comments/", {"text": text}).status_code for text in ("要確認", "要確認", " ")]
    assert sent == [200, 200, 400]
    assert [(c["by"], c["text"]) for c in listed(cast)["results"][0]["discussion"]] == [("ada", "要確認")]
    cast.open_round(cast.ada)
    assert ada.get(page).status_code == ada.get(f"{api}history/").status_code == 403
    assert ada.post(f"{api}comments/", {"text": "x"}).status_code == 403
