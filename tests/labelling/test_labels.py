import pytest
from django.http import Http404

from annotation.common.errors import Refusal
from annotation.labelling.labels import Draft, save_label
from annotation.labelling.models import Label
from annotation.labelling.rounds import close_round
from normalizers.errors import InputError


def test_a_change_of_mind_adds_a_row(cast):
    round = cast.open_round()
    cast.label(round, cast.alice, "肺癌", "C1", active_ms=700, candidates=["C1", "C2"], rank=1)
    label = cast.label(round, cast.alice, "肺癌", "C2", active_ms=300)
    assert list(Label.objects.order_by("id").values_list("answer", "candidates", "edition")) == [
        ("C1", ["C1", "C2"], cast.project.edition_id),
        ("C2", [], cast.project.edition_id),
    ]
    assert (label.assignment.answer, label.assignment.active_ms) == ("C2", 1000)


def test_alternative_codes_resolve_and_order_does_not_matter(cast):
    assert cast.label(cast.open_round(), cast.alice, "肺癌", "L1|C1-OLD|C1").answer == "C1|L1"


def test_a_save_sent_again_is_stored_once_even_after_later_saves_and_the_lock(cast):
    round = cast.open_round()
    first = cast.label(round, cast.alice, "肺癌", "C1", key="k")
    cast.label(round, cast.alice, "肺癌", "C2")
    cast.submit(round, cast.alice)
    assert cast.label(round, cast.alice, "肺癌", "C1", key="k") == first
    assert Label.objects.count() == 2
    assert round.assignments.exclude(answer="").get().answer == "C2"


def test_a_tab_that_missed_a_save_is_told_and_both_answers_are_kept(cast):
    round = cast.open_round()
    assert not cast.label(round, cast.alice, "肺癌", "C1", previous="").stale
    assert cast.label(round, cast.alice, "肺癌", "C2", previous="").stale
    assert Label.objects.count() == 2


@pytest.mark.parametrize(
    "fields",
    [
        {"concepts": ["X9"]},
        {"concepts": []},
        {"concepts": None},
        {"nil_reason": "no_concept"},
        {"state": "skipped"},
    ],
)
def test_an_invalid_answer_is_refused(cast, fields):
    with pytest.raises(InputError):
        cast.label(cast.open_round(), cast.alice, "肺癌", "C1", **fields)
    assert not Label.objects.exists()


def test_nobody_labels_for_someone_else(cast):
    assignment = cast.open_round().assignments.filter(annotator=cast.alice).first()
    with pytest.raises(Http404):
        save_label(
            member=cast.member(cast.ada), assignment_id=assignment.pk, draft=Draft("k", concepts=["C1"])
        )


def test_submitting_locks_only_that_persons_document(cast):
    round = cast.open_round()
    cast.submit(round, cast.alice, "d1")
    with pytest.raises(Refusal, match="locked"):
        cast.label(round, cast.alice, "肺癌", "C1")
    cast.label(round, cast.alice, "胃癌", "C4")
    cast.label(round, cast.bob, "肺癌", "C1")


def test_a_closed_round_takes_nothing_more(cast):
    round = cast.open_round()
    close_round(round=round, actor=None)
    with pytest.raises(Refusal, match="closed"):
        cast.label(round, cast.alice, "肺癌", "C1")
    with pytest.raises(Refusal, match="closed"):
        cast.submit(round, cast.alice)
