"""Teams that bring their own files, in a browser."""

import json

import pytest
import xlsxwriter
from playwright.sync_api import expect

from tests.server import ROOT, wait_until
from tests.shared_data import shared_file
from tests.site.team import (
    create_project,
    download_gold,
    first_admin,
    invite,
    open_tab,
    pick_by_search,
    upload,
)

pytestmark = pytest.mark.slow


def test_an_excel_sheet_of_raw_reports_becomes_a_gold_export(server, visit, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "reports.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "架空の読影レポート一覧")
        sheet.write_row(2, 0, ["検査番号", "所見"])
        sheet.write_row(3, 0, [1001, "𠮷田氏は以前から肺がんで通院している。\n本日は黄疸を認めた。"])
    admin = first_admin(server.start(), visit)
    create_project(admin, server, ROOT / "fixtures" / "vocabulary.tsv", "400 concepts")
    admin.get_by_role("link", name="Import documents").click()
    admin.locator("input[type=file]").set_input_files(tmp_path / "reports.xlsx")
    admin.locator("form:has(input[type=file]) button.primary").click()
    expect(admin.get_by_role("region", name="First rows")).to_contain_text("肺がん")
    admin.get_by_role("button", name="Import", exact=True).click()
    admin.get_by_role("link", name="Continue").click(timeout=60_000)
    annotators = [invite(admin, visit, name, "annotator") for name in ("alice", "bob")]

    def can_open_round():
        open_tab(admin, "Rounds")
        return admin.get_by_role("button", name="Open the round").count()

    wait_until(can_open_round)
    admin.get_by_role("button", name="Open the round").click()
    for page in annotators:
        open_tab(page, "Label")
        pick_by_search(page, "肺がん", "肺癌")
        pick_by_search(page, "黄疸", "黄疸")
        expect(page.locator("#reviewing")).to_be_visible()
        page.keyboard.press("l")
        expect(page.locator("#finished")).to_be_visible()

    [report] = download_gold(admin)
    assert report["id"] == "1001"
    assert [(report["text"][m["start"] : m["end"]], m["concept_names"]) for m in report["mentions"]] == [
        ("肺がん", ["肺癌"]),
        ("黄疸", ["黄疸"]),
    ]


def test_ncbi_with_medic_goes_through_an_english_round(server, visit):
    medic, corpus = shared_file("en/medic.tsv"), shared_file("en/NCBIdevelopset_corpus.txt")
    admin = first_admin(server.start(), visit)
    create_project(admin, server, medic, "11,915 concepts")
    admin.get_by_role("link", name="Import documents").click()
    upload(admin, corpus, "100 documents and 787 mentions")
    annotators = [invite(admin, visit, name, "annotator") for name in ("alice", "bob")]
    open_tab(admin, "Rounds")
    admin.get_by_label("Random sample from each source").fill("1")
    admin.get_by_role("button", name="Open the round").click()

    for page in annotators:
        open_tab(page, "Label")
        expect(page.locator("#mention")).not_to_be_empty()
        pick_by_search(page, page.locator("#mention").inner_text(), "yellow fever")
        expect(page.locator("#reviewing")).to_be_visible()
        page.keyboard.press("l")
        expect(page.locator("#finished")).to_be_visible()

    # They agree with each other but not with the corpus, which reopens its gold.
    report = json.loads(server.goi("agreement", "--project", "study", "--json").stdout)
    assert (report["overall"]["n"], report["overall"]["accuracy"]) == (1, 1)
    open_tab(admin, "Adjudicate")
    expect(admin.locator("#sides")).to_contain_text("Yellow Fever")
    assert sum(len(abstract["mentions"]) for abstract in download_gold(admin)) == 786
