import pytest

from annotation.accounts.models import AuditEvent
from annotation.adjudication.models import Ruling
from annotation.common.errors import Forbidden, Refusal
from annotation.labelling.models import Assignment, Label
from normalizers.errors import InputError
from tests.adjudication.scenes import basis, filled, play, rule, standing, undo


def test_a_ruling_makes_gold_is_audited_and_alters_no_label(cast):
    play(cast, "T1", "T2")
    before = [list(model.objects.values()) for model in (Label, Assignment)]
    rule(cast, ["L2", "C1-OLD"], [], ["C1", "L2"], nil_reason="not_condition")
    gold = filled(cast)
    assert (gold.concepts, gold.alternatives, gold.nil_reason) == (("C1", "L2"), ((),), "not_condition")
    assert [list(model.objects.values()) for model in (Label, Assignment)] == before
    assert AuditEvent.objects.get(action="ruling.made").actor == cast.judy


@pytest.mark.parametrize(
    ("answers", "fields"),
    [
        ([], {}),
        ([["nowhere"]], {}),
        ([[]], {}),
        ([["T1"]], {"nil_reason": "no_concept"}),
        ([["T1"]], {"rule_number": 9}),
    ],
)
def test_an_invalid_ruling_is_refused(cast, answers, fields):
    play(cast, "T1", "T2")
    with pytest.raises(InputError):
        rule(cast, *answers, **fields)
    assert not Ruling.objects.exists()


def test_undoing_adds_a_row_and_brings_back_what_was_there(cast):
    play(cast, "T1", "T2")
    rule(cast, ["T1"])
    rule(cast, ["T2"])
    undo(cast)
    assert standing(cast) == ("ruled", ("T1",))
    undo(cast)
    assert standing(cast) == ("disputed", None)
    with pytest.raises(Refusal, match="no ruling"):
        undo(cast)
    assert Ruling.objects.count() == 4


def test_a_repeated_send_stores_nothing_more(cast):
    play(cast, "T1", "T2")
    seen = basis(cast)
    assert rule(cast, ["T1"], basis=seen) == rule(cast, ["T1"], basis=seen)
    rule(cast, ["T2"])
    seen = basis(cast)
    assert undo(cast, basis=seen) == undo(cast, basis=seen)
    assert standing(cast) == ("ruled", ("T1",))


def test_two_adjudicators_cannot_overwrite_each_other_unawares(cast):
    play(cast, "T1", "T2")
    seen = basis(cast)
    rule(cast, ["T1"], by=cast.ada)
    with pytest.raises(Refusal, match="ruling was changed"):
        rule(cast, ["T2"], basis=seen)
    with pytest.raises(Refusal, match="ruling was changed"):
        undo(cast, basis=seen)


def test_only_a_newly_locked_answer_makes_a_ruling_stale(cast):
    round = play(cast, "T1", "T2", people=[cast.alice, cast.bob, cast.ada])
    seen = basis(cast)
    cast.label(round, cast.ada, "腫瘤", "C1")
    assert basis(cast) == seen
    cast.submit(round, cast.ada)
    with pytest.raises(Refusal, match="New answers"):
        rule(cast, ["T1"], basis=seen)


def test_a_ruling_does_not_settle_a_round_that_was_still_pending(cast):
    play(cast, "T1", "T2")
    later = play(cast, "T2", "T2", submit=False)
    cast.submit(later, cast.alice)
    rule(cast, ["T1"])
    assert standing(cast) == ("ruled", ("T1",))
    cast.submit(later, cast.bob)
    assert standing(cast) == ("disputed", None)


def test_neither_an_annotator_nor_a_blind_adjudicator_can_rule(cast):
    play(cast, "T1", "T2")
    cast.open_round(cast.judy)
    for person in (cast.alice, cast.judy):
        with pytest.raises(Forbidden):
            rule(cast, ["T1"], by=person)
