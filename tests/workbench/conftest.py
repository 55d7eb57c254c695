"""One real server for all browser tests. Each test takes an annotator of its own."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.server import Server

SETUP = r"""
from annotation.guidelines.rules import RuleDraft, save_rule
from annotation.guidelines.triggers import Triggers

for title, word in [("Masses", "腫瘤"), ("Coughs", "咳嗽")]:
    draft = RuleDraft(title=title, body="Text", triggers=Triggers(words=[word]), examples=[])
    save_rule(project=cast.project, actor=None, draft=draft)
spans = [(0, 7), (1, 3), (2, 5)]
add_documents(project=cast.project, documents=[
    document("offsets", "主訴:\r\n咳嗽\r\n[肺癌]の疑い。𠮷田氏は[肺癌]。"
        "葛\U000e0100飾区で[肺癌]。<b>[ﾊﾟｰｷﾝｿﾝ病]と[肺癌]"),
    Document("nested", "右肺癌術後再発", mentions=[Mention(s, e, "右肺癌術後再発"[s:e]) for s, e in spans]),
    document("long", "本日も[胃癌]について説明した。" * 999 + "[黄疸]"),
    *(document(f"many-{i:04}", "[咳嗽]") for i in range(5000)),
])
people = [cast.join(f"a{i}", Role.ANNOTATOR) for i in range(30)]
cast.open_round(*people, mentions=cast.project.mentions.filter(document__name__in=["d1", "d2"]))
cast.open_round(cast.alice, mentions=cast.project.mentions.filter(document__name__in=["offsets", "nested"]))
cast.open_round(cast.bob, mentions=cast.project.mentions.filter(document__name__regex="^(long|many)"))
"""


class Site:
    def __init__(self, folder):
        self.server = Server(folder)
        self.sessions = self.server.add_cast(SETUP)
        self.unused = (f"a{i}" for i in range(30))

    def rows(self, sql, *values):
        with closing(sqlite3.connect(self.server.data_dir / "goi.sqlite3")) as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute(sql, values)]


class Annotator:
    def __init__(self, site, visit, name=None):
        self.site, self.name = site, name or next(site.unused)
        self.url = f"{site.server.url}/p/study/work/"
        self.page = visit(self.url, session=site.sessions[self.name])
        expect(self.page.locator("#progress-text")).to_contain_text("Mentions", timeout=20_000)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def sees(self, selector, text):
        expect(self.page.locator(selector).first).to_contain_text(text, timeout=20_000)

    def search(self, query, first_hit):
        self.press("/")
        self.page.keyboard.insert_text(query)
        self.sees("#options[aria-busy=false] [aria-selected]", first_hit)

    def codes(self):
        return self.page.locator(".option").evaluate_all("rows => rows.map(row => row.dataset.code)")

    def sign_in_as(self, name):
        cookie = {
            "name": "goi_session",
            "value": self.site.sessions[name],
            "domain": "127.0.0.1",
            "path": "/",
        }
        self.page.context.add_cookies([cookie])

    def stored_labels(self):
        labels = self.site.rows(
            "SELECT l.*, m.text, m.start FROM labelling_label l"
            " JOIN labelling_assignment a ON a.id = l.assignment_id"
            " JOIN corpus_mention m ON m.id = a.mention_id"
            " JOIN accounts_user u ON u.id = a.annotator_id WHERE u.username = ? ORDER BY l.id",
            self.name,
        )
        return [{**label, "candidates": json.loads(label["candidates"])} for label in labels]

    def saved(self, *fields):
        """These fields of each label, once the screen says that all are saved."""
        self.sees("#save-state", "All saved")
        return [tuple(label[field] for field in fields) for label in self.stored_labels()]

    def locked(self):
        rows = self.site.rows(
            "SELECT DISTINCT d.name FROM labelling_assignment a"
            " JOIN corpus_document d ON d.id = a.document_id"
            " JOIN accounts_user u ON u.id = a.annotator_id WHERE u.username = ? AND a.locked_at IS NOT NULL",
            self.name,
        )
        return sorted(row["name"] for row in rows)


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("workbench") / "data")
    try:
        site.server.start()
        yield site
    finally:
        site.server.stop()


@pytest.fixture
def annotator(visit, site):
    return lambda name=None: Annotator(site, visit, name)


@pytest.fixture
def me(annotator):
    return annotator()
