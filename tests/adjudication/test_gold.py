import pytest

from annotation.adjudication.gold import refresh_standings, status_counts
from annotation.adjudication.models import Ruling, Standing
from annotation.adjudication.rulings import import_gold
from annotation.adjudication.signals import gold_changed
from annotation.common.errors import Forbidden, Refusal
from annotation.labelling.rounds import assign, close_round
from annotation.vocabularies.importing import import_vocabulary
from normalizers.documents import Mention
from tests.adjudication.scenes import filled, play, rule, standing


def imported(cast, *concepts, text="腫瘤", actor=None, **fields):
    stored = cast.mention(text)
    mention = Mention(stored.start, stored.end, text, concepts, **fields)
    return import_gold(project=cast.project, mentions={stored.pk: mention}, actor=actor)


def test_only_locked_answers_become_gold(cast):
    round = play(cast, "C1", "C1-OLD", submit=False)
    cast.submit(round, cast.alice)
    assert standing(cast) == ("incomplete", None)
    cast.submit(round, cast.bob)
    assert standing(cast) == ("agreed", ("C1",))


def test_an_answer_left_unsubmitted_in_a_closed_round_never_counts(cast):
    round = play(cast, "T1", "T2", submit=False)
    cast.submit(round, cast.alice)
    close_round(round=round, actor=None)
    assert standing(cast) == ("incomplete", None)


def test_a_third_annotator_makes_an_agreement_incomplete_again(cast):
    assign(round=play(cast, "T1", "T1"), annotators=[cast.ada], actor=None)
    assert standing(cast) == ("incomplete", None)


def test_opening_a_round_on_fresh_mentions_stores_no_standing(cast):
    cast.open_round()
    assert not Standing.objects.exists()


def test_every_current_mention_is_counted_once(cast):
    play(cast, "T1", "T2")
    play(cast, "C1", "C1", text="肺癌")
    play(cast, "R2", None, text="咳嗽")
    play(cast, "C4", text="胃癌")
    assert status_counts(cast.project) == {
        "agreed": 1,
        "ruled": 0,
        "disputed": 1,
        "single": 1,
        "incomplete": 2,
    }


def test_codes_merged_by_a_new_edition_agree(cast):
    play(cast, "T1", "T2")
    merged = "code,name,alternative_codes\nT2,肺腫瘍,T1\n".encode()
    cast.project.edition, _ = import_vocabulary(name="master", data=merged, file_name="v.csv", actor=None)
    cast.project.save()
    refresh_standings(cast.project, [cast.mention("腫瘤").pk])
    assert standing(cast) == ("agreed", ("T2",))


def test_the_signal_is_sent_only_when_gold_changes(cast):
    heard = []

    def listen(project, **_):
        heard.append(project)

    gold_changed.connect(listen)
    play(cast, "T1", "T2")
    assert heard == []
    rule(cast, ["T1"])
    play(cast, "T1", "T1")
    assert heard == [cast.project]
    play(cast, "T2", "T2")
    assert heard == [cast.project] * 2


def test_imported_gold_keeps_its_status_and_is_added_once(cast):
    assert imported(cast, "C1", text="肺癌", status="agreed") == 1
    fields = {"alternatives": (("L1", "L2"),), "nil_reason": "no_concept"}
    assert [imported(cast, **fields), imported(cast, **fields)] == [1, 0]
    assert standing(cast, "肺癌") == ("agreed", ("C1",))
    assert filled(cast) == Mention(3, 5, "腫瘤", (), status="ruled", **fields)


def test_an_import_never_overrides_different_gold(cast):
    play(cast, "T1", "T1")
    with pytest.raises(Refusal, match="3-5 of d1"):
        imported(cast, "T2")
    assert not Ruling.objects.exists()


def test_an_old_file_does_not_close_a_reopened_dispute(cast):
    imported(cast, "T1")
    play(cast, "T2", "T2")
    assert imported(cast, "T1") == 0
    assert standing(cast) == ("disputed", None)


@pytest.mark.parametrize("guess", ["T1", "T2"])
def test_a_blind_importer_cannot_test_a_guess(cast, guess):
    play(cast, "T1", "T1")
    cast.open_round(cast.ada)
    with pytest.raises(Forbidden):
        imported(cast, guess, actor=cast.ada)
