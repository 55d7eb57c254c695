import pytest
from django.http import Http404
from django.urls import reverse

from annotation.common.errors import Refusal
from annotation.exports import history
from annotation.labelling.blindness import Sight
from annotation.labelling.importing import add_labels
from annotation.labelling.labels import Draft, save_label
from annotation.labelling.leaving import reassign, stranded_in
from annotation.labelling.models import Assignment
from annotation.labelling.rounds import assign
from normalizers.formats import labels_table


def status(cast, text):
    return cast.project.standings.get(mention=cast.mention(text)).status


def test_a_successor_labels_afresh_and_gold_is_reached_without_the_withdrawn_labels(cast):
    round = cast.open_round()
    for person in (cast.alice, cast.bob):
        cast.label(round, person, "肺癌", "C1")
    cast.label(round, cast.alice, "胃癌", "C4")
    dropped = cast.label(round, cast.bob, "胃癌", "T3")
    cast.submit(round, cast.alice)
    cast.submit(round, cast.bob, "d1")
    round.refresh_from_db()
    before = round.revision
    reassign(round=round, leaver=cast.bob, successors=[cast.judy], actor=cast.ada)

    changed = Assignment.with_withdrawn.filter(revision__gt=before, revision__lte=round.revision)
    assert sorted(changed.values_list("annotator__username", flat=True)) == ["bob", "bob", "judy", "judy"]
    assert set(round.assignments.filter(annotator=cast.judy).values_list("state", flat=True)) == {"untouched"}
    with pytest.raises(Http404):
        draft = Draft("late", concepts=["C4"])
        save_label(member=cast.member(cast.bob), assignment_id=dropped.assignment_id, draft=draft)
    cast.label(round, cast.judy, "胃癌", "C4")
    cast.submit(round, cast.judy)
    assert status(cast, "胃癌") == status(cast, "肺癌") == "agreed"
    exported = history.labels(cast.project)[cast.mention("胃癌").pk]
    assert [(row["annotator"], row["concepts"], row["withdrawn"]) for row in exported] == [
        ("alice", ("C4",), False),
        ("bob", ("T3",), True),
        ("judy", ("C4",), False),
    ]


def test_withdrawn_labels_are_still_withdrawn_when_a_table_brings_them_in(cast):
    table = "document,start,end,annotator,concepts,withdrawn\n"
    table += "d1,3,5,alice,T2,\nd1,3,5,bob,T1,True\nd1,3,5,judy,T2,False\n"
    add_labels(project=cast.project, rows=labels_table.read(table), file="l.csv", name="Old", actor=None)
    assert status(cast, "腫瘤") == "agreed"
    assert Assignment.with_withdrawn.get(annotator=cast.bob).labels.get().answer == "T1"


def test_whoever_withdraws_can_never_come_back(cast):
    round = cast.open_round(cast.alice, cast.ada)
    reassign(round=round, leaver=cast.ada, successors=[cast.bob], actor=cast.ada)
    assert not Sight(cast.project, cast.ada).is_blind
    with pytest.raises(Refusal, match="has left"):
        assign(round=round, annotators=[cast.ada], actor=cast.ada)
    with pytest.raises(Refusal, match="has left"):
        reassign(round=round, leaver=cast.bob, successors=[cast.ada], actor=cast.ada)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("alice", "nobody chosen"), ("bob", "their own"), ("otto", "not a member"), ("judy", "has seen")],
)
def test_an_ineligible_successor_changes_nothing(cast, name, reason):
    round = cast.open_round()
    Sight(cast.project, cast.judy).record_seen()
    with pytest.raises(Refusal, match=reason):
        reassign(round=round, leaver=cast.bob, successors=[getattr(cast, name)], actor=None)
    assert round.assignments.count() == Assignment.with_withdrawn.count() == 10


def test_documents_can_stay_with_their_other_annotators_but_never_with_nobody(cast):
    round = cast.open_round(cast.alice, cast.bob, cast.judy)
    for person in (cast.alice, cast.bob):
        cast.label(round, person, "肺癌", "C1")
        cast.submit(round, person)
    body = {"leaver": "judy", "successors": [], "allow_fewer": True}
    url = reverse("api_reassign_round", args=["study", 1])
    assert cast.client(cast.ada).post(url, body, content_type="application/json").status_code == 200
    assert status(cast, "肺癌") == "agreed"
    with pytest.raises(Refusal, match="no annotator"):
        reassign(
            round=cast.open_round(cast.bob), leaver=cast.bob, successors=[], allow_fewer=True, actor=None
        )


def test_the_round_page_flags_stranded_work_until_it_is_reassigned(cast):
    round = cast.open_round(cast.alice, cast.bob, cast.root)
    cast.project.members.filter(user=cast.bob).delete()
    cast.alice.is_active = False
    cast.alice.save()
    assert stranded_in(round) == [cast.alice, cast.bob]
    page = cast.client(cast.ada).post(
        reverse("reassign_round", args=["study", 1]),
        {"leaver": cast.bob.pk, "successors": [cast.judy.pk]},
        follow=True,
        headers={"accept-language": "en"},
    )
    assert "alice has unsubmitted work" in page.text
    assert "bob has unsubmitted work" not in page.text
