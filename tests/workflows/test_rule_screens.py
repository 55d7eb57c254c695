from playwright.sync_api import expect

PILOT = """
pilot = cast.open_round(name="Pilot")
for person, answer in ((cast.alice, "T1"), (cast.bob, "T2")):
    for text in ("腫瘤", "肺癌"):
        cast.label(pilot, person, text, answer)
    cast.submit(pilot, person)
add_documents(project=cast.project, documents=[document("d3", "左肺の[腫瘤]。肝の[腫瘤]。[咳嗽]なし。")])
cast.open_round(mentions=cast.project.mentions.filter(document__name="d3"))
"""


def test_a_disagreement_becomes_a_rule_that_annotators_meet(server, visit):
    sessions = server.add_cast(PILOT)
    url = f"{server.start().url}/p/study/"
    judy = visit(f"{url}guideline/draft/1/?first=T1&second=T2", session=sessions["judy"])
    expect(judy.locator("#reach-count")).to_have_text("4 of 8 mentions", timeout=20_000)
    judy.get_by_label("Words in the same sentence").fill("肺")
    expect(judy.locator("#reach-sample li")).to_have_count(3)
    judy.get_by_label("Words in the same sentence").fill("")
    judy.get_by_role("button", name="Swap").click()
    expect(judy.locator(".accepted .chosen")).to_contain_text("腫瘍 T1")
    judy.get_by_role("button", name="Swap").click()
    judy.get_by_role("button", name="Save rule").click()
    expect(judy.locator(".rule-accepted")).to_contain_text("肺腫瘍")
    saved = judy.request.get(f"{server.url}/api/projects/study/guideline/").json()
    assert saved["rules"][0]["examples"][0]["source_mention"] is not None

    alice = visit(f"{url}work/", session=sessions["alice"])
    expect(alice.locator("#changes")).to_contain_text("Rule added")
    alice.keyboard.press("g")
    expect(alice.locator("#changes")).to_be_hidden()

    def pick_rejected():
        alice.keyboard.press("/")
        alice.keyboard.insert_text("T1")
        expect(alice.locator("#options[aria-busy=false] [aria-selected]")).to_contain_text("D48.9")
        alice.keyboard.press("Enter")
        expect(alice.locator("#rejected-dialog .rule-rejected")).to_be_visible()

    pick_rejected()
    alice.keyboard.press("Escape")
    expect(alice.locator("#position")).to_have_text("1 / 3")
    expect(alice.locator("#verdict")).to_have_text("Untouched")
    alice.keyboard.press("Escape")
    pick_rejected()
    alice.keyboard.press("Enter")
    expect(alice.locator("#position")).to_have_text("2 / 3")
    expect(alice.locator("#save-state")).to_have_text("All saved")
    alice.reload()
    expect(alice.locator("#changes")).to_have_count(0)

    judy.get_by_role("link", name="Edit rule 1").click()
    judy.get_by_label("Rule text").fill("Name the site.")
    judy.get_by_role("button", name="Save rule").click()
    judy.get_by_role("link", name="Impact").click()
    alice.keyboard.press("n")
    expect(alice.locator("#changes ins")).to_have_text("Name the site.")
    expect(judy.locator("#touched .rule-rejected")).to_have_count(3, timeout=20_000)
    judy.get_by_label("Tick all").check()
    judy.get_by_role("button", name="Send back for review").click()
    expect(judy.get_by_role("status")).to_contain_text("review: 3")
