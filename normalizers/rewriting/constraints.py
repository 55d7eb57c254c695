"""What a sentence's links demand of its rewrite."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from normalizers.folding import fold

_LETTER = "[0-9a-z\u00df-\u052f]"


class Constraint(NamedTuple):
    """A positive one is met when any of its phrases appears, a negative one when none does."""

    phrases: tuple[str, ...]
    positive: bool


class Link(NamedTuple):
    """A lay phrase by its offsets in the sentence. Each of `terms` is one concept's acceptable names."""

    start: int
    end: int
    terms: tuple[tuple[str, ...], ...]


def appears(phrase: str, text: str) -> bool:
    """Whatever the width, case and kana. A Latin-script phrase must stand as whole words."""
    folded = fold(phrase)
    before = f"(?<!{_LETTER})" if re.match(_LETTER, folded) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, folded[-1:]) else ""
    if folded and re.search(before + re.escape(folded) + after, fold(text)):
        return True
    # Folding reads a word's neighbours (がん in はいがん), and must not hide a phrase that is there.
    return not (before or after) and bool(phrase) and phrase in text


def is_met(constraint: Constraint, text: str) -> bool:
    return any(appears(phrase, text) for phrase in constraint.phrases) == constraint.positive


def constraints_of(sentence: str, links: Sequence[Link]) -> list[Constraint]:
    """Each term must appear. Each lay phrase must not, unless one of the sentence's terms contains it."""
    names = [name for link in links for term in link.terms for name in term]
    constraints = []
    for link in sorted(links):
        constraints += [Constraint(term, positive=True) for term in link.terms]
        lay = sentence[link.start : link.end]
        if link.terms and not any(appears(lay, name) for name in names):
            constraints.append(Constraint((lay,), positive=False))
    return list(dict.fromkeys(constraints))


def substituted(sentence: str, links: Sequence[Link]) -> str:
    """The sentence with terms in place of lay phrases. Phrases that overlap are replaced together."""
    stretches: list[tuple[int, int, list[str]]] = []
    for start, end, terms in sorted(link for link in links if link.terms):
        names = [term[0] for term in terms]
        if stretches and start < stretches[-1][1]:
            start, earlier_end, earlier = stretches.pop()
            end, names = max(end, earlier_end), earlier + names
        stretches.append((start, end, names))
    for start, end, names in reversed(stretches):
        joint = " and " if all(name.isascii() for name in names) else "、"
        sentence = sentence[:start] + joint.join(dict.fromkeys(names)) + sentence[end:]
    return sentence
