import pytest
from playwright.sync_api import expect

TEXT = "主訴:\r\n咳嗽\r\n肺癌の疑い\r\n右肺癌術後再発\r\n"
TEXT += "𠮷田氏は肺癌。葛\U000e0100飾区で肺癌。ﾊﾟｰｷﾝｿﾝ病と肺癌。肝障害，黄疸"
SETUP = f"""
add_documents(project=cast.project, documents=[Document("d3", {TEXT!r})])
round = cast.open_round()
cast.label(round, cast.alice, "肺癌", "C1")
cast.submit(round, cast.alice, "d1")
"""
# The left edge of the first character at these UTF-16 offsets, and the right edge of the last.
EDGES = """([start, end]) => [[start, "left", 1], [end - 1, "right", -1]].map(([at, side, inward]) => {
  const walker = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
  while (at >= walker.nextNode().length) at -= walker.currentNode.length;
  const range = new Range();
  range.setStart(walker.currentNode, at);
  range.setEnd(walker.currentNode, at + 1);
  const box = range.getBoundingClientRect();
  return [box[side] + inward, box.top + box.height / 2];
})"""


@pytest.fixture(autouse=True)
def _patience():
    expect.set_options(timeout=20_000)
    yield
    expect.set_options(timeout=None)


def span(before, text):
    start = TEXT.index(before + text) + len(before)
    return start, start + len(text), text


def drag(page, before, text):
    units = [len(TEXT[:offset].encode("utf-16-le")) // 2 for offset in span(before, text)[:2]]
    first, last = page.evaluate(EDGES, units)
    page.mouse.move(*first)
    page.mouse.down()
    page.mouse.move(*last, steps=2)
    page.mouse.up()


def press(page, keys, until):
    for key in keys.split():
        page.keyboard.press(key)
    expect(page.locator("#message")).to_have_text(until)


def stored(page):
    reply = page.evaluate("fetch('/api/projects/study/documents/3/spans/').then((r) => r.json())")
    return {(m["start"], m["end"], m["text"]) for m in reply["mentions"]}


def test_spans_are_edited_by_mouse_and_keyboard_and_an_open_screen_follows(server, visit):
    sessions = server.add_cast(SETUP)
    server.start()
    page = visit(f"{server.url}/p/study/spans/3/", session=sessions["judy"])

    picks = [("右", "肺癌"), ("術後", "再発"), ("咳嗽\r\n", "肺癌"), ("𠮷田氏は", "肺癌"), ("飾区で", "肺癌")]
    picks += [("", "ﾊﾟｰｷﾝｿﾝ病"), ("病と", "肺癌")]
    for count, pick in enumerate(picks, 1):
        drag(page, *pick)
        page.get_by_role("button", name="Add the selection").click()
        expect(page.locator("#count")).to_have_text(str(count))
    wanted = {span(*pick) for pick in picks}
    assert stored(page) == wanted and (9, 11, "肺癌") in wanted
    assert page.locator("#text mark").all_text_contents() == [text for *_, text in sorted(wanted)]

    press(page, "k q", "Selected: 。ﾊﾟｰｷﾝｿﾝ病")
    press(page, "w w", "Selected: ｰｷﾝｿﾝ病")
    press(page, "k q q q q r", "Changed to: 葛\U000e0100飾区で肺癌")
    assert span("", "葛\U000e0100飾区で肺癌") in stored(page)
    press(page, "u", "The last edit was undone.")
    page.keyboard.press("/")
    page.keyboard.insert_text("肝障害，黄疸")
    press(page, "Enter", "Selected: 肝障害，黄疸")
    press(page, "a 2 ArrowRight ArrowRight ArrowRight Shift+ArrowRight s", "Split into: 肝障害 / 黄疸")
    expect(page.locator("#mentions .badge")).to_have_text(["Suspicious"] * 2)
    press(page, "d", "Deleted: 肝障害")
    assert stored(page) == wanted | {span("，", "黄疸")}

    bob = visit(f"{server.url}/p/study/work/1/", session=sessions["bob"])
    alice = visit(f"{server.url}/p/study/work/1/", session=sessions["alice"])
    expect(alice.locator("#progress-text")).to_contain_text("Submitted 1 / 2")
    expect(bob.locator("#mention")).to_have_text("腫瘤")
    for number in (2, 1):
        page.keyboard.press("[")
        page.wait_for_url(f"**/spans/{number}/")
    press(page, "j p p p r", "Changed to: 肺癌の疑い")

    # Bob's save brings the news, just as he arrives at the mention that is gone.
    bob.keyboard.press("n")
    expect(bob.locator("#spans-notice")).to_contain_text("d1")
    expect(bob.locator("#answers .answer > :nth-child(2)")).to_have_text(["腫瘤", "肺癌の疑い", "咳嗽"])
    expect(bob.locator("#reviewing")).to_be_visible()

    # Alice had submitted that document. It comes back for the new mention alone.
    for key in "nnl":
        alice.keyboard.press(key)
    expect(alice.locator("#progress-text")).to_contain_text("Submitted 1 / 2")
    expect(alice.locator("#mention")).to_have_text("肺癌の疑い")
    press(alice, "ArrowLeft n", "These answers are locked and can only be read.")
    for key in ("ArrowRight", "n", "l"):
        alice.keyboard.press(key)
    expect(alice.locator("#finished")).to_be_visible()
