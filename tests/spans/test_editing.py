from random import Random

import pytest
from django.urls import reverse

from annotation.accounts.models import AuditEvent
from annotation.agreement.ratings import round_ratings
from annotation.common.errors import Refusal
from annotation.corpus.models import Document
from annotation.labelling.blindness import Sight
from annotation.labelling.labels import Draft, save_label, submit_document
from annotation.labelling.leaving import reassign
from annotation.labelling.models import Label, Round
from annotation.labelling.rounds import assign, close_round
from annotation.spans.editing import Span, edit_spans


def edit(cast, remove=(), add=(), name="d1"):
    document = Document.objects.get(name=name)
    spans = [Span(at := document.text.index(text), at + len(text)) for text in add]
    ids = [cast.mention(text).pk for text in remove]
    return edit_spans(
        document=document, version=document.spans_version, remove=ids, add=spans, actor=cast.judy
    )


def open_work(round, user):
    return set(round.assignments.open().filter(annotator=user).values_list("mention__text", flat=True))


def gold(cast):
    return dict(cast.project.standings.exclude(answers="").values_list("mention__text", "answers"))


def agree(cast, round, *names):
    for person in (cast.alice, cast.bob):
        cast.label(round, person, "肺癌", "C1")
        cast.submit(round, person, *names)


def post(cast, person, name, args, body):
    return cast.client(person).post(
        reverse(name, args=["study", *args]), body, content_type="application/json"
    )


def test_a_resize_keeps_the_old_labels_and_asks_both_annotators_afresh(cast):
    round = cast.open_round()
    agree(cast, round, "d1")
    assert gold(cast) == {"肺癌": "C1"}
    assert "肺癌" in [m.text for m in round_ratings(round).mentions]

    (new,) = edit(cast, ["肺癌"], ["肺癌の疑い"]).added

    assert new.supersedes == cast.mention("肺癌")
    assert gold(cast) == {}
    assert list(Label.objects.values_list("assignment__mention__text", flat=True)) == ["肺癌", "肺癌"]
    rated = {m.text: m.answers for m in round_ratings(round).mentions}
    assert "肺癌" not in rated and rated["肺癌の疑い"] == {}
    for person in (cast.alice, cast.bob):
        assert open_work(round, person) == {"肺癌の疑い", "胃癌", "肝障害，黄疸"}
    assert AuditEvent.objects.get(action="round.amended").detail["added"] == [new.pk]
    page = (
        cast.client(cast.alice).get(reverse("api_work_document", args=["study", 1, new.document_id])).json()
    )
    assert [m["locked"] for m in page["mentions"]] == [True, False, True] and not page["submitted"]


def test_restoring_a_span_brings_back_its_mention_labels_and_gold(cast):
    round = cast.open_round()
    agree(cast, round, "d1")
    cast.label(round, cast.alice, "胃癌", "C4")
    for name, old, new in (("d1", "肺癌", "肺癌の疑い"), ("d2", "胃癌", "胃癌の術後")):
        before = cast.mention(old)
        edit(cast, [old], [new], name)
        assert edit(cast, [new], [old], name).added == [before]
    assert gold(cast) == {"肺癌": "C1"}
    assert open_work(round, cast.alice) == {"胃癌", "肝障害，黄疸"}
    assert round.assignments.get(annotator=cast.alice, mention__text="胃癌").answer == "C4"


def test_a_queued_save_and_submission_survive_the_deletion_of_their_mentions(cast):
    round = cast.open_round(mentions=cast.project.mentions.filter(text="胃癌"))
    work = round.assignments.get(annotator=cast.alice)
    edit(cast, ["胃癌"], name="d2")
    assert not Sight(cast.project, cast.alice).is_blind

    saved = post(cast, cast.alice, "api_label", [work.pk], {"key": "k", "concepts": ["C4"]})
    assert saved.json()["spans_version"] == 1
    assert Label.objects.get().assignment.mention.text == "胃癌"
    assert post(cast, cast.alice, "api_work_submit", [1, work.document_id], {}).json()["submitted"]
    url = reverse("workbench", args=["study", 1]) + f"?document={work.document_id}"
    assert cast.client(cast.alice).get(url, follow=True).status_code == 200


@pytest.mark.parametrize("says_what_it_showed", [True, False])
def test_submitting_leaves_open_what_the_annotator_was_not_shown(cast, says_what_it_showed):
    round = cast.open_round(mentions=cast.project.mentions.filter(document__name="d2"))
    shown = list(round.assignments.filter(annotator=cast.alice).values_list("id", flat=True))
    document_id = edit(cast, ["肝障害，黄疸"], ["肝障害", "黄疸"], "d2").added[0].document_id
    body = {"assignments": shown} if says_what_it_showed else {}
    reply = post(cast, cast.alice, "api_work_submit", [1, document_id], body).json()
    assert reply == {"submitted": False, "reopened": [document_id]}
    assert open_work(round, cast.alice) == {"肝障害", "黄疸"}
    (row,) = cast.client(cast.alice).get(reverse("work", args=["study"]) + "?all").context["rows"]
    assert (row["documents"], row["submitted"]) == (1, 0)


def test_a_new_mention_stays_out_of_a_round_whose_answers_one_annotator_has_seen(cast):
    round = cast.open_round()
    cast.submit(round, cast.alice)
    Sight(cast.project, cast.alice).record_seen()
    done = edit(cast, add=["右肺"])
    assert done.held_back == [round]
    assert not done.added[0].round_entries.exists() and not done.added[0].assignments.exists()


def test_a_restored_mention_is_not_reopened_for_someone_who_has_since_seen_answers(cast):
    round = cast.open_round(mentions=cast.project.mentions.filter(text="肺癌"))
    edit(cast, ["肺癌"])
    Sight(cast.project, cast.alice).record_seen()
    assert edit(cast, add=["肺癌"]).held_back == [round]
    assert (open_work(round, cast.alice), open_work(round, cast.bob)) == (set(), {"肺癌"})


def test_closed_rounds_and_mentions_outside_a_sample_are_left_alone(cast):
    closed = cast.open_round()
    close_round(round=closed, actor=None)
    sample = cast.open_round(mentions=cast.project.mentions.filter(text="腫瘤"))
    before = list(closed.assignments.values()), closed.entries.count(), closed.revision
    edit(cast, ["肺癌"], ["肺癌の疑い"])
    edit(cast, ["咳嗽"])
    edit(cast, add=["咳嗽"])
    closed.refresh_from_db()
    assert (list(closed.assignments.values()), closed.entries.count(), closed.revision) == before
    assert open_work(sample, cast.alice) == {"腫瘤"}


def test_new_work_goes_to_heirs_and_latecomers_with_the_unaided_draw(cast):
    round = cast.open_round()
    Round.objects.update(unaided_share=1)
    edit(cast, ["咳嗽"])
    reassign(round=round, leaver=cast.bob, successors=[cast.ada], actor=None)
    assign(round=round, annotators=[cast.judy], actor=None)
    assert "咳嗽" not in open_work(round, cast.judy)
    for mention in edit(cast, add=["右肺", "咳嗽"]).added:
        assert {a.annotator for a in mention.assignments.all()} == {cast.alice, cast.ada, cast.judy}
    assert cast.mention("右肺").round_entries.get().unaided


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"version": 1, "add": [{"start": 0, "end": 2}]}, 409),
        ({"add": [{"start": 4, "end": 6}]}, 409),
        ({"add": [{"start": 0, "end": 2}] * 2}, 409),
        ({"remove": [10**30]}, 409),
        ({"add": [{"start": 2, "end": 2}]}, 400),
        ({"add": [{"start": 2, "end": 999}]}, 400),
        ({"add": [{"start": 10, "end": 12}]}, 400),
        ({"add": [{"start": 2, "end": 4, "text": "田氏"}]}, 400),
        ({}, 400),
    ],
)
def test_a_bad_or_stale_edit_is_refused_and_changes_nothing(cast, body, status):
    before = list(cast.project.mentions.values())
    reply = post(cast, cast.judy, "api_spans", [cast.mention("胃癌").document_id], {"version": 0, **body})
    assert reply.status_code == status and reply.json()["detail"]
    assert list(cast.project.mentions.values()) == before


def test_certainty_is_set_in_place_inherited_and_translated(cast):
    mention = cast.mention("肺癌")
    client = cast.client(cast.ada)
    url = reverse("api_certainty", args=["study", mention.pk])
    assert client.put(url, {"certainty": "suspicious"}, content_type="application/json").status_code == 200
    assert edit(cast, ["肺癌"], ["肺癌の"]).added[0].certainty == "suspicious"
    assert client.put(url, {"certainty": "negative"}, content_type="application/json").status_code == 409
    page = client.get(reverse("rounds", args=["study"]), headers={"Accept-Language": "ja"})
    assert "疑い (1)" in page.text


def test_after_any_edits_both_annotators_have_exactly_the_current_spans_and_no_label_has_moved(cast):
    random, round, document = Random(5), cast.open_round(), Document.objects.get(name="d1")
    labelled = {}
    for step in range(40):
        current = list(document.mentions.current().values_list("id", flat=True))
        remove = random.sample(current, min(len(current), random.randrange(2)))
        start = random.randrange(4)
        add = [Span(start, start + random.randint(1, 3))] if not remove or random.random() < 0.6 else []
        try:
            edit_spans(document=document, version=document.spans_version, remove=remove, add=add, actor=None)
        except Refusal:
            continue
        member = cast.member(random.choice([cast.alice, cast.bob]))
        if work := round.assignments.open().filter(annotator=member.user, document=document).last():
            save_label(member=member, assignment_id=work.pk, draft=Draft(str(step), concepts=["C1"]))
            labelled[str(step)] = (work.mention.start, work.mention.end)
            if random.random() < 0.3:
                submit_document(member=member, round=round, document_id=document.pk)
        for person in (cast.alice, cast.bob):
            own = round.assignments.filter(annotator=person, document=document, span_retired=False)
            assert {work.mention for work in own} == set(document.mentions.current())
    stored = Label.objects.values_list("key", "assignment__mention__start", "assignment__mention__end")
    assert len(labelled) > 10 and {key: (start, end) for key, start, end in stored} == labelled
