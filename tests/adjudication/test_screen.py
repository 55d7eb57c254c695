from playwright.sync_api import expect

SCENE = """
from annotation.guidelines.models import Rule
from tests.adjudication.scenes import play
Rule.objects.create(project=cast.project, number=1, title="Masses", triggers={"words": ["腫瘤"]})
add_documents(project=cast.project, documents=[document("d3", "".join(f"[症状{i}]、" for i in range(20)))])
round = cast.open_round()
for mention in cast.project.mentions.all():
    cast.label(round, cast.alice, mention.text, "T1")
    cast.label(round, cast.bob, mention.text, "T2")
cast.submit(round, cast.alice)
cast.submit(round, cast.bob)
"""
GOLD = """
from annotation.adjudication.models import Standing
result = {
    s.mention.text: [s.answers.split(), s.nil_reason, s.ruling.rule and s.ruling.rule.number, s.ruling.reason]
    for s in Standing.objects.gold()
}
"""


def test_an_adjudicator_works_through_the_queue(server, visit):
    sessions = server.add_cast(SCENE)
    url = f"{server.start().url}/p/study/adjudicate/"
    page = visit(url, session=sessions["judy"])
    keys = page.keyboard

    def at(text):
        expect(page.locator("#document-text mark")).to_have_text(text)

    def sides():
        return page.locator(".side .code").all_inner_texts()

    at("腫瘤")
    expect(page.locator("[data-rule='1']")).to_be_visible()
    first = sides()
    page.dispatch_event("body", "keydown", {"key": "1", "code": "Digit1", "isComposing": True})
    keys.type("r1\nc2 of a kind\n2")
    at("肺癌")
    expect(page.locator("[data-rule='1']")).to_be_hidden()

    # A ruling that does not get through is not shown as saved, and can be sent again.
    second = sides()
    page.route("**/ruling/", lambda route: route.abort(), times=1)
    keys.press("a")
    expect(page.locator("#problem")).to_contain_text("did not confirm")
    expect(page.locator("#progress")).to_be_empty()
    at("肺癌")
    keys.press("a")
    at("咳嗽")

    page.locator(".side").first.click()
    at("胃癌")
    keys.press("u")
    expect(page.locator("#progress")).to_contain_text("Withdrawn")
    at("咳嗽")
    keys.type("n2")
    at("胃癌")

    # Someone else gets there first.
    other = visit(f"{url}?q=胃癌", session=sessions["ada"])
    expect(other.locator("#mention")).to_have_text("胃癌")
    other.keyboard.type("/いがん\n")
    expect(other.locator("#end")).to_be_visible()
    keys.press("1")
    expect(page.locator("#problem")).to_contain_text("changed in the meantime")
    expect(page.locator(".side", has_text="Gold")).to_contain_text("胃癌")
    keys.press("ArrowRight")

    at("肝障害，黄疸")
    for count, name in enumerate(["肝障害", "黄疸"], 1):
        keys.type(f"/{name}")
        keys.press("Shift+Enter" if count == 1 else "Enter")
        expect(page.locator("#draft-answers")).to_contain_text(name)
    keys.press("Enter")
    for i in range(20):
        at(f"症状{i}")
        keys.press("s")
    expect(page.locator("#left")).to_have_text("Still in this queue: 20")

    assert server.python(GOLD) == {
        "腫瘤": [[first[1]], "", 1, "2 of a kind"],
        "肺癌": [second, "", None, ""],
        "咳嗽": [["NIL"], "not_condition", None, ""],
        "胃癌": [["C4"], "", None, ""],
        "肝障害，黄疸": [["L1|L2"], "", None, ""],
    }

    # A comment, then the rest of the pattern at once but for one exception.
    page.goto(url)
    at("症状0")
    keys.type("t1 to ask\n")
    expect(page.locator("#discussion")).to_contain_text("1 to ask")
    keys.press("p")
    expect(page.locator("#save")).to_contain_text("20")
    for key in ("ArrowDown", "ArrowDown", "Space"):
        keys.press(key)
    keys.type("/いがん\n")
    expect(page.locator("#other-name")).to_have_text("胃癌")
    keys.press("Enter")
    expect(page.locator(".contexts li")).to_have_count(1)
    page.get_by_role("button", name="Undo all 19").click()
    expect(page.locator(".contexts li")).to_have_count(20)
