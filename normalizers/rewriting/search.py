"""Beam search under positive and negative constraints, after NeuroLogic decoding. It needs no torch."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from normalizers.rewriting.constraints import Constraint
from normalizers.rewriting.tracking import Speller, State, Tokens, Tracker

# Both in nats, and both only choose the beams: finished sentences are compared without them.
REWARD = 6.0
CROWDING = 3.0
# After a banned word nearly every token is pruned, so the hunt for survivors needs a bound.
TRIES_PER_BEAM = 8


class Decoder(Protocol):
    def step(self, prefixes: Sequence[Tokens]) -> np.ndarray:
        """A row of next-token log-probabilities for each prefix. The first call has one empty prefix."""

    def reorder(self, parents: Sequence[int]) -> None:
        """Row `i` of the next step will extend row `parents[i]` of the last."""


class Beam(NamedTuple):
    tokens: Tokens
    score: float
    state: State
    parent: int


def search(
    decoder: Decoder,
    speller: Speller,
    source: str,
    constraints: Sequence[Constraint],
    *,
    beams: int,
    max_tokens: int,
    length_penalty: float = 1.0,
) -> str:
    """The likeliest sentence found among those that break no ban and meet the most positive constraints.

    A score is divided by its length to the power `length_penalty`. Where no sentence is found, the
    result is `source`.
    """
    tracker = Tracker(constraints, speller, source)
    live = [Beam((), 0.0, State(), 0)]
    best, best_rank = State(source), (-1, -np.inf)
    for length in range(1, max_tokens + 2):
        rows = decoder.step([beam.tokens for beam in live])
        scale = length**length_penalty
        for beam, row in zip(live, rows, strict=True):
            rank = (len(beam.state.met), (beam.score + float(row[speller.end])) / scale)
            can_end = beam.state.text.strip() and not beam.state.ends_in_ban and rank[1] > -np.inf
            if can_end and rank > best_rank:
                best, best_rank = beam.state, rank
        if length > max_tokens:
            break
        candidates = [
            candidate
            for parent, beam in enumerate(live)
            for candidate in _extend(beam, parent, rows[parent], tracker, speller.end, beams)
        ]
        live = _select(candidates, beams)
        outdone = all(beam.score / scale <= best_rank[1] for beam in live)
        if not live or (outdone and best.met >= tracker.reachable):
            break
        decoder.reorder([beam.parent for beam in live])
    return best.text.strip()


def _likeliest(row: np.ndarray, count: int) -> list[int]:
    count = min(count, len(row))
    tokens = np.argpartition(row, -count)[-count:]
    return tokens[np.argsort(-row[tokens])].tolist()


def _extend(beam: Beam, parent: int, row: np.ndarray, tracker: Tracker, end: int, width: int) -> list[Beam]:
    """The `width` likeliest continuations that break no ban, and those that write a wanted phrase."""
    routes = tracker.routes(beam.state)
    children: dict[int, Beam] = {}

    def propose(token: int) -> None:
        if token != end and token not in children and row[token] > -np.inf:
            tokens = (*beam.tokens, token)
            if state := tracker.follow(tokens, routes):
                children[token] = Beam(tokens, beam.score + float(row[token]), state, parent)

    for token in _likeliest(row, TRIES_PER_BEAM * width):
        propose(token)
        if len(children) == width:
            break
    for route in routes:
        propose(route.next_token)
    return list(children.values())


def _select(candidates: list[Beam], width: int) -> list[Beam]:
    """Spread the beams over constraint states. The most advanced always stays, so phrases get finished."""
    if not candidates:
        return []
    leader = max(candidates, key=lambda beam: (not beam.state.cornered, beam.state.advance, beam.score))
    ahead: Counter[tuple[frozenset[int], bool]] = Counter()

    def promise(beam: Beam) -> float:
        return beam.score + REWARD * beam.state.advance

    ranked = []
    for beam in sorted(candidates, key=promise, reverse=True):
        group = (beam.state.met, bool(beam.state.begun))
        ranked.append(
            ((beam is leader, not beam.state.cornered, promise(beam) - CROWDING * ahead[group]), beam)
        )
        ahead[group] += not beam.state.cornered
    ranked.sort(key=lambda entry: entry[0], reverse=True)
    return [beam for _, beam in ranked[:width]]
