"""How far a growing sentence has come with its constraints.

What is met or violated is read from the decoded text, so no way of cutting a phrase into tokens escapes.
Tokens only say how to go on with a phrase that is still wanted.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from normalizers.folding import fold
from normalizers.rewriting.constraints import Constraint, appears

Tokens = tuple[int, ...]
# Stands for a word that goes on: "cat" is not yet a whole word where "category" may follow.
_MORE_LETTERS = "x"


class Spelling(NamedTuple):
    """Tokens that write a phrase, and what they add to a text, with any space in front."""

    tokens: Tokens
    surface: str


class Speller(Protocol):
    end: int

    def decode(self, tokens: Tokens) -> str: ...

    def spell(self, phrase: str) -> list[Spelling]:
        """Empty where the tokens cannot write the phrase."""


class Route(NamedTuple):
    """A way to meet the positive constraint numbered `goal`, of which `done` tokens are written."""

    goal: int
    spelling: Spelling
    done: int = 0

    @property
    def next_token(self) -> int:
        return self.spelling.tokens[self.done]


class State(NamedTuple):
    text: str = ""
    met: frozenset[int] = frozenset()
    begun: tuple[Route, ...] = ()
    ends_in_ban: bool = False
    # Ends in a banned word, and no longer word of the source or of a term explains it.
    cornered: bool = False

    @property
    def advance(self) -> float:
        """The positive constraints met, and the written share of the furthest unfinished one."""
        return len(self.met) + max((r.done / len(r.spelling.tokens) for r in self.begun), default=0)


@lru_cache(maxsize=1024)
def _stands_apart(surface: str, previous: str) -> bool:
    return appears(surface.strip(), previous + surface)


def _with_folded(phrases: Sequence[str]) -> list[tuple[str, str]]:
    return [(phrase, fold(phrase)) for phrase in phrases]


def _found(phrases: list[tuple[str, str]], text: str, folded: str) -> list[str]:
    # The substring tests spare nearly every candidate the cost of `appears`.
    return [phrase for phrase, key in phrases if (key in folded or phrase in text) and appears(phrase, text)]


class Tracker:
    def __init__(self, constraints: Sequence[Constraint], speller: Speller, source: str) -> None:
        self._speller = speller
        goals = [constraint.phrases for constraint in constraints if constraint.positive]
        self._goals = [_with_folded(phrases) for phrases in goals]
        self._bans = _with_folded([p for c in constraints if not c.positive for p in c.phrases])
        self._routes = [
            Route(goal, spelling)
            for goal, phrases in enumerate(goals)
            for phrase in phrases
            if not _found(self._bans, phrase, fold(phrase))
            for spelling in speller.spell(phrase)
        ]
        self.reachable = frozenset(route.goal for route in self._routes)
        known = fold(" ".join([source, *(phrase for phrases in goals for phrase in phrases)]))
        self._stems = {
            phrase
            for phrase, key in self._bans
            if key and any(rest[:1].isalnum() for rest in known.split(key)[1:])
        }

    def routes(self, state: State) -> list[Route]:
        """The phrases under way, and those that could start here."""
        fresh = (route for route in self._routes if route.goal not in state.met)
        return [*state.begun, *(r for r in fresh if _stands_apart(r.spelling.surface, state.text[-1:]))]

    def follow(self, tokens: Tokens, routes: list[Route]) -> State | None:
        """The state after the last token, given the routes open before it. None once a ban is broken."""
        text = self._speller.decode(tokens)
        folded = fold(text)
        banned = _found(self._bans, text, folded)
        if any(appears(phrase, text + _MORE_LETTERS) for phrase in banned):
            return None
        met = frozenset(goal for goal, phrases in enumerate(self._goals) if _found(phrases, text, folded))
        begun = tuple(
            route._replace(done=route.done + 1)
            for route in routes
            if route.next_token == tokens[-1]
            and route.goal not in met
            and route.done + 1 < len(route.spelling.tokens)
        )
        return State(text, met, begun, bool(banned), not self._stems.issuperset(banned))
