"""All that a linker knows from labelled examples, apart from its network."""

from typing import NamedTuple

import numpy as np

from normalizers.linking.goi.batch import Batch
from normalizers.linking.goi.habits import Counts, Habits
from normalizers.linking.goi.index import Index
from normalizers.linking.goi.memory import Examples, Memory, Neighbours, SceneMemory

PRIOR_EXAMPLES = 1500


def examples_in(batch: Batch) -> Examples:
    """Gold may hold a code that the vocabulary has retired, which teaches nothing."""
    index = batch.index
    found = []
    for row, query in enumerate(batch.queries):
        if query.mention.concepts is not None:
            concepts = {index.vocabulary.positions.get(code) for code in query.mention.concepts} or {
                index.nil
            }
            if len(concepts) == 1 and None not in concepts:
                found.append((row, *concepts))
    rows, answers = np.array(found, np.int32).reshape(-1, 2).T
    return Examples(batch, rows, answers)


def counts_in(examples: Examples) -> Counts:
    """Each distinct pair counts once, so that one much-repeated mention does not set the habits."""
    batch, index = examples.batch, examples.batch.index
    pairs = {
        (batch.texts[row], concept): row
        for row, concept in zip(examples.rows.tolist(), examples.concepts.tolist(), strict=True)
        if concept != index.nil
    }
    rows, concepts = np.array(list(pairs.values()), int), np.array([concept for _, concept in pairs], int)
    return Counts.of_pairs(
        batch.grams[rows], index.grams[index.closest_entries(batch.vectors[rows], concepts)]
    )


class Prior(NamedTuple):
    """What comes with the linker."""

    counts: Counts
    examples: Neighbours


class Knowledge:
    """Terms and gold are kept apart: a dictionary's conventions may differ from the project's guideline."""

    def __init__(self, index: Index, examples: Examples, prior: Prior) -> None:
        in_context = examples.batch.has_context[examples.rows]
        # The more a project has of its own, the less the shipped habits count.
        self.habits = Habits(
            index,
            prior.counts * (PRIOR_EXAMPLES / (PRIOR_EXAMPLES + len(examples.rows))) + counts_in(examples),
        )
        self.index = index
        self.shipped = prior.examples
        self.terms = Memory(index, self.habits, examples.where(~in_context))
        self.gold = SceneMemory(index, self.habits, examples.where(in_context))
