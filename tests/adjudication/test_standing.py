import random

import pytest

from annotation.adjudication.models import Status
from annotation.adjudication.standing import Evidence, Gold, RoundEvidence, Vote, standing_of


def evidence(story):
    """Rounds have a letter per answer, - for a skip and ? for unsubmitted work. =xy rules and < undoes."""
    told = Evidence()
    for step in story.split():
        if step == "<":
            told.rulings.append(None)
        elif step[0] == "=":
            told.rulings.append(Gold(Status.RULED, tuple(step[1:]), settles=frozenset(told.decidable_rounds)))
        else:
            votes = [Vote(letter) for letter in step if letter.isalpha()]
            told.rounds.append(RoundEvidence(len(told.rounds), len(step), votes, "?" not in step))
    return told


def told(story):
    status, gold, _ = standing_of(evidence(story))
    return f"{status} {''.join(gold.answers)}" if gold else status


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        ("", "incomplete"),
        ("xx", "agreed x"),
        ("x", "single"),
        ("-", "incomplete"),
        ("x-", "incomplete"),
        ("xx-", "incomplete"),
        ("xx?", "incomplete"),
        ("xy?", "disputed"),
        ("xx y?", "agreed x"),
        ("x x-", "single"),
        ("xy x", "disputed"),
        ("xy yy", "agreed y"),
        ("xx x", "agreed x"),
        ("xx y", "disputed"),
        ("xx y-", "disputed"),
        ("xx xy?", "disputed"),
        ("xx yy xx", "disputed"),
        ("xx yy =z", "ruled z"),
        ("xy =xy yy", "ruled xy"),
        ("xy =xy xy", "disputed"),
        ("xy =x yy", "disputed"),
        ("xy =x =y <", "ruled x"),
        ("xy =x <", "disputed"),
    ],
)
def test_the_status_follows_the_rounds_and_rulings_in_order(story, expected):
    assert told(story) == expected


@pytest.mark.parametrize(("second", "kept"), [("no_concept", "no_concept"), ("not_condition", "")])
def test_nil_agrees_with_nil_and_keeps_a_shared_reason(second, kept):
    round = RoundEvidence(1, 2, [Vote("NIL", "no_concept"), Vote("NIL", second)], True)
    assert standing_of(Evidence([round])).gold == Gold(Status.AGREED, ("NIL",), kept)


def test_the_rules_hold_for_any_history():
    rng = random.Random(5)
    seen = set()
    for _ in range(2000):
        steps = [
            rng.choice(["=x", "=xy", "<"])
            if rng.random() < 0.2
            else "".join(rng.choices("xxxxyy-?", k=rng.randint(1, 3)))
            for _ in range(rng.randint(0, 5))
        ]
        story = " ".join(steps)
        outcome = standing_of(evidence(story))
        seen.add(outcome.status)
        assert (outcome.gold is not None) == (outcome.status in ("agreed", "ruled"))
        reordered = [s if s[0] in "=<" else "".join(rng.sample(s, len(s))) for s in steps]
        assert told(" ".join(reordered)) == told(story)
        assert told(f"{story} z?") == told(f"{story} =z <") == told(story)
        assert told(f"{story} =z") == told(f"{story} =z zz") == "ruled z"
        assert told(f"{story} xz") == "disputed"
        assert told(f"{story} zz") == ("disputed" if outcome.gold or outcome.reopened else "agreed z")
    assert seen == set(Status)
