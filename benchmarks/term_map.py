"""The term map's topics against ICD-10 chapters: `python -m benchmarks.term_map DATA`."""

import argparse
import random
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.datasets import Datasets
from normalizers.clustering import find_topics
from normalizers.folding import fold
from normalizers.icd10 import chapter_of

NAMES = 2000
TOPICS = 20
SEEDS = (0, 1, 2)
METHODS = {"Contiguous, up to 2": False, "Skippy, up to 2": True}


def scores(chapters: list[str], clusters: list[int]) -> tuple[float, float, float]:
    purity = contingency_matrix(chapters, clusters).max(axis=0).sum() / len(chapters)
    return normalized_mutual_info_score(chapters, clusters), adjusted_rand_score(chapters, clusters), purity


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    chapter_by_name = {
        fold(concept.name): chapter.code
        for concept in Datasets(parser.parse_args().data).master
        if concept.icd10 and (chapter := chapter_of(concept.icd10[0]))
    }
    results: dict[str, list[tuple[float, float, float]]] = {name: [] for name in ("Random", *METHODS)}
    for seed in SEEDS:
        chance = random.Random(seed)
        names = chance.sample(sorted(chapter_by_name), NAMES)
        chapters = [chapter_by_name[name] for name in names]
        results["Random"].append(scores(chapters, [chance.randrange(TOPICS) for _ in names]))
        for method, skippy in METHODS.items():
            found = find_topics(names, topics=TOPICS, size=2, skippy=skippy, seed=seed)
            topic_of = dict(zip(found.terms, found.mixtures.argmax(axis=1).tolist(), strict=True))
            # Names left without an n-gram form one more cluster, so that every method is scored on all.
            results[method].append(scores(chapters, [topic_of.get(name, -1) for name in names]))
    print("| Topics from | NMI | ARI | Purity |\n|---|---|---|---|")
    for method, runs in results.items():
        cells = (f"{run.mean():.3f} ({run.min():.3f} to {run.max():.3f})" for run in np.transpose(runs))
        print(f"| {method} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
