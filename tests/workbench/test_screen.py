"""Labelling in a real browser. The first document's mentions are 腫瘤, 肺癌 and 咳嗽."""

from playwright.sync_api import expect


def highlighted(page):
    return "".join(page.locator("#text .current").all_text_contents())


def test_one_key_picks_and_moves_on_and_the_label_says_how(me):
    me.press("ArrowRight", "Enter")
    shown = me.codes()
    assert me.page.locator(".option[aria-selected], .option[aria-checked=true]").count() == 0
    me.sees(".option", "C34.9")
    version = int(me.page.get_attribute("#rules", "data-version"))
    me.press("2", "Numpad1")
    me.sees("#mention", "腫瘤")
    assert me.saved("text", "answer", "picked_by", "rank", "guideline_version", "stale") == [
        ("肺癌", shown[1], "suggestion", 2, version, 0),
        ("咳嗽", "R2", "suggestion", 1, version, 0),
    ]
    assert me.stored_labels()[0]["candidates"] == shown
    me.sees("#progress-text", "2 / 5")


def test_nil_skip_flag_review_and_undo(me):
    me.press("n", "x", "f")
    me.page.keyboard.type("see 1 <b>")
    me.press("Enter", "s")
    me.sees("#tally", "Answered 2 · Skipped 1 · Untouched 0 · Flagged 1")
    me.sees("#answers", "see 1 <b>")
    me.press("ArrowDown", "ArrowDown", "Enter", "1", "u")
    me.sees("#mention", "肺癌")
    me.sees("#verdict", "Not a condition")
    assert me.saved("text", "state", "answer", "nil_reason", "comment", "picked_by") == [
        ("腫瘤", "answered", "NIL", "no_concept", "", ""),
        ("肺癌", "answered", "NIL", "not_condition", "", ""),
        ("咳嗽", "untouched", "", "", "see 1 <b>", ""),
        ("咳嗽", "skipped", "", "", "see 1 <b>", ""),
        ("肺癌", "answered", "C1", "", "", "suggestion"),
        ("肺癌", "answered", "NIL", "not_condition", "", "undo"),
    ]


def test_several_concepts_come_from_candidates_and_search(me):
    me.press("ArrowRight", "m", "1", "2", "2")
    me.search("おうだん", "黄疸")
    me.press("Enter")
    me.sees("#chosen", "黄疸")
    me.press("Enter")
    assert me.saved("text", "answer") == [("肺癌", "C1|L2")]


def test_browsing_starts_from_a_search_hit(me):
    me.search("肺がん", "肺癌")
    me.press("Tab", "b")
    me.sees("#options", "Narrower")
    me.press("Escape")
    me.sees("#options", "Search results")
    me.press("b")
    me.sees("#options", "Narrower")
    me.press(str(me.codes().index("C2") + 1))
    assert me.saved("answer", "picked_by") == [("C2", "browse")]


def test_the_mouse_does_it_all_and_a_double_click_labels_once(me):
    me.page.locator("#text mark", has_text="肺癌").click()
    me.page.locator(".option[data-code=C1]").dblclick()
    me.sees("#mention", "咳嗽")
    for action in ("skip", "noConcept", "submit"):
        me.page.locator(f"[data-action={action}]").first.click()
    me.sees("#document-name", "d2")
    assert me.saved("text", "answer") == [("肺癌", "C1"), ("咳嗽", ""), ("腫瘤", "NIL")]
    assert me.locked() == ["d1"]


def test_typing_and_arrows_in_the_search_box_leave_the_mention_alone(me):
    me.press("/")
    me.page.keyboard.type("2型糖尿病")
    me.press("ArrowLeft", "ArrowRight", "ArrowRight", "ArrowDown", "ArrowUp")
    me.sees("#options[aria-busy=false] [aria-selected]", "２型糖尿病")
    assert highlighted(me.page) == "腫瘤"
    me.press("Enter")
    assert me.saved("text", "answer", "picked_by") == [("腫瘤", "E1", "search")]


def test_a_key_that_ends_a_conversion_chooses_nothing(me):
    me.search("肺癌", "肺癌")
    for target in ("#search", "body"):
        for key in ("Enter", "1", "Escape"):
            for sign in ({"isComposing": True}, {"keyCode": 229}):
                me.page.dispatch_event(target, "keydown", {"key": key, **sign})
    assert me.saved("answer") == []
    me.page.dispatch_event("#search", "keydown", {"key": "Enter"})
    assert me.saved("answer") == [("C1",)]


def test_a_held_key_labels_one_mention(me):
    for _ in range(4):
        me.page.keyboard.down("s")
    assert me.saved("text") == [("腫瘤",)]


def test_triggered_rules_are_open_and_the_rest_one_key_away(me):
    rules = me.page.locator(".shown-rule:visible")
    expect(rules).to_contain_text(["Masses"])
    expect(rules).to_have_count(1)
    me.press("ArrowRight")
    expect(rules).to_have_count(0)
    me.press("r")
    expect(rules).to_contain_text(["Masses", "Coughs"])
    me.press("?")
    expect(me.page.locator("#help-dialog")).to_be_visible()
    me.press("s", "Escape")
    assert me.saved("state") == []


def test_submit_asks_only_about_untouched_mentions_and_then_locks(me):
    me.press("s", "l")
    me.sees("#submit-dialog[open]", "Untouched mentions: 2")
    me.press("Escape", "s", "s", "l")
    me.sees("#mention", "胃癌")
    me.press("l", "l")
    expect(me.page.locator("#finished")).to_be_visible()
    assert me.locked() == ["d1", "d2"]
    me.press("ArrowLeft", "1", "n", "u")
    me.sees("#message", "locked")
    me.page.goto(me.url)
    me.page.get_by_role("link", name="Review your answers").click()
    me.sees("#tally", "Skipped 3")
    assert len(me.saved("state")) == 3


def test_idle_and_hidden_time_is_not_counted(me):
    me.page.clock.install()
    me.page.reload()
    me.sees("#mention", "腫瘤")
    me.page.clock.fast_forward("10:00")
    me.press("s")
    hide = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    me.sees("#save-state", "All saved")
    me.page.evaluate(hide, True)
    me.page.clock.fast_forward("10:00")
    me.page.evaluate(hide, False)
    me.press("s")
    (idle,), (hidden,) = me.saved("active_ms")
    assert 30_000 <= idle < 60_000 and hidden < 30_000


def test_offsets_count_code_points_and_mentions_may_overlap(annotator):
    me = annotator("alice")
    assert me.page.locator("#text").text_content().startswith("主訴:\r\n咳嗽\r\n肺癌の疑い。𠮷田氏は")
    assert me.page.locator("#text b").count() == 0
    for text in ["肺癌", "肺癌", "肺癌", "ﾊﾟｰｷﾝｿﾝ病", "肺癌"]:
        assert highlighted(me.page) == text
        me.press("1")
    assert me.saved("start", "answer") == [(9, "C1"), (19, "C1"), (27, "C1"), (33, "G1"), (42, "C1")]
    me.press("]")
    me.sees("#document-name", "nested")
    assert me.page.locator("#text").text_content() == "右肺癌術後再発"
    for text in ["右肺癌術後再発", "肺癌", "癌術後"]:
        assert highlighted(me.page) == text
        me.press("ArrowRight")
    for text in ["肺癌", "癌術後", "右肺癌術後再発"]:
        me.page.locator("#text mark", has_text="癌").click()
        assert highlighted(me.page) == text


def test_a_thousand_mentions_and_five_thousand_documents(annotator):
    me = annotator("bob")
    me.press("a", "ArrowLeft")
    me.page.locator("#text mark").last.click()
    me.sees("#position", "1000 / 1000")
    me.sees(".option", "黄疸")
    me.press("1")
    expect(me.page.locator("#text .current")).to_be_in_viewport()
    me.press("d")
    me.sees("#document-range", "1–100 of 5,001")
    me.page.keyboard.insert_text("ＭＡＮＹ-499")
    me.press("ArrowDown", "Enter")
    me.sees("#document-name", "many-4991")
    assert me.saved("answer") == [("L2",)]


def test_a_changed_guideline_reaches_the_screen_and_moves_no_candidate(me):
    me.page.wait_for_load_state("networkidle")
    me.press("s", "ArrowLeft")
    shown = me.codes()
    me.site.server.python("""
        from annotation.corpus.models import Project
        from annotation.guidelines.rules import RuleDraft, save_rule
        from annotation.guidelines.triggers import Triggers
        from annotation.suggestions.models import Suggestion

        draft = RuleDraft(title="Newest", triggers=Triggers(words=["胃癌"]))
        project = Project.objects.get()
        save_rule(project=project, actor=None, draft=draft)
        ranked = {"edition": project.edition, "candidates": [{"code": "G1", "score": 1}]}
        Suggestion.objects.update_or_create(mention=project.mentions.get(text="腫瘤"), defaults=ranked)
    """)
    me.press("s")
    me.sees("#rules", "Newest")
    me.press("]")
    me.sees(".shown-rule:visible", "Newest")
    me.press("u")
    me.sees("#mention", "腫瘤")
    assert me.codes() == shown
    versions = [version for (version,) in me.saved("guideline_version")]
    assert versions == [versions[0], versions[0], versions[0] + 1]
    me.page.reload()
    me.press("ArrowLeft")
    assert me.codes() == ["G1"]
