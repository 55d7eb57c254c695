"""A linear tagger that says of each word whether it belongs to a mention."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression

from normalizers.documents import Document, Mention
from normalizers.formats.limits import MENTION_LENGTH
from normalizers.spotting.tokens import Lexicon, Token
from normalizers.vocabulary import Vocabulary

# `python -m benchmarks.spotting DATA_DIR --rebuild` writes them.
STARTING_WEIGHTS = Path(__file__).with_name("starter.npz")
FEATURES = 2**18
# Deleting a wrong proposal takes one key and adding a missed one several, so the cut leans to recall.
THRESHOLD = 0.4
# With fewer marked mentions than this, the starting weights are used as they are.
LEAST_MENTIONS = 50
_EDGE = Token(0, 0, "", "edge", "none", "")
_JOINING = ("名詞", "接頭辞", "接尾辞", "形状詞")
_hasher = FeatureHasher(FEATURES, input_type="string", alternate_sign=False, dtype=np.float32)


def _compounds(tokens: list[Token]) -> Iterator[list[Token]]:
    """Runs of Japanese nouns. Every other word stands alone."""
    for joins, run in groupby(tokens, lambda token: token.kind.startswith(_JOINING)):
        words = list(run)
        yield from [words] if joins else ([token] for token in words)


def _features(tokens: list[Token]) -> Iterator[list[str]]:
    padded = [_EDGE, _EDGE, *tokens, _EDGE, _EDGE, _EDGE]
    at = 2
    for compound in _compounds(tokens):
        head, past = compound[-1], at + len(compound)
        following = "".join(token.word for token in padded[past : past + 2])
        for i, token in enumerate(compound):
            far_before, before, _, after, far_after = padded[at - 2 : at + 3]
            term_ahead = any(later.place in ("whole", "end") for later in compound[i : i + 6])
            yield [
                *(f"word {token.word}", f"kind {token.kind}", f"place {token.place} {token.kind}"),
                *(f"ending {token.ending}", f"last {token.word[-1:]}", f"first {token.word[:1]}"),
                *(f"tail {token.word[-3:]}", f"term ahead {term_ahead} {token.place}"),
                *(f"before {before.word}", f"before kind {before.kind}", f"far before {far_before.word}"),
                *(f"after {after.word}", f"after kind {after.kind}", f"far after {far_after.word}"),
                *(f"after ending {after.ending}", f"places {before.place} {token.place} {after.place}"),
                *(f"far places {after.place} {far_after.place} {token.word}", f"following {following}"),
                *(f"head {head.word}", f"head ending {head.ending}", f"head last {head.word[-1:]}"),
            ]
            at += 1


def _matrix(tokenised: Iterable[list[Token]]) -> csr_matrix:
    # The first row keeps the hasher from refusing a text with no words.
    return _hasher.transform([["-"], *(row for tokens in tokenised for row in _features(tokens))])[1:]


class Spotter:
    """`terms` are further names of diseases, such as a dictionary's."""

    def __init__(self, vocabulary: Vocabulary, terms: Iterable[str] = ()) -> None:
        names = (name for concept in vocabulary for name in (concept.name, *concept.synonyms))
        self._lexicon = Lexicon([*names, *terms])
        # The last weight is the intercept.
        self._weights = self._starting_weights()
        self._adapted = False

    @staticmethod
    def _starting_weights() -> np.ndarray:
        return np.load(STARTING_WEIGHTS, allow_pickle=False)["weights"].astype(np.float32)

    def examples(self, documents: Sequence[Document]) -> tuple[csr_matrix, np.ndarray]:
        """Each word's features, and whether a mention covers it."""
        tokenised = [self._lexicon.tokens(document.text) for document in documents]
        inside = []
        for document, tokens in zip(documents, tokenised, strict=True):
            covered = np.zeros(len(document.text), bool)
            for mention in document.mentions:
                covered[mention.start : mention.end] = True
            inside += [covered[(token.start + token.end) // 2] for token in tokens]
        return _matrix(tokenised), np.array(inside, bool)

    def fit(self, documents: Sequence[Document]) -> Self:
        """Adapt to documents in which every mention is marked, in place of anything learned before."""
        self._weights = start = self._starting_weights()
        self._adapted = False
        if sum(len(document.mentions) for document in documents) >= LEAST_MENTIONS:
            features, inside = self.examples(documents)
            if not inside.all():
                # The starting score is one more feature, so the fit decides how far to trust it.
                fitted = fit_weights(hstack([features, _scores(features, start)[:, None]], "csr"), inside)
                self._weights = np.delete(fitted, FEATURES) + fitted[FEATURES] * start
                self._adapted = True
        return self

    def find(self, texts: Sequence[str]) -> list[list[Mention]]:
        tokenised = [self._lexicon.tokens(text) for text in texts]
        inside = iter(_scores(_matrix(tokenised), self._weights) > np.log(THRESHOLD / (1 - THRESHOLD)))
        return [
            [
                Mention(start, end, text[start:end])
                for words in _runs(tokens, inside)
                if (end := words[-1].end) - (start := words[0].start) <= MENTION_LENGTH
                and (self._adapted or _resembles_a_name(words))
            ]
            for text, tokens in zip(texts, tokenised, strict=True)
        ]


def _scores(features: csr_matrix, weights: np.ndarray) -> np.ndarray:
    return features @ weights[:-1] + weights[-1]


def fit_weights(features: csr_matrix, inside: np.ndarray) -> np.ndarray:
    model = LogisticRegression(C=0.3, solver="liblinear", random_state=0).fit(features, inside)
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)


def _runs(tokens: list[Token], inside: Iterator[bool]) -> Iterator[list[Token]]:
    for is_mention, run in groupby(tokens, lambda token: next(inside) and bool(token.word)):
        words = list(run)
        # Neither punctuation nor a particle begins or ends a mention.
        solid = [t for t in words if any(map(str.isalnum, t.word)) and not t.kind.startswith(("助", "接続"))]
        if is_mention and solid:
            yield solid


def _resembles_a_name(words: list[Token]) -> bool:
    """Until it has adapted, the tagger takes lab values and drugs in Japanese text for mentions."""
    last = words[-1]
    ends_like_one = not last.word.isascii() and last.ending[0] >= "3" and last.end - words[0].start > 1
    return last.kind.isdigit() or ends_like_one or any(word.place in ("whole", "end") for word in words)
