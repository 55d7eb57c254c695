"""A map of terms: LDA with each term as a document and its character n-grams as the words.

After Kuroda et al., "LDA を使った専門用語の教師なしクラスタリング".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import LdaModel
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from normalizers.errors import InputError

# Folding turns this character into three full stops, so no folded term holds it.
GAP = "…"
# Skippy trigrams grow with the cube of a term's length.
MAX_CHARACTERS = 24
MIN_FREQUENCY = 3
MAX_SHARE = 0.03
# The paper's filters were set for about 2,000 terms. Of 100, they keep only n-grams in exactly three.
FEW_TERMS = 1000
MIN_TERMS = 5
PASSES = 10
TOPIC_NGRAMS = 10
MAX_BRANCHES = 30


def ngrams(term: str, size: int, *, skippy: bool) -> list[str]:
    """The n-grams of every length up to `size`. A skippy one may leave out two thirds of the term."""
    term = term[:MAX_CHARACTERS]
    most_skipped = 2 * len(term) // 3 if skippy else 0
    found = []
    for length in range(1, size + 1):
        for start, first in enumerate(term):
            reach = range(start + 1, min(len(term), start + length + most_skipped))
            for rest in combinations(reach, length - 1):
                steps = pairwise((start, *rest))
                found.append(first + "".join(GAP * (b - a > 1) + term[b] for a, b in steps))
    return found


def frequency_limits(term_count: int) -> tuple[int, int]:
    """The fewest and the most terms that an n-gram may occur in."""
    if term_count >= FEW_TERMS:
        return MIN_FREQUENCY, int(MAX_SHARE * term_count)
    return 2, min(int(MAX_SHARE * FEW_TERMS), term_count // 2)


@dataclass(frozen=True)
class Topics:
    # The terms that kept an n-gram after filtering. Nothing can be said of the others.
    terms: list[str]
    # A row for each term: its share of each topic.
    mixtures: NDArray[np.float64]
    # For each topic, its likeliest n-grams.
    ngrams: list[list[str]]


def find_topics(terms: Sequence[str], *, topics: int, size: int, skippy: bool, seed: int) -> Topics:
    """Topics of distinct, folded terms."""
    documents = [ngrams(term, size, skippy=skippy) for term in terms]
    dictionary = Dictionary(documents, prune_at=None)
    fewest, most = frequency_limits(len(terms))
    dictionary.filter_tokens(good_ids=[id for id, count in dictionary.dfs.items() if fewest <= count <= most])
    bags = {term: bag for term, bag in zip(terms, map(dictionary.doc2bow, documents), strict=True) if bag}
    if len(bags) < MIN_TERMS:
        raise InputError(
            "A term map needs at least {count} different surface forms that share characters.",
            count=MIN_TERMS,
        )
    corpus = list(bags.values())
    # Batch learning, in which each pass replaces the last: all the terms fit in memory.
    batch = {"update_every": 0, "chunksize": len(corpus), "decay": 0}
    model = LdaModel(corpus, topics, dictionary, passes=PASSES, random_state=seed, eval_every=None, **batch)
    weights = model.inference(corpus)[0].astype(np.float64)
    return Topics(
        list(bags),
        weights / weights.sum(axis=1, keepdims=True),
        [[ngram for ngram, _ in model.show_topic(topic, TOPIC_NGRAMS)] for topic in range(topics)],
    )


def coordinates(mixtures: NDArray[np.float64], seed: int) -> list[tuple[float, float]]:
    """t-SNE of the Hellinger distances between the terms, scaled to the unit square."""
    # Many terms lie wholly in one topic. Without a nudge they would hide each other on one spot.
    nudged = np.sqrt(mixtures) + np.random.default_rng(seed).normal(0, 0.02, mixtures.shape)
    # It grows with the number of terms, or a small project's topics shrink to blots.
    perplexity = min(30, max(2, len(mixtures) / 50))
    # One thread leaves the other cores to the annotators, and is far faster on a busy machine.
    with threadpool_limits(1):
        points = TSNE(perplexity=perplexity, max_iter=500, random_state=seed).fit_transform(nudged)
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    return [(round(x, 4), round(y, 4)) for x, y in points.tolist()]


@dataclass(frozen=True)
class Dendrogram:
    # For each term, the branch that holds it. Branches are numbered from 0 in drawing order.
    branches: list[int]
    # Each join is a line through four (height from 0 to 1, position in branches) points.
    joins: list[list[tuple[float, float]]]


def dendrogram(mixtures: NDArray[np.float64]) -> Dendrogram:
    """Ward's clustering of the Hellinger distances, cut where it has `MAX_BRANCHES` branches."""
    linkage = hierarchy.linkage(np.sqrt(mixtures), "ward")
    drawing = hierarchy.dendrogram(linkage, MAX_BRANCHES, truncate_mode="lastp", no_plot=True)
    _, nodes = hierarchy.to_tree(linkage, rd=True)
    branch_of = {
        term: branch for branch, node in enumerate(drawing["leaves"]) for term in nodes[node].pre_order()
    }
    top = float(linkage[-1, 2]) or 1.0
    # SciPy draws its leaves at 5, 15, 25 and so on.
    joins = [
        [(float(height) / top, (place - 5) / 10) for height, place in zip(heights, places, strict=True)]
        for heights, places in zip(drawing["dcoord"], drawing["icoord"], strict=True)
    ]
    return Dendrogram([branch_of[term] for term in range(len(mixtures))], joins)
