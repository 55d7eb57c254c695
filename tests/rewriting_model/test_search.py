import itertools
import random
import subprocess
import sys

import numpy as np
import pytest

from normalizers.rewriting.constraints import Constraint, is_met
from normalizers.rewriting.search import search
from normalizers.rewriting.tracking import Spelling

LATIN = ["", " a", " b", "a", "b", " ab"]
JAPANESE = ["", "ほ", "てり", "ほてり", "熱", "い"]


def must(*phrases):
    return Constraint(phrases, positive=True)


def ban(*phrases):
    return Constraint(phrases, positive=False)


class Pieces:
    """Token 0 ends a sentence. It knows only one spelling of a phrase, though the pieces allow several."""

    end = 0

    def __init__(self, pieces):
        self.pieces = pieces

    def decode(self, tokens):
        return "".join(self.pieces[token] for token in tokens)

    def spell(self, phrase):
        surface = f" {phrase}" if phrase.isascii() else phrase
        tokens = ()
        while rest := surface[len(self.decode(tokens)) :]:
            fitting = [t for t, piece in enumerate(self.pieces) if piece and rest.startswith(piece)]
            if not fitting:
                return []
            tokens += (fitting[0],)
        return [Spelling(tokens, surface)]


class Model:
    """Reads its own cache, as a real decoder does, so a wrong `reorder` changes its scores."""

    def __init__(self, scores):
        self.scores = scores
        self.cache = [()]

    def step(self, prefixes):
        self.cache = [held + prefix[-1:] for held, prefix in zip(self.cache, prefixes, strict=True)]
        return np.array([self.scores(prefix) for prefix in self.cache])

    def reorder(self, parents):
        self.cache = [self.cache[parent] for parent in parents]


def seeded(seed, size):
    return lambda prefix: np.log(np.random.default_rng([seed, *prefix]).dirichlet(np.ones(size)))


def fond_of(favourite, size):
    def scores(prefix):
        row = -10.0 - np.arange(size) / 100
        row[favourite[len(prefix)] if len(prefix) < len(favourite) else 0] = -0.01
        return row

    return scores


def run(scores, pieces, constraints, source="source", beams=4, max_tokens=12, **options):
    return search(
        Model(scores), Pieces(pieces), source, constraints, beams=beams, max_tokens=max_tokens, **options
    )


def exhaustive(scores, pieces, constraints, max_tokens):
    ranked = []
    for length in range(1, max_tokens + 1):
        for tokens in itertools.product(range(1, len(pieces)), repeat=length):
            text = Pieces(pieces).decode(tokens)
            if all(is_met(c, text) for c in constraints if not c.positive):
                score = sum(scores(tokens[:at])[token] for at, token in enumerate((*tokens, 0)))
                ranked.append((sum(is_met(c, text) for c in constraints), score, text.strip()))
    return max(ranked)[-1]


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize(
    ("pieces", "phrases"),
    [
        (LATIN, ["a", "b", "ab", "ba", "a b", "bb", "b ab"]),
        (JAPANESE, ["ほてり", "熱い", "いほ", "熱", "てりい"]),
    ],
)
def test_a_wide_search_finds_what_exhaustive_search_finds(seed, pieces, phrases):
    first, second, third, fourth = random.Random(seed).sample(phrases, 4)
    constraints = [must(first, second), must(third), ban(fourth)]
    scores = seeded(seed, len(pieces))
    found = run(scores, pieces, constraints, beams=125, max_tokens=3, length_penalty=0)
    assert found == exhaustive(scores, pieces, constraints, 3)


@pytest.mark.parametrize("beams", [1, 2, 4])
def test_a_narrow_search_still_meets_every_constraint(beams):
    constraints = [must("b ab"), must("ba", "bb"), ban("a"), ban("aa")]
    for seed in range(25):
        text = run(seeded(seed, len(LATIN)), LATIN, constraints, beams=beams)
        assert all(is_met(constraint, text) for constraint in constraints), (seed, text)


def test_a_term_is_written_however_unlikely_its_tokens():
    pieces = ["", *(f" w{number:03}" for number in range(200))]
    assert "w198 w199" in run(fond_of([1, 2], len(pieces)), pieces, [must("w198 w199")])


@pytest.mark.parametrize("favourite", [[3, 4], [1, 2, 4]])
def test_a_ban_holds_for_every_tokenisation_and_kana(favourite):
    scores = fond_of(favourite, len(JAPANESE))
    assert run(scores, JAPANESE, []) == "ほてり熱"
    assert "ほてり" not in run(scores, JAPANESE, [ban("ホテリ")])


def test_a_banned_word_may_begin_a_longer_word_of_the_source():
    pieces = ["", " pain", "ful", " knee", " sore", " bad", " a"]
    scores = fond_of([1, 2, 3], len(pieces))
    assert run(scores, pieces, [ban("pain")], source="painful knee", beams=2) == "painful knee"


def test_a_term_inside_a_longer_word_does_not_count():
    text = run(fond_of([1, 4], len(LATIN)), LATIN, [must("a")])
    assert "a" in text.split()


def test_impossible_terms_leave_the_other_constraints_met():
    constraints = [must("頭痛"), must("熱い"), ban("熱"), must("ほてり")]
    text = run(seeded(0, len(JAPANESE)), JAPANESE, constraints)
    assert [is_met(constraint, text) for constraint in constraints] == [False, False, True, True]


def test_a_model_that_would_say_nothing_still_gives_a_sentence():
    assert run(fond_of([], len(LATIN)), LATIN, []) == "a"


def test_the_source_comes_back_when_every_token_is_banned():
    assert run(seeded(0, 3), ["", "熱", "痛"], [ban("熱", "痛")], source="熱い") == "熱い"


def test_importing_the_generator_does_not_import_torch():
    code = (
        "import sys; from normalizers.rewriting import generation, tuning; generation.is_available();"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
