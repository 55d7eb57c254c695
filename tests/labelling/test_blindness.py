import pytest

from annotation.common.errors import Forbidden, Refusal
from annotation.labelling.blindness import Sight
from annotation.labelling.rounds import assign


def test_open_work_hides_the_round_whatever_the_role_until_all_is_submitted(cast):
    round = cast.open_round(cast.alice, cast.ada)
    cast.submit(round, cast.ada, "d1")
    assert not Sight(cast.project, cast.ada).sees_round(round)
    with pytest.raises(Forbidden):
        Sight(cast.project, cast.ada).require_mention(cast.mention("肺癌").pk)
    cast.submit(round, cast.ada, "d2")
    assert Sight(cast.project, cast.ada).sees_round(round)


def test_an_earlier_round_is_hidden_only_if_it_shares_a_mention(cast):
    d1, d2 = (cast.project.mentions.filter(document__name=name) for name in ("d1", "d2"))
    shared, apart = cast.open_round(mentions=d1), cast.open_round(mentions=d2)
    cast.open_round(cast.judy, mentions=d1)
    sight = Sight(cast.project, cast.judy)
    assert (sight.sees_round(shared), sight.sees_round(apart)) == (False, True)


def test_someone_who_saw_answers_cannot_join_that_round(cast):
    round = cast.open_round()
    Sight(cast.project, cast.judy).record_seen([cast.mention("肺癌").pk])
    with pytest.raises(Refusal, match="has seen"):
        assign(round=round, annotators=[cast.judy], actor=None)
    assign(round=round, annotators=[cast.ada], actor=None)
