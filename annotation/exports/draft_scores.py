"""How each kind of draft scores against the approved rewrites."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.rewriting.pairs import Pair
from normalizers.rewriting.constraints import is_met
from normalizers.rewriting.sari import Sari, corpus_sari

# The source itself, as the baseline that every draft should beat.
UNCHANGED = "unchanged"


@dataclass(frozen=True)
class DraftScore:
    kind: str
    model: str
    sentences: int
    # Approved texts that began as this kind of draft, and so lean toward it.
    started_from: int
    sari: Sari
    # How many were met and their number: the positive ones, then the negative.
    constraints: tuple[tuple[int, int], tuple[int, int]]


def draft_scores(pairs: Sequence[Pair]) -> list[DraftScore]:
    drafted: dict[tuple[str, str], list[tuple[Pair, str]]] = defaultdict(list)
    for pair in pairs:
        drafted[UNCHANGED, ""].append((pair, pair.text))
        for kind, draft in pair.drafts.items():
            drafted[kind, draft.model].append((pair, draft.text))

    def met(drafts: list[tuple[Pair, str]], *, positive: bool) -> tuple[int, int]:
        outcomes = [
            is_met(c, text) for pair, text in drafts for c in pair.constraints if c.positive == positive
        ]
        return sum(outcomes), len(outcomes)

    return [
        DraftScore(
            kind,
            model,
            len(drafts),
            sum(pair.started_from == kind for pair, _ in drafts),
            corpus_sari(
                [p.text for p, _ in drafts], [text for _, text in drafts], [[p.rewrite] for p, _ in drafts]
            ),
            (met(drafts, positive=True), met(drafts, positive=False)),
        )
        for (kind, model), drafts in drafted.items()
    ]
