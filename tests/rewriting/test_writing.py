import random

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.adjudication.gold import refresh_standings
from annotation.adjudication.models import Ruling
from annotation.common.errors import Refusal
from annotation.corpus.documents import add_documents
from annotation.corpus.models import Project
from annotation.rewriting import writing
from annotation.rewriting.models import Revision
from annotation.spans.editing import Span, edit_spans
from tests.cast import document

COUGH = "朝から咳嗽が続く。"
NEXT = "/api/projects/study/rewriting/next/"


def rule(cast, text, *answers):
    mention = cast.mention(text)
    rounds = list(cast.project.rounds.values_list("id", flat=True))
    Ruling.objects.create(mention=mention, answers=answers, rounds=rounds, edition=cast.project.edition)
    refresh_standings(cast.project, [mention.pk])


def test_the_task_is_picked_by_form_api_or_command(cast):
    root = cast.client(cast.root)
    new = {"name": "N", "task": "rewriting", "vocabulary": "master", "edition": cast.project.edition_id}
    root.post("/api/projects/", new | {"slug": "a"}, content_type="application/json")
    root.post(reverse("create_project"), new | {"slug": "b"})
    call_command("create_project", "c", vocabulary="master", task="rewriting")
    assert set(Project.objects.filter(task="rewriting").values_list("slug", flat=True)) == {"a", "b", "c"}
    assert b"/p/a/rewrite/" in root.get("/p/a/").content
    assert b"/rewrite/" not in root.get("/p/study/").content
    assert root.get("/p/study/rewrite/").status_code == 409


def test_a_single_answer_gives_constraints_and_a_draft_but_nil_and_no_answer_do_not(desk):
    desk.link({"ゴホゴホ": "R2", "なんか変": "NIL"})
    greeting, cough, yellow, odd = desk.sentences()
    assert greeting["text"] == "𠮷田です😊"
    assert cough["constraints"] == [
        {"phrases": ["咳嗽"], "positive": True},
        {"phrases": ["ゴホゴホ"], "positive": False},
    ]
    assert [draft["text"] for draft in cough["drafts"]] == ["朝から咳嗽が止まりません。"]
    assert [(s["mentions"][0]["linkage"], s["constraints"]) for s in (yellow, odd)] == [
        ("unlinked", []),
        ("nil", []),
    ]


def test_lone_answers_at_odds_are_disputed_until_a_ruling_gives_alternatives(cast, desk):
    desk.link({"顔が黄色い": "L2"})
    desk.link({"顔が黄色い": "L1"}, cast.bob)
    yellow = desk.sentences()[2]
    assert (yellow["mentions"][0]["linkage"], yellow["constraints"]) == ("disputed", [])
    rule(cast, "顔が黄色い", "L2", "L1")
    assert desk.sentences()[2]["constraints"][0]["phrases"] == ["黄疸", "肝障害"]


def test_a_check_judges_the_text_and_stores_nothing(cast, desk):
    desk.link({"ゴホゴホ": "R2"})
    result = desk.send(cast.alice, "api_check_rewrite", desk.sentences()[1], text="ｺﾞﾎｺﾞﾎと咳嗽").json()
    assert result["met"] == [True, False]
    assert "".join(text for kind, text in result["diff"] if kind != "removed") == "ｺﾞﾎｺﾞﾎと咳嗽"
    assert not Revision.objects.exists()


def test_a_sentence_is_written_returned_edited_and_approved(cast, desk):
    desk.link({"ゴホゴホ": "R2"})
    assert desk.revise(cast.alice, 1, "written", " ").status_code == 400
    desk.revise(cast.alice, 0, "left_out")
    desk.revise(cast.alice, 1, "written", "咳嗽。", started_from="substitution")
    assert desk.revise(cast.alice, 1, "approved", "咳嗽。").status_code == 403
    assert desk.revise(cast.judy, 1, "returned").status_code == 400
    returned = desk.revise(cast.judy, 1, "returned", comment="時期も").json()["sentences"][1]
    assert (returned["state"], returned["rewrite"], desk.pairs()) == ("returned", "咳嗽。", [])
    assert cast.client(cast.alice).get(NEXT).json()["start"] == returned["start"]
    desk.revise(cast.alice, 1, "written", "朝から咳嗽。")
    desk.revise(cast.judy, 1, "approved", COUGH)
    [pair] = desk.pairs()
    assert (pair.text, pair.rewrite) == (desk.document.text[pair.start : pair.end], COUGH)
    assert (pair.writer, pair.reviewer, pair.started_from) == ("alice", "judy", "substitution")
    assert pair.drafts == {"substitution": ("朝から咳嗽が止まりません。", "")}


def test_changed_links_send_an_approved_sentence_back_to_review(cast, desk):
    desk.link({"ゴホゴホ": "R2"})
    desk.revise(cast.judy, 1, "approved", COUGH)
    judy = cast.client(cast.judy)
    rule(cast, "ゴホゴホ", "R2")
    assert judy.get(NEXT + "?queue=review").status_code == 204
    seen = desk.sentences()[1]
    rule(cast, "ゴホゴホ", "C1")
    assert (desk.sentences()[1]["state"], desk.pairs()) == ("relinked", [])
    assert judy.get(f"{NEXT}?queue=review&after={desk.document.pk}").json()["start"] == seen["start"]
    assert desk.send(cast.judy, "api_revise_sentence", seen, action="approved", text=COUGH).status_code == 409


def test_two_writers_cannot_overwrite_each_other_unawares(cast, desk):
    seen = desk.sentences()[0]
    for user, status in ((cast.alice, 200), (cast.bob, 409)):
        response = desk.send(user, "api_revise_sentence", seen, action="written", text=user.username)
        assert response.status_code == status
    assert desk.sentences()[0]["rewrite"] == "alice"


def test_merging_loses_no_rewrite_and_splitting_again_restores_it(cast, desk):
    desk.revise(cast.judy, 1, "approved", COUGH)
    _, cough, yellow, _ = desk.sentences()
    merged = desk.send(cast.alice, "api_merge_sentences", cough).json()["sentences"][1]
    assert (merged["text"], merged["state"]) == (cough["text"] + yellow["text"], "unwritten")
    assert ([row["text"] for row in merged["history"]], desk.pairs()) == ([COUGH], [])
    assert desk.send(cast.bob, "api_revise_sentence", yellow, action="left_out").status_code == 409
    inside = cast.mention("ゴホゴホ").start + 1
    assert desk.send(cast.alice, "api_split_sentence", merged, at=inside).status_code == 409
    desk.send(cast.alice, "api_split_sentence", merged, at=cough["end"])
    assert [pair.rewrite for pair in desk.pairs()] == [COUGH]


def test_any_merges_and_splits_keep_all_the_text_and_every_mention_whole(cast, desk):
    draw, member, done = random.Random(0), cast.member(cast.alice), 0
    for _ in range(60):
        sheet = writing.open_sheet(member, desk.document)
        assert "".join("".join(s.text for s in sheet.sentences).split()) == "".join(
            desk.document.text.split()
        )
        assert sum(p.end <= s.end for s in sheet.sentences for p in s.phrases) == 3
        start, end = draw.choice(sheet.spans)
        where = {"member": member, "document": desk.document, "start": start, "end": end}
        try:
            if draw.random() < 0.3:
                writing.merge_with_next(**where)
            else:
                writing.split(**where, at=draw.randint(start - 1, end + 1))
            done += 1
        except Refusal:
            continue
    assert done > 15


def test_a_mention_marked_across_a_boundary_joins_its_sentences(cast, desk):
    desk.revise(cast.alice, 1, "written", COUGH)
    end = desk.sentences()[1]["end"]
    edit_spans(document=desk.document, version=0, remove=[], add=[Span(end - 2, end + 1)], actor=cast.judy)
    _, joined, _ = desk.sentences()
    assert [row["text"] for row in joined["history"]] == [COUGH]


def test_a_working_annotator_sees_nothing_of_a_document_with_hidden_mentions(cast, desk):
    desk.link({"ゴホゴホ": "R2"})
    desk.revise(cast.alice, 1, "written", COUGH)
    seen = desk.sentences()[1]
    cast.open_round(cast.bob)
    bob = cast.client(cast.bob)
    assert [bob.get(desk.url(name)).status_code for name in ("rewrite", "api_sentences")] == [403, 403]
    for name in ("api_check_rewrite", "api_revise_sentence", "api_merge_sentences", "api_split_sentence"):
        assert desk.send(cast.bob, name, seen, action="left_out", at=seen["start"] + 1).status_code == 403
    assert bob.get("/api/projects/study/rewriting/").json()["results"][0]["counts"] is None
    assert bob.get(NEXT + "?queue=review").status_code == 204
    assert desk.url("rewrite").encode() not in bob.get("/p/study/rewrite/").content


def test_reading_a_document_counts_as_seeing_its_answers(cast, desk):
    round = cast.open_round()
    cast.client(cast.ada).get(desk.url("rewrite"))
    assert round.exposures.filter(user=cast.ada).exists()


@pytest.mark.parametrize("path", ["/p/study/rewrite/", "/api/projects/study/rewriting/"])
def test_the_number_of_queries_does_not_grow_with_the_documents(cast, desk, path):
    client = cast.client(cast.ada)

    def queries():
        client.get(path)
        with CaptureQueriesContext(connection) as made:
            assert client.get(path).status_code == 200
        return len(made)

    few = queries()
    add_documents(project=cast.project, documents=[document(f"n{i}", "[せき]です。") for i in range(20)])
    assert queries() == few
