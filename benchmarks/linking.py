"""The linker's figures in docs/methods.md: python -m benchmarks.linking DATA_DIR [PART...]

The parts are accuracy, baselines, abbreviations, speed and ablation. Without any, all run.
"""

import re
import resource
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

from benchmarks import abbreviations, starter
from benchmarks.datasets import Datasets
from normalizers import evaluation
from normalizers.documents import Document
from normalizers.folds import cross_predict
from normalizers.linking import METHODS, Linker, Prediction, make_linker
from normalizers.linking.goi import quirks, retrieval
from normalizers.linking.goi.linker import GoiLinker
from normalizers.vocabulary import Vocabulary

CONTEXT = "ja/context.agreed.jsonl"
NCBI_TRAIN, NCBI_DEVELOPMENT = "en/NCBItrainset_corpus.txt", "en/NCBIdevelopset_corpus.txt"
# Title: the set that is scored, the training sets, and whether it is also cross-validated.
ROWS = {
    "context, no labels": (CONTEXT, [], False),
    "context, gold of other documents": (CONTEXT, [], True),
    "context, gold and manbyo.train": (CONTEXT, ["ja/manbyo.train.tsv"], True),
    "manbyo.dev, master only": ("ja/manbyo.dev.tsv", [], False),
    "manbyo.dev, with manbyo.train": ("ja/manbyo.dev.tsv", ["ja/manbyo.train.tsv"], False),
    "patient.dev, with patient.train": ("ja/patient.dev.tsv", ["ja/patient.train.tsv"], False),
    "NCBI test, with train and development": (
        "en/NCBItestset_corpus.txt",
        [NCBI_TRAIN, NCBI_DEVELOPMENT],
        False,
    ),
}
ABLATION_ROWS = [title for i, title in enumerate(ROWS) if i in (0, 1, 3, 5)]
# What each ablation withholds, as candidates and as features: whatever matches one of these.
ABLATIONS = {
    "nothing": (),
    "the words around the mention": (
        "^context",
        "spotted",
        "supplied",
        "pairs_s",
        "repeated",
        "topic",
        "fit",
    ),
    "other mentions": ("_mention", "topic"),
    "similar documents and sentences": ("gold_scene", "gold_sentence"),
    "readings": ("sound",),
    "learned exchanges": ("rewritten", "expected"),
    "shipped examples": ("shipped",),
    "a project's quirks": ("quirks",),
}

Predicted = tuple[list[Document], list[list[Prediction]]]


def predict(data: Datasets, make: Callable[[Vocabulary], Linker], title: str) -> Predicted:
    scored, training, cross_validated = ROWS[title]
    linker = make(data.master if scored.startswith("ja/") else data.medic)
    documents, extra = data.documents(scored), [d for name in training for d in data.documents(name)]
    if cross_validated:
        return documents, cross_predict(linker, documents, extra=extra, folds=10)
    return documents, linker.fit(extra).predict(documents)


def flat(
    documents: Sequence[Document], predictions: Sequence[list[Prediction]], source: str = ""
) -> tuple[list, list]:
    pairs = [(d, own) for d, own in zip(documents, predictions, strict=True) if source in ("", d.source)]
    return [m for d, _ in pairs for m in d.mentions], [p for _, own in pairs for p in own]


def row(*cells: object) -> str:
    return "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |"


def accuracy(data: Datasets) -> Iterator[str]:
    yield row("Set", "n", "Acc@1", "95% interval", "Acc@5", "MAP", "Calibration error")
    make = cache(GoiLinker)
    for title in ROWS:
        documents, predictions = predict(data, make, title)
        low, high = evaluation.interval(documents, predictions) or (0, 0)
        n, first, five, mean = evaluation.score(*flat(documents, predictions))
        calibration = evaluation.calibration_error(*flat(documents, predictions))
        yield row(title, n, first, f"{low:.3f}–{high:.3f}", five, mean, calibration)
        if ROWS[title][0] == CONTEXT:
            for source in ("CR", "RR"):
                n, first, five, mean = evaluation.score(*flat(documents, predictions, source))
                yield row(f"  {source} only", n, first, "", five, mean, "")
            yield f"{evaluation.composite_scores(*flat(documents, predictions))}"
            yield f"{evaluation.nil_scores(*flat(documents, predictions))}"


def baselines(data: Datasets) -> Iterator[str]:
    methods = [method for method in METHODS if method != "goi"]
    yield row("Acc@1", *methods)
    makers = [cache(lambda vocabulary, method=method: make_linker(method, vocabulary)) for method in methods]
    for title, (_, training, cross_validated) in ROWS.items():
        # Ten fits of DNorm on 24,000 terms would take longer than all the rest.
        if not (training and cross_validated):
            yield row(title, *(evaluation.score(*flat(*predict(data, make, title))).acc1 for make in makers))


def ablation(data: Datasets) -> Iterator[str]:
    """The starting weights are fitted again without each group of features."""
    unfitted, lists, emphasis = starter.gather(data)
    yield row("Acc@1 / Acc@5 without", *ABLATION_ROWS)
    for withheld, words in ABLATIONS.items():
        columns = [
            i for i, name in enumerate(unfitted.names) if not any(re.search(word, name) for word in words)
        ]
        weights = starter.fit_network(replace(lists, features=lists.features[:, columns].copy("C")), emphasis)
        reduced = replace(unfitted, names=[unfitted.names[i] for i in columns], weights=weights)
        quotas = {name: 0 for name in retrieval.QUOTAS if any(re.search(word, name) for word in words)}
        make = cache(lambda vocabulary, reduced=reduced: GoiLinker(vocabulary, starter=reduced))
        caution = 1e9 if "quirks" in words else quirks.CAUTION
        with patch.dict(retrieval.QUOTAS, quotas), patch.object(quirks, "CAUTION", caution):
            scores = [evaluation.score(*flat(*predict(data, make, title))) for title in ABLATION_ROWS]
        yield row(withheld, *(f"{s.acc1:.3f} / {s.acc5:.3f}" for s in scores))


def seconds(work: Callable[..., object], *args: object) -> float:
    start = time.perf_counter()
    work(*args)
    return time.perf_counter() - start


def speed(data: Datasets) -> Iterator[str]:
    gold, terms = data.documents(CONTEXT), data.documents("ja/manbyo.train.tsv")
    reports = data.documents("ja/MedTxt-CR-JA-training.xml")
    linker, brute_force = GoiLinker(data.master), make_linker("levenshtein", data.master)
    yield row("Retrain on the context set's gold", f"{seconds(linker.fit, gold):.1f} s")
    for title, documents in (
        ("in reports", reports),
        ("in ten times as many", reports * 10),
        ("as terms", terms[:5000]),
    ):
        count = sum(len(document.mentions) for document in documents)
        yield row(
            f"{count:,} mentions {title}", f"{count / seconds(linker.predict, documents):,.0f} a second"
        )
    brute_force.predict(terms[:1])
    yield row(
        "The same terms by Levenshtein", f"{5000 / seconds(brute_force.predict, terms[:5000]):,.0f} a second"
    )
    single = sorted(seconds(linker.predict, [replace(d, mentions=d.mentions[:1])]) for d in reports[:51])
    yield row("One mention in its report, median", f"{single[25] * 1000:.0f} ms")
    yield row(f"Retrain on {len(terms):,} terms", f"{seconds(linker.fit, terms):.1f} s")
    yield row("Peak memory", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")


def ambiguous_abbreviations(data: Datasets) -> Iterator[str]:
    return (f"{language}: {figures}" for language, figures in abbreviations.figures(data.folder).items())


# Speed comes first, so that its peak memory is its own.
PARTS = {
    "speed": speed,
    "accuracy": accuracy,
    "baselines": baselines,
    "abbreviations": ambiguous_abbreviations,
    "ablation": ablation,
}

if __name__ == "__main__":
    datasets = Datasets(Path(sys.argv[1]))
    for part in sys.argv[2:] or PARTS:
        print(f"\n## {part}\n")
        for line in PARTS[part](datasets):
            print(line, flush=True)
