"""Rebuild the default linker's starting weights: python -m benchmarks.starter DATA_DIR

They are fitted on training sets and on the fictional reports, never on a set that a figure is reported for.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.datasets import Datasets
from normalizers.abbreviations import Expander
from normalizers.documents import Document
from normalizers.linking.goi import network
from normalizers.linking.goi.batch import Batch
from normalizers.linking.goi.features import describe
from normalizers.linking.goi.habits import Counts
from normalizers.linking.goi.index import Index
from normalizers.linking.goi.knowledge import Knowledge, Prior, counts_in, examples_in
from normalizers.linking.goi.lessons import lists_of, scene_folds
from normalizers.linking.goi.queries import scenes_of
from normalizers.linking.goi.retrieval import retrieve
from normalizers.linking.goi.sparse import kept
from normalizers.linking.goi.starter import PATH, Starter
from normalizers.vocabulary import Vocabulary

FOLDS = 5
NETWORKS, HIDDEN = 3, 64
# Only habits seen this often are shipped: they describe the language, not single examples.
LEAST_COUNT = 3
# The situations that the network must serve: what is asked, what is remembered, how many scenes of each
# fold are asked, and how much each list weighs.
SITUATIONS = {
    "ja": [
        ("clinical", (), 1300, 1),
        ("patient", (), 100, 0.5),
        ("reports", (), None, 4),
        ("clinical", ("clinical",), 1000, 1),
        ("patient", ("patient",), 400, 1),
        ("reports", ("clinical",), None, 1.5),
        ("reports", ("reports",), None, 3),
        ("reports", ("clinical", "reports"), None, 2),
    ],
    "en": [("abstracts", (), 60, 0.7), ("abstracts", ("abstracts",), 80, 0.7)],
}


def common(counts: Counts) -> Counts:
    tallies = counts.tallies.copy()
    tallies[:2] *= tallies[0] >= LEAST_COUNT
    tallies[2:] *= tallies[2] >= LEAST_COUNT
    return Counts(tallies, kept(counts.exchanges, counts.exchanges.data >= LEAST_COUNT))


class Language:
    def __init__(self, vocabulary: Vocabulary, sets: dict[str, list[Document]]) -> None:
        self.index = Index(vocabulary)
        scenes = {name: scenes_of(documents, Expander(vocabulary)) for name, documents in sets.items()}
        self.batch = Batch(self.index, [scene for own in scenes.values() for scene in own])
        self.set_of = np.repeat(list(scenes), [len(own) for own in scenes.values()])
        self.examples = examples_in(self.batch)
        self.counts = common(counts_in(self.examples))

    def shipped_examples(self, known: np.ndarray) -> np.ndarray:
        """Of the `known` scenes, only the fictional reports' mentions may be shipped as they are."""
        own = self.examples.where(
            (known & (self.set_of == "reports"))[self.batch.scene_of[self.examples.rows]]
        )
        names = [*(concept.name for concept in self.index.vocabulary), ""]
        rows = [
            (self.batch.queries[row].mention.text, names[c])
            for row, c in zip(own.rows, own.concepts, strict=True)
        ]
        return np.array(rows, str).reshape(-1, 2)

    def prior(self, known: np.ndarray) -> Prior:
        counts = common(counts_in(self.examples.where(known[self.batch.scene_of[self.examples.rows]])))
        return Starter([], {}, counts, self.shipped_examples(known)).prior(self.index)

    def feature_names(self) -> list[str]:
        batch = Batch(self.index, self.batch.scenes[:1])
        knowledge = Knowledge(self.index, examples_in(batch), self.prior(self.set_of == ""))
        return list(describe(batch, knowledge, retrieve(batch, knowledge)))

    def lessons(self, situations: list, names: list[str]) -> Iterator[tuple[network.Lists, float]]:
        random = np.random.default_rng(0)
        folds, scene_of = scene_folds(self.batch.scenes, FOLDS), self.batch.scene_of[self.examples.rows]
        for fold in range(FOLDS):
            prior = self.prior(folds != fold)
            # A project's gold is never the shipped examples over again, so where the reports play
            # gold, other reports play the examples.
            halves = np.arange(len(folds)) % 2 == 0
            beside_gold = self.prior((folds != fold) & (halves | (self.set_of != "reports")))
            for asked, remembered, count, emphasis in situations:
                known = np.isin(self.set_of, remembered) & (folds != fold)
                known &= ~halves | (self.set_of != "reports")
                own_prior = beside_gold if "reports" in remembered else prior
                knowledge = Knowledge(self.index, self.examples.where(known[scene_of]), own_prior)
                held_out = random.permutation(np.flatnonzero((self.set_of == asked) & (folds == fold)))[
                    :count
                ]
                for lists, _ in lists_of([self.batch.scenes[scene] for scene in held_out], knowledge, names):
                    yield lists, emphasis


def gather(data: Datasets) -> tuple[Starter, network.Lists, np.ndarray]:
    japanese = {
        "clinical": data.documents("ja/manbyo.train.tsv"),
        "patient": data.documents("ja/patient.train.tsv"),
        "reports": data.fictional_reports(),
    }
    languages = {
        "ja": Language(data.master, japanese),
        "en": Language(data.medic, {"abstracts": data.documents("en/NCBItrainset_corpus.txt")}),
    }
    names = languages["ja"].feature_names()
    lessons = [
        lesson for code, language in languages.items() for lesson in language.lessons(SITUATIONS[code], names)
    ]
    emphasis = np.concatenate([np.full(len(lists.starts), weight) for lists, weight in lessons])
    lists = network.Lists.join([lists for lists, _ in lessons])
    examples = languages["ja"].shipped_examples(languages["ja"].set_of != "")
    return Starter(names, {}, languages["ja"].counts + languages["en"].counts, examples), lists, emphasis


def fit_network(lists: network.Lists, emphasis: np.ndarray) -> network.Weights:
    """Several small networks, joined into one that averages their scores, which is steadier than any."""
    fresh = (network.fresh_weights(lists.features, HIDDEN, seed) for seed in range(NETWORKS))
    fitted = [
        network.train(start, lists, emphasis=emphasis, steps=2500, rate=0.004, pull=0.001) for start in fresh
    ]
    joined = {
        name: np.concatenate([w[name] for w in fitted], axis=-1) for name in ("hidden", "bias", "output")
    }
    averaged = {name: np.mean([w[name] for w in fitted], axis=0) for name in ("direct", "offset")}
    return fitted[0] | joined | averaged | {"output": joined["output"] / NETWORKS}


if __name__ == "__main__":
    unfitted, lists, emphasis = gather(Datasets(Path(sys.argv[1])))
    PATH.write_bytes(replace(unfitted, weights=fit_network(lists, emphasis)).to_bytes())
    print(f"Wrote {PATH.name} from {len(emphasis):,} lists.", file=sys.stderr)
