from playwright.sync_api import expect

SET_UP = """
from annotation.guidelines.starter import add_starter_rules
from annotation.jobs.models import Job
from tests.rewriting.desk import Desk
Desk(cast).link({"ゴホゴホ": "R2", "顔が黄色い": "L2"})
add_starter_rules(project=cast.project, actor=cast.ada, language="ja")
Job.objects.all().delete()
"""


def test_a_sentence_goes_from_draft_to_approval_by_keyboard(server, visit, tmp_path):
    sessions = server.add_cast(SET_UP)
    server.start()
    queue = server.url + "/p/study/rewrite/next/"
    page, rival = (visit(queue, session=sessions[name], locale="ja-JP") for name in ("alice", "bob"))
    text, rows = page.locator("#text"), page.locator("#sentences li")

    expect(text).to_have_value("𠮷田です😊")
    page.keyboard.press("Alt+m")
    expect(rows).to_have_count(3)
    page.keyboard.press("Alt+s")
    page.locator("#letters span", has_text="朝").click()
    page.keyboard.press("Enter")
    expect(rows).to_have_count(4)
    page.keyboard.press("Alt+l")
    expect(text).to_have_value("朝から咳嗽が止まりません。")
    expect(page.locator("#constraints .success")).to_have_count(2)

    rival.keyboard.press("Alt+ArrowDown")
    rival.fill("#text", "咳嗽がある。")
    rival.keyboard.press("Control+Enter")
    expect(rival.locator("#text")).to_have_value("鏡を見たら黄疸です。")

    text.fill("朝からゴホゴホと咳嗽が続く。")
    expect(page.locator("#constraints .error")).to_contain_text("ゴホゴホ")
    page.context.set_offline(True)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#problem")).to_contain_text("保存を確認できませんでした")
    page.context.set_offline(False)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#history")).to_contain_text("咳嗽がある。")
    expect(text).to_have_value("朝からゴホゴホと咳嗽が続く。")
    expect(page.locator("#diff ins").first).to_be_visible()
    page.screenshot(path=tmp_path / "rewrite.png")
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    page.keyboard.press("Control+Enter")
    expect(text).to_have_value("鏡を見たら黄疸です。")
    page.keyboard.press("Control+Enter")
    expect(text).to_have_value("なんか変です。")

    review = visit(queue + "?queue=review", session=sessions["judy"])
    expect(review.locator("#text")).to_have_value("朝からゴホゴホと咳嗽が続く。")
    review.fill("#text", "朝から咳嗽が続く。")
    review.keyboard.press("Control+Enter")
    expect(review.locator("#text")).to_have_value("鏡を見たら黄疸です。")
    review.keyboard.press("Alt+r")
    review.keyboard.type("Plain style, please")
    review.keyboard.press("Enter")
    expect(review.get_by_text("No sentence is waiting for review.")).to_be_visible()
    document_id = review.get_by_role("link", name="blog").get_attribute("href").split("/")[-2]
    stored = review.request.get(f"{server.url}/api/projects/study/documents/{document_id}/sentences/").json()[
        "sentences"
    ]
    assert [sentence["state"] for sentence in stored] == ["left_out", "approved", "returned", "unwritten"]
    assert stored[1]["rewrite"] == "朝から咳嗽が続く。"
