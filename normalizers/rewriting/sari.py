"""Corpus SARI (Xu et al., 2016) as EASSE computes it: lower-cased, with F1 for all three operations."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from normalizers.words import is_japanese, morphemes

ORDERS = (1, 2, 3, 4)
_tokenize_13a = Tokenizer13a()

Grams = Counter[tuple[str, ...]]


class Sari(NamedTuple):
    """Each from 0 to 100. The score is the mean of the other three."""

    score: float
    add: float
    keep: float
    delete: float


def _words(text: str) -> list[str]:
    """13a tokens, or for Japanese, which has no spaces to split at, Sudachi's words."""
    if is_japanese(text):
        return [word.surface() for word in morphemes(text.lower()) if word.surface().strip()]
    return _tokenize_13a(text.lower()).split()


def _grams(words: list[str], order: int, weight: int = 1) -> Grams:
    return Counter([tuple(words[at : at + order]) for at in range(len(words) - order + 1)] * weight)


def _operations(source: Grams, result: Grams) -> tuple[Grams, Grams, Grams]:
    """What was added, kept and deleted. Additions count once each."""
    return Counter(result.keys() - source.keys()), source & result, source - result


def corpus_sari(sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]]) -> Sari:
    """`references` holds each sentence's references."""
    # By operation and order: right, made by the system, made by the references.
    totals = {(operation, order): [0, 0, 0] for operation in range(3) for order in ORDERS}
    for source, output, own in zip(sources, outputs, references, strict=True):
        source_words, output_words, *reference_words = map(_words, (source, output, *own))
        for order in ORDERS:
            original = _grams(source_words, order, len(own))
            made = _operations(original, _grams(output_words, order, len(own)))
            wanted = _operations(
                original, sum((_grams(words, order) for words in reference_words), Counter())
            )
            for operation, (by_system, by_references) in enumerate(zip(made, wanted, strict=True)):
                for i, counted in enumerate((by_system & by_references, by_system, by_references)):
                    totals[operation, order][i] += counted.total()
    f1 = {key: 2 * right / (made + wanted) if right else 0 for key, (right, made, wanted) in totals.items()}
    add, keep, delete = (100 * sum(f1[op, order] for order in ORDERS) / len(ORDERS) for op in range(3))
    return Sari((add + keep + delete) / 3, add, keep, delete)
