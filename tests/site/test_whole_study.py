"""From pilot through a rule and the main round to a release, in a browser."""

import hashlib
import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.site.team import open_tab, pick_by_search

pytestmark = pytest.mark.slow

REPORTS = """
cast.project.documents.all().delete()
reports = [document(f"r{n}", f"{n}日目。右肺に[腫瘤]を認める。", source="RR") for n in range(5)]
add_documents(project=cast.project, documents=reports)
"""


def open_round(admin, name, fields):
    open_tab(admin, "Rounds")
    admin.get_by_label("Name of the round").fill(name)
    fields(admin)
    admin.get_by_role("button", name="Open the round").click()


def label_all(page, count, name):
    open_tab(page, "Label")
    for _ in range(count):
        expect(page.locator("#choosing")).to_be_visible()
        pick_by_search(page, "腫瘤", name)
        expect(page.locator("#reviewing")).to_be_visible()
        page.keyboard.press("l")
    expect(page.locator("#finished")).to_be_visible()


def test_a_pilots_disagreement_becomes_a_rule_and_the_study_a_release(server, visit):
    sessions = server.add_cast(REPORTS)
    home = f"{server.start().url}/p/study/"
    admin, alice, bob, judy = (
        visit(home, session=sessions[name]) for name in ("ada", "alice", "bob", "judy")
    )

    open_round(admin, "Pilot", lambda page: page.get_by_label("Random sample from each source").fill("3"))
    label_all(alice, 3, "肺腫瘍")
    label_all(bob, 3, "腫瘍")
    open_tab(judy, "Agreement")
    expect(judy.locator("#overall-accuracy")).to_have_text("0.000")

    judy.get_by_role("link", name="Disagreements", exact=True).click()
    patterns = judy.url
    judy.get_by_role("link", name="Draft a rule").first.click()
    with judy.expect_navigation():
        judy.get_by_role("button", name="Save rule").click()
    judy.goto(patterns)
    judy.get_by_role("link", name="Rule on all").first.click()
    judy.locator(".choices label", has_text="肺腫瘍").first.click()
    with judy.expect_navigation():
        judy.locator("#save").click()

    open_round(admin, "Main", lambda page: page.get_by_label("Mentions to draw from").select_option("new"))
    for page in (alice, bob):
        open_tab(page, "Label")
        expect(page.locator("#rules-pane ins").first).to_be_visible()
        expect(page.locator("#rules-pane .rule-accepted").last).to_contain_text("肺腫瘍")
        label_all(page, 2, "肺腫瘍")
    open_tab(judy, "Agreement")
    expect(judy.locator("#overall-accuracy")).to_have_text("1.000")

    admin.goto(f"{home}export/releases/")
    admin.get_by_label("Release name").fill("v1")
    admin.get_by_label("Language of the card").select_option("en")
    admin.get_by_role("button", name="Make a release").click()
    admin.get_by_role("link", name="Continue").click(timeout=90_000)
    with admin.expect_download() as download:
        admin.get_by_role("button", name="Download the zip").click()
    assert hashlib.sha256(download.value.path().read_bytes()).hexdigest() in admin.content()
    with zipfile.ZipFile(download.value.path()) as release:
        lines = [
            line
            for name in release.namelist()
            if name.endswith(".jsonl")
            for line in release.read(name).splitlines()
        ]
        card = release.read("README.md").decode()
    gold = sorted((m["status"], *m["concepts"]) for line in lines for m in json.loads(line)["mentions"])
    assert gold == [("agreed", "T2")] * 2 + [("ruled", "T2")] * 3
    assert "Pilot" in card
    assert "Main" in card
