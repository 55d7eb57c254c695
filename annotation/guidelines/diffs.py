"""What differs between two guidelines. Pure functions over what one person may read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from annotation.guidelines.models import Change
from annotation.guidelines.reading import Guideline, ShownExample, ShownRule
from annotation.guidelines.triggers import Triggers

# Latin and katakana words and numbers stay whole. Japanese has no spaces, so the rest goes by character.
_TOKEN = re.compile(
    r"[0-9A-Za-zÀ-ɏ０-９Ａ-Ｚａ-ｚ]+|[ァ-ヶー]+|[ｦ-ﾟ]+|.[\ufe00-\ufe0f\U000e0100-\U000e01ef]?", re.S
)
_NO_RULE = ShownRule(0, 0, "", "", Triggers(), [], [], 0)

Kind = Literal["same", "removed", "added"]


class Piece(NamedTuple):
    kind: Kind
    text: str


@dataclass(frozen=True)
class RuleChange:
    number: int
    change: Change
    title: list[Piece]
    # This and the rest are empty where nothing changed.
    body: list[Piece]
    # By the field of `Triggers`.
    triggers: dict[str, list[Piece]]
    examples: list[tuple[Kind, ShownExample]]


def text_diff(old: str, new: str) -> list[Piece]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    steps = [
        (tag == "equal", "".join(before[i:j]), "".join(after[k:m]))
        for tag, i, j, k, m in Indel.opcodes(before, after).as_list()
    ]
    # A lone particle or space that two rewritten phrases share would chop them into unreadable bits.
    for place, (same, removed, added) in enumerate(steps[1:-1], 1):
        if same and len(removed) == 1:
            steps[place] = (False, removed, added)
    pieces = []
    for same, run in groupby(steps, key=lambda step: step[0]):
        _, olds, news = zip(*run, strict=True)
        removed, added = "".join(olds), "".join(news)
        pieces += [Piece("same", added)] if same else [Piece("removed", removed), Piece("added", added)]
    return [piece for piece in pieces if piece.text]


def changes_between(old: Guideline, new: Guideline) -> list[RuleChange]:
    """A rule that changed only in examples hidden from the reader is left out."""
    numbers = sorted({rule.number for rule in (*old.rules, *new.rules)})
    changes = (rule_change(old.rule(number), new.rule(number)) for number in numbers)
    return [change for change in changes if change]


def rule_change(old: ShownRule | None, new: ShownRule | None) -> RuleChange | None:
    change = Change.EDITED if old and new else Change.ADDED if new else Change.RETIRED
    old, new = old or _NO_RULE, new or _NO_RULE
    before, after = _trigger_values(old), _trigger_values(new)
    triggers = {
        kind: _list_diff(before[kind], after[kind]) for kind in after if {*before[kind]} != {*after[kind]}
    }
    examples: list[tuple[Kind, ShownExample]] = []
    examples += [("removed", example) for example in old.examples if example not in new.examples]
    examples += [("added", example) for example in new.examples if example not in old.examples]
    body = text_diff(old.body, new.body) if old.body != new.body else []
    if old.title == new.title and not (body or triggers or examples):
        return None
    title = text_diff(old.title, new.title)
    return RuleChange(new.number or old.number, change, title, body, triggers, examples)


def _trigger_values(rule: ShownRule) -> dict[str, Sequence[str]]:
    concepts = [f"{concept.name} {concept.code}" for concept in rule.trigger_concepts]
    return {**vars(rule.triggers), "concepts": concepts}


def _list_diff(old: Sequence[str], new: Sequence[str]) -> list[Piece]:
    kept_or_removed = [Piece("same" if value in new else "removed", value) for value in old]
    return kept_or_removed + [Piece("added", value) for value in new if value not in old]
