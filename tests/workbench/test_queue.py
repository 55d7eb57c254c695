"""No answer is lost, and none is shown as saved before it is."""

import json

import pytest
from playwright.sync_api import expect

LABELS = "**/labels/*"


def storage(page):
    return page.evaluate("JSON.stringify(Object.entries(localStorage))")


def test_work_goes_on_through_a_server_restart_and_the_lock_comes_last(me):
    me.page.wait_for_load_state("networkidle")
    me.site.server.stop()
    try:
        me.press("s", "1", "1", "l")
        me.sees("#mention", "胃癌")
        me.press("1")
        me.sees("#save-state", "5 not yet saved")
        me.sees("#problems", "not answering")
        assert me.stored_labels() == [] and me.locked() == []
    finally:
        me.site.server.start()
    assert me.saved("text", "answer") == [("腫瘤", ""), ("肺癌", "C1"), ("咳嗽", "R2"), ("胃癌", "C4")]
    assert me.locked() == ["d1"]
    assert storage(me.page) == "[]"


def test_pending_answers_survive_a_reload_and_hold_no_text(me):
    me.page.route(LABELS, lambda route: route.fulfill(status=503))
    me.search("肺がん", "肺癌")
    me.press("Enter", "n")
    me.page.reload()
    me.sees("#mention", "咳嗽")
    me.sees("#save-state", "2 not yet saved")
    assert storage(me.page).isascii()
    me.page.goto(f"{me.url}?all")
    me.sees("#save-state", "2 not yet saved")
    me.page.unroute(LABELS)
    assert me.saved("answer", "stale") == [("C1", 0), ("NIL", 0)]


def test_a_save_whose_reply_is_lost_is_stored_once(me):
    me.page.route(LABELS, lambda route: (route.fetch(), route.abort()), times=2)
    me.press("n", "s")
    assert me.saved("text", "stale") == [("腫瘤", 0), ("肺癌", 0)]


def test_an_expired_csrf_cookie_is_renewed(me):
    me.page.context.clear_cookies(name="goi_csrf")
    me.press("n")
    assert me.saved("answer") == [("NIL",)]


def test_answers_wait_for_their_owner_to_sign_in_again(me, annotator):
    other = annotator()
    me.page.context.clear_cookies(name="goi_session")
    me.press("n", "n", "n", "l")
    expect(me.page.get_by_role("link", name="Sign in again")).to_be_visible()
    me.sign_in_as(other.name)
    with me.page.expect_response(LABELS) as retried:
        pass
    assert retried.value.status == 401
    me.sees("#save-state", "4 not yet saved")
    me.page.goto(me.url)
    me.sees("#mention", "腫瘤")
    assert me.saved("answer") == other.stored_labels() == other.locked() == []
    me.sign_in_as(me.name)
    me.page.goto(me.url)
    me.sees("#document-name", "d2")
    assert me.saved("answer") == [("NIL",)] * 3
    assert me.locked() == ["d1"]


TWENTY_MENTIONS = """
add_documents(project=cast.project, documents=[document("twenty", "[咳嗽]が続く。" * 20)])
cast.open_round(mentions=cast.project.mentions.filter(document__name="twenty"))
for user in (cast.alice, cast.bob):
    user.set_password("a long walk")
    user.save()
"""
STORED = """
from annotation.labelling.models import Label
fields = ["assignment__annotator__username", "assignment__mention__start", "nil_reason"]
result = list(Label.objects.order_by("id").values_list(*fields))
"""


@pytest.mark.slow
def test_twenty_offline_answers_arrive_from_their_owner_and_from_nobody_else(server, visit):
    sessions = server.add_cast(TWENTY_MENTIONS)
    page = visit(f"{server.start().url}/p/study/work/", session=sessions["alice"])
    expect(page.locator("#mention")).to_contain_text("咳嗽")
    state, sent = page.locator("#save-state"), []

    def sign_in(name):
        page.fill("[name=username]", name)
        page.fill("[name=password]", "a long walk")
        with page.expect_navigation():
            page.press("[name=password]", "Enter")

    page.context.set_offline(True)
    for key in "nx" * 10:
        page.keyboard.press(key)
    expect(state).to_contain_text("20 not yet saved")
    page.context.clear_cookies(name="goi_session")
    page.context.set_offline(False)
    page.reload()

    page.on("request", lambda request: "/labels/" in request.url and sent.append(request.url))
    sign_in("bob")
    expect(page.locator("#mention")).to_contain_text("咳嗽")
    # The queue keeps its order, so anything of Alice's would have gone before this.
    with page.expect_response(LABELS):
        page.keyboard.press("n")
    expect(state).to_contain_text("All saved")
    assert len(sent) == 1 and server.python(STORED) == [["bob", 0, "no_concept"]]

    with page.expect_navigation():
        page.get_by_role("button", name="Sign out").click()
    sign_in("alice")
    page.goto(f"{server.url}/p/study/work/")
    page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.startsWith('goi.queue.'))")
    expect(state).to_contain_text("All saved")
    reasons = ["no_concept", "not_condition"] * 10
    assert server.python(STORED)[1:] == [["alice", 6 * i, reason] for i, reason in enumerate(reasons)]


def test_the_stale_tab_is_told_and_both_answers_are_kept(me):
    first, second = me.page, me.page.context.new_page()
    second.goto(me.url)
    me.press("n")
    me.sees("#save-state", "All saved")
    me.page = second
    me.press("x")
    me.sees("#problems", "Another tab had answered")
    assert me.saved("nil_reason", "stale") == [("no_concept", 0), ("not_condition", 1)]
    me.page = first
    me.press("ArrowLeft")
    me.sees("#verdict", "Not a condition")


def test_a_refused_answer_is_shown_as_such_and_holds_back_the_lock(me):
    def with_unknown_code(route):
        route.continue_(post_data=json.dumps({**route.request.post_data_json, "concepts": ["NOPE"]}))

    me.page.route(LABELS, with_unknown_code, times=1)
    me.press("ArrowRight", "1")
    me.sees("#problems", "The code NOPE is not in the vocabulary.")
    me.sees("#save-state", "1 refused")
    me.press("ArrowLeft")
    me.sees("#verdict", "Untouched")
    me.press("l", "l")
    me.sees("#save-state", "2 refused")
    assert me.stored_labels() == [] and me.locked() == []
    for _ in range(2):
        me.page.get_by_role("button", name="Send again").first.click()
    assert me.saved("answer") == [("C1",)]
    assert me.locked() == ["d1"]


def test_answers_are_sent_where_the_browser_stores_nothing(me):
    me.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    me.page.route(LABELS, lambda route: route.abort())
    me.press("n")
    me.sees("#problems", "Keep this tab open")
    me.page.unroute(LABELS)
    assert me.saved("answer") == [("NIL",)]
