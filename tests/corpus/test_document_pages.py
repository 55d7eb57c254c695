import html
import random
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.corpus.documents import add_documents
from annotation.corpus.projects import create_project
from annotation.corpus.templatetags.highlighting import highlighted
from normalizers.documents import Mention
from tests.cast import document

PAGES, API = "/p/study/documents/", "/api/projects/study/documents/"


def paths(cast, name):
    pk = cast.project.documents.get(name=name).pk
    return [PAGES, API, f"{PAGES}{pk}/", f"{API}{pk}/"]


def test_only_admins_see_documents_and_only_their_projects(cast):
    for user, status in ((cast.ada, 200), (cast.judy, 403), (cast.otto, 404)):
        assert {cast.client(user).get(path).status_code for path in paths(cast, "d1")} == {status}
    other = create_project(slug="other", edition=cast.project.edition, actor=None)
    add_documents(project=other, documents=[document("x", "[肺癌]")])
    for base in (PAGES, API):
        assert cast.client(cast.ada).get(f"{base}{other.documents.get().pk}/").status_code == 404


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ({}, ["d1", "d2", "d3"]),
        ({"q": "D2"}, ["d2"]),
        ({"q": "咳嗽"}, ["d1"]),
        ({"q": "ct"}, ["d3"]),
        ({"q": "%"}, []),
        ({"source": "CR"}, ["d2"]),
        ({"source": "CR", "q": "咳嗽"}, []),
    ],
)
def test_documents_are_filtered_by_id_text_and_source(cast, query, names):
    add_documents(project=cast.project, documents=[document("d3", "胸部ＣＴ")])
    ada = cast.client(cast.ada)
    assert [d.name for d in ada.get(PAGES, query).context["page"]] == names
    assert [d["id"] for d in ada.get(API, query).json()["results"]] == names


def test_a_document_has_its_current_mentions_and_no_answers(cast):
    cast.label(cast.open_round(), cast.alice, "胃癌", "C4")
    cast.project.mentions.filter(text="肝障害，黄疸").update(retired_at=timezone.now())
    ada, text = cast.client(cast.ada), "𠮷田氏は胃癌の術後。\r\n肝障害，黄疸が出現した。"
    mentions = [{"start": 4, "end": 6, "text": "胃癌"}]
    assert ada.get(paths(cast, "d2")[3]).json() == {
        "id": "d2",
        "source": "CR",
        "text": text,
        "mentions": mentions,
    }
    listed = ada.get(API).json()["results"][1]
    assert (listed["length"], listed["mention_count"]) == (len(text), 1)
    assert re.findall("<mark.*?>(.*?)<", ada.get(paths(cast, "d2")[2]).text) == ["胃癌"]


def test_queries_are_constant_with_5000_documents_and_1000_mentions(cast):
    ada = cast.client(cast.ada)

    def queries(name):
        urls = paths(cast, name)
        with CaptureQueriesContext(connection) as captured:
            assert {ada.get(url).status_code for url in urls} == {200}
        return len(captured)

    few = queries("d1")
    many = [document(f"n{i}", "[肺癌]の疑い") for i in range(5000)]
    add_documents(project=cast.project, documents=[*many, document("long", "[咳嗽]、" * 1000)])
    assert queries("long") == few
    assert [d.mention_count for d in ada.get(PAGES, {"page": 101}).context["page"]] == [1, 1, 1000]


def test_highlighting_counts_code_points_and_keeps_line_ends():
    marked = highlighted("主訴:\r\n咳嗽\r\n肺癌の疑い", [Mention(9, 11, "肺癌")])
    assert marked == '主訴:&#13;\n咳嗽&#13;\n<mark class="starts">肺癌</mark>の疑い'


def test_highlighting_keeps_any_text_and_marks_exactly_what_spans_cover():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices('肺𠮷<>&"\r\n\U000e0100', k=12))
        spans = [Mention(*sorted(rng.sample(range(13), 2)), "") for _ in range(rng.randrange(5))]
        shown = [
            (character, bool(tag) + ("overlap" in tag))
            for tag, piece in re.findall("(<mark[^>]*>)?([^<]+)(?:</mark>)?", highlighted(text, spans))
            for character in html.unescape(piece)
        ]
        assert shown == [(c, min(2, sum(s.start <= i < s.end for s in spans))) for i, c in enumerate(text)]
