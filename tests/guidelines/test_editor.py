from playwright.sync_api import expect


def test_a_rule_is_written_in_the_browser_and_a_second_editor_is_warned(server, visit):
    sessions = server.add_cast()
    url = f"{server.start().url}/p/study/guideline/"
    judy = visit(f"{url}rules/new/", session=sessions["judy"])
    judy.get_by_label("Rule title").fill("Name the site")
    judy.get_by_label("Words in the mention").fill("腫瘍、腫瘤")
    judy.get_by_role("button", name="Add an example").click()
    judy.keyboard.type("腫瘍")
    judy.get_by_role("button", name="Save rule").click()
    expect(judy.get_by_role("alert")).to_contain_text("needs an accepted or a rejected answer")
    judy.locator(".accepted [type=search]").fill("胃腫瘍")
    judy.keyboard.press("Enter")
    expect(judy.locator(".accepted .chosen")).to_contain_text("T3")
    judy.locator(".rejected .nil").check()
    judy.get_by_role("button", name="Save rule").click()
    expect(judy.locator(".rule-accepted")).to_contain_text("胃腫瘍")
    expect(judy.locator(".rule-rejected")).to_contain_text("NIL")
    expect(judy.locator(".triggers")).to_contain_text("腫瘍 / 腫瘤")

    ada = visit(f"{url}rules/1/", session=sessions["ada"])
    judy.get_by_role("link", name="Edit rule 1").click()
    judy.get_by_label("Rule text").fill("Judy's text")
    judy.get_by_role("button", name="Save rule").click()
    expect(judy.locator(".rule-body")).to_have_text("Judy's text")
    ada.get_by_label("Rule text").fill("Ada's text")
    ada.get_by_role("button", name="Save rule").click()
    expect(ada.get_by_role("alert")).to_contain_text("changed in version 2")
    ada.get_by_role("button", name="Replace it with mine").click()
    expect(ada.locator(".rule-body")).to_have_text("Ada's text")
    expect(ada.locator(".rule-rejected")).to_contain_text("NIL")

    ada.get_by_role("link", name="Edit rule 1").click()
    ada.on("dialog", lambda dialog: dialog.accept())
    ada.get_by_role("button", name="Retire rule").click()
    ada.get_by_role("button", name="Start with MedNormJ").click()
    expect(ada.locator(".rule")).to_have_count(3)
