from annotation.accounts.models import AuditEvent
from annotation.adjudication.reviews import request_review
from annotation.corpus.documents import add_documents
from normalizers.errors import Note
from tests.adjudication.scenes import basis, listed, play, play_all, rule, standing, texts, undo
from tests.cast import document


def send_back(cast, reason="Rule 1 changed", **fields):
    pk = cast.mention("腫瘤").pk
    return request_review(
        project=cast.project, mention_ids=[pk, pk, 10**9], reason=reason, actor=None, **fields
    )


def test_a_mention_stays_sent_back_until_a_later_ruling_holds(cast):
    rule(cast, ["T1"])
    before = basis(cast)
    assert (send_back(cast), send_back(cast)) == (1, 0)
    assert AuditEvent.objects.filter(action="review.requested").count() == 1
    assert basis(cast) != before
    assert standing(cast) == ("ruled", ("T1",))
    assert listed(cast, queue="sent_back")["results"][0]["reviews"] == ["Rule 1 changed"]
    rule(cast, ["T1"])
    assert listed(cast)["counts"]["sent_back"] == 0
    undo(cast)
    assert listed(cast)["counts"]["sent_back"] == 1


def test_proposals_are_offered_beside_a_side_that_the_vocabulary_lacks(cast):
    play(cast, "T1", "T1").assignments.update(answer="GONE")
    note = Note("{code} is gone.", {"code": "GONE"})
    proposals = {cast.mention("腫瘤").pk: [("T2",), ("L2", "L1")]}
    assert [send_back(cast, note, proposals=proposals) for _ in range(2)] == [1, 0]
    [case] = listed(cast, queue="sent_back")["results"]
    assert case["reviews"] == ["GONE is gone."]
    assert [(side["key"], side["retired"], side["proposed"]) for side in case["sides"]] == [
        ("GONE", ["GONE"], False),
        ("T2", [], True),
        ("L1|L2", [], True),
    ]


def test_a_flag_queues_from_its_submission_until_the_next_ruling(cast):
    rule(cast, ["T1"])
    round = cast.open_round()
    cast.label(round, cast.alice, "腫瘤", "T1", flagged=True)
    assert listed(cast)["counts"]["flagged"] == 0
    cast.submit(round, cast.alice)
    assert texts(listed(cast, queue="flagged")) == ["腫瘤"]
    rule(cast, ["T1"])
    assert listed(cast)["counts"]["flagged"] == 0
    undo(cast)
    assert listed(cast)["counts"]["flagged"] == 1


def walk(cast, queue):
    met, cursor = [], {}
    while cursor.get("after", 0) is not None:
        page = listed(cast, queue=queue, limit=2, **cursor)
        met += texts(page)
        cursor = {"after": page["next"]}
    return met


def test_the_audit_sample_is_stable_and_loses_what_is_confirmed(cast):
    many = document("d3", "".join(f"[症状{i}]、" for i in range(120)))
    add_documents(project=cast.project, documents=[many])
    play_all(cast, {mention.text: ("T1", "T1") for mention in many.mentions})
    sample = walk(cast, "audit")
    assert 3 <= len(sample) == listed(cast)["counts"]["audit"] <= 25
    rule(cast, ["T1"], text=sample[0])
    assert walk(cast, "audit") == sample[1:]


def spellings(cast):
    add_documents(project=cast.project, documents=[document("d3", "[ＤＭ]、[DM]、[dm]")])
    play_all(cast, {"ＤＭ": ("E1", "E1"), "DM": ("E1", "G1"), "dm": ("E1", "G1"), "腫瘤": ("T1", "T1")})


def precedents(case):
    return [(entry["answers"][0]["key"], entry["ruled"], entry["agreed"]) for entry in case["precedents"]]


def test_gold_is_inconsistent_only_if_no_answer_suits_the_whole_form(cast):
    spellings(cast)
    rule(cast, ["G1"], ["E1"], text="DM")
    assert walk(cast, "inconsistent") == []
    rule(cast, ["G1"], text="dm")
    assert walk(cast, "inconsistent") == ["ＤＭ", "DM", "dm"]
    assert texts(listed(cast, queue="inconsistent", like=cast.mention("DM").pk, gold="G1")) == ["dm"]
    onward = cast.client(cast.judy).get(
        f"/p/study/adjudicate/mentions/{cast.mention('ＤＭ').pk}/next-form/", follow=True
    )
    assert onward.context["page"]["results"] == []


def test_a_case_counts_the_other_gold_of_its_form_unless_that_is_hidden(cast):
    spellings(cast)
    rule(cast, ["G1"], text="DM")
    assert precedents(listed(cast)["results"][0]) == [("G1", 1, 0), ("E1", 0, 1)]
    assert precedents(listed(cast, queue="ruled")["results"][0]) == [("E1", 0, 1)]
    send_back(cast)
    cast.open_round(cast.judy, mentions=cast.project.mentions.filter(text__in=["DM", "腫瘤"]))
    page = listed(cast)
    assert precedents(page["results"][0]) == [("E1", 0, 1)]
    assert (page["counts"]["inconsistent"], page["counts"]["sent_back"]) == (0, 0)
