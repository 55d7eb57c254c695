"""How well mentions are proposed: python -m benchmarks.spotting DATA_DIR [--rebuild]

`--rebuild` first fits the starting weights, on the fictional reports and NCBI's training set.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.sparse import vstack

from benchmarks.datasets import Datasets
from normalizers.documents import Document, Mention
from normalizers.spotting import spotter
from normalizers.spotting.spotter import Spotter

FOLDS = 5


def rebuild(data: Datasets) -> None:
    np.savez_compressed(spotter.STARTING_WEIGHTS, weights=np.zeros(spotter.FEATURES + 1, np.float16))
    examples = [
        Spotter(data.master).examples(data.fictional_reports()),
        Spotter(data.medic).examples(data.documents("en/NCBItrainset_corpus.txt")[:250]),
    ]
    weights = spotter.fit_weights(vstack([f for f, _ in examples]), np.concatenate([i for _, i in examples]))
    np.savez_compressed(spotter.STARTING_WEIGHTS, weights=weights.astype(np.float16))


def report(title: str, documents: list[Document], found: list[list[Mention]]) -> None:
    """Each marked mention is matched with at most one proposal, and each proposal with one mention."""
    overlapping = exact = 0
    for document, proposals in zip(documents, found, strict=True):
        exact += len({(m.start, m.end) for m in document.mentions} & {(p.start, p.end) for p in proposals})
        free = list(proposals)
        for mention in document.mentions:
            if match := next((p for p in free if p.start < mention.end and mention.start < p.end), None):
                free.remove(match)
                overlapping += 1
    marked, proposed = sum(len(d.mentions) for d in documents), sum(map(len, found))
    figures = (
        overlapping / proposed,
        overlapping / marked,
        *(2 * n / (marked + proposed) for n in (overlapping, exact)),
    )
    print(f"| {title} | {marked:,} | " + " | ".join(f"{figure:.3f}" for figure in figures) + " |", flush=True)


def main(data: Datasets) -> None:
    print("| Set | Mentions | Precision | Recall | Overlap F1 | Exact F1 |")
    reports, tagger = data.documents("ja/MedTxt-CR-JA-training.xml"), Spotter(data.master)
    report("MedTxt-CR, no marked documents", reports, tagger.find([d.text for d in reports]))
    held_out, found = [], []
    for fold in range(FOLDS):
        held_out += reports[fold::FOLDS]
        tagger.fit([document for i, document in enumerate(reports) if i % FOLDS != fold])
        found += tagger.find([document.text for document in reports[fold::FOLDS]])
    report(f"MedTxt-CR, {FOLDS} folds by document", held_out, found)
    abstracts = data.documents("en/NCBIdevelopset_corpus.txt")
    report(
        "NCBI development, no marked documents",
        abstracts,
        Spotter(data.medic).find([d.text for d in abstracts]),
    )


if __name__ == "__main__":
    datasets = Datasets(Path(sys.argv[1]))
    if "--rebuild" in sys.argv:
        rebuild(datasets)
    main(datasets)
