"""Steps that people take in the browser, for tests that go from start to finish."""

import json
import re

from playwright.sync_api import expect

PASSWORD = "correct horse battery"


def create_account(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same password again").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible(timeout=20_000)
    return page


def first_admin(server, visit):
    return create_account(visit(re.search(r"first admin: (\S+)", server.log.read_text())[1]), "ada")


def open_tab(page, name):
    page.get_by_role("banner").get_by_role("link", name=name, exact=True).click()


def upload(page, path, outcome):
    page.locator("input[type=file]").set_input_files(path)
    page.locator("form:has(input[type=file]) button.primary").click()
    expect(page.get_by_text(outcome)).to_be_visible(timeout=60_000)
    page.get_by_role("link", name="Continue").click()


def create_project(admin, server, vocabulary, outcome):
    open_tab(admin, "Vocabularies")
    admin.get_by_label("Vocabulary name").fill("master")
    upload(admin, vocabulary, outcome)
    admin.goto(f"{server.url}/projects/new/")
    admin.get_by_label("Project name").fill("Study")
    admin.get_by_label("Short name").fill("study")
    admin.get_by_role("button", name="Create project").click()


def invite(admin, visit, username, role):
    open_tab(admin, "People")
    admin.locator("#invite select").select_option(role)
    admin.get_by_role("button", name="Create invitation link").click()
    return create_account(visit(admin.locator("#secret").input_value()), username)


def pick_by_search(page, mention, name):
    expect(page.locator("#mention")).to_have_text(mention)
    page.keyboard.press("/")
    page.keyboard.insert_text(name)
    page.keyboard.press("Enter")


def download_gold(admin):
    open_tab(admin, "Export")
    with admin.expect_download() as download:
        admin.get_by_role("form", name="Gold").get_by_role("button", name="Download").click()
    return [json.loads(line) for line in download.value.path().read_bytes().splitlines()]
