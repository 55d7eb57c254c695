"""The whole job in a browser, with four accounts, against a running `goi serve`."""

import re

from playwright.sync_api import expect

from tests.server import ROOT, wait_until
from tests.site.team import (
    create_project,
    download_gold,
    first_admin,
    invite,
    open_tab,
    pick_by_search,
    upload,
)

MEDTXT = """<?xml version="1.0" encoding="utf-8"?>
<root><metadata><name>MedTxt-CR</name></metadata><articles><article id="c1" title="架空の症例">
𠮷田氏は<d certainty="positive">肺がん</d>の疑い。右肺に<d certainty="suspicious">腫瘤</d>、\
<d certainty="positive">ﾊﾟｰｷﾝｿﾝ病</d>あり。<d certainty="negative">発熱</d>はない。
</article></articles></root>"""


def test_from_upload_to_gold_file(server, visit, tmp_path):
    admin = first_admin(server.start(), visit)
    create_project(admin, server, ROOT / "fixtures" / "vocabulary.tsv", "400 concepts")
    (tmp_path / "cases.xml").write_text(MEDTXT, encoding="utf-8")
    admin.get_by_role("link", name="Import documents").click()
    upload(admin, tmp_path / "cases.xml", "1 documents and 4 mentions")

    alice, bob = (invite(admin, visit, name, "annotator") for name in ("alice", "bob"))
    judy = invite(admin, visit, "judy", "adjudicator")
    open_tab(admin, "Guideline")
    admin.get_by_role("button", name="Start with MedNormJ").click()
    open_tab(admin, "Rounds")
    admin.get_by_label("negative (1)").uncheck()
    admin.locator("details:has(#id_unaided) summary").click()
    admin.get_by_label("Percent without suggestions").fill("0")
    admin.get_by_role("button", name="Open the round").click()
    open_tab(admin, "Agreement")
    expect(admin.locator("#overall-n")).to_have_text("0")
    count = "from annotation.suggestions.models import Suggestion\nresult = Suggestion.objects.count()"
    wait_until(lambda: server.python(count))

    for page, tumour in ((alice, "肺腫瘍"), (bob, "腫瘍")):
        open_tab(page, "Label")
        expect(page.locator("#options")).to_contain_text("肺癌")
        page.keyboard.press("1")
        expect(page.locator("#rules-pane").get_by_text("肝腫瘍").first).to_be_visible()
        expect(page.locator("#rules-pane").get_by_text("胸部異常陰影").first).to_be_hidden()
        pick_by_search(page, "腫瘤", tumour)
        if page is bob:
            # The first starter rule rejects the bare name, and he keeps it.
            expect(page.locator("#rejected-dialog")).to_be_visible()
            page.keyboard.press("Enter")
        pick_by_search(page, "ﾊﾟｰｷﾝｿﾝ病", "ぱーきんそんびょう")
        expect(page.locator("#reviewing")).to_be_visible()
        page.keyboard.press("l")
        expect(page.locator("#finished")).to_be_visible()

    expect(admin.locator("#overall-accuracy")).to_have_text("0.667")
    expect(admin.locator("#overall-kappa")).to_have_text("0.571")

    open_tab(judy, "Adjudicate")
    expect(judy.locator("#mention")).to_have_text("腫瘤")
    assert not re.search(r"\b(alice|bob)\b", judy.content())
    judy.keyboard.press("1" if "肺腫瘍" in judy.locator("#sides > *").first.inner_text() else "2")
    expect(judy.locator("#end")).to_be_visible()

    [document] = download_gold(admin)
    assert [
        (document["text"][m["start"] : m["end"]], m["concept_names"], m["status"])
        for m in document["mentions"]
    ] == [
        ("肺がん", ["肺癌"], "agreed"),
        ("腫瘤", ["肺腫瘍"], "ruled"),
        ("ﾊﾟｰｷﾝｿﾝ病", ["パーキンソン病"], "agreed"),
    ]
    assert not re.search("肺|Traceback", server.log.read_text())
