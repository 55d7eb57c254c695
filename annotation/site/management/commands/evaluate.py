import json
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from annotation.common.commands import read_file
from annotation.site.linking_command import LinkingCommand, at_least, listed
from normalizers import evaluation
from normalizers.batch import file_ties, known_only, predict_in_chunks
from normalizers.documents import Document
from normalizers.folds import apart_from, balanced_folds, cross_predict
from normalizers.formats import read_examples
from normalizers.linking import DEFAULT_METHOD, METHODS, Prediction, make_linker
from normalizers.vocabulary import Vocabulary

TOP = 10
Figures = dict[str, Any]


class Command(LinkingCommand):
    help = "Score linking methods against gold: Acc@1, Acc@5 and MAP."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("gold", type=Path, metavar="GOLD", help="documents or terms with concepts")
        super().add_arguments(parser)
        parser.add_argument(
            "--method", choices=METHODS, action="append", help=f"may be repeated ({DEFAULT_METHOD})"
        )
        parser.add_argument(
            "--folds", type=at_least(2), metavar="N", help="also learn from GOLD, cross-validated by group"
        )
        parser.add_argument("--json", action="store_true", help="print JSON in place of a table")

    def handle(self, *, gold: Path, folds: int | None, **options: Any) -> None:
        vocabulary = self.vocabulary_in(options["vocabulary"])
        result = read_examples(*read_file(gold), vocabulary)
        self.say_all(result.notes)
        documents = result.documents
        known = self.checked_gold(documents, vocabulary, gold.name)
        abbreviations = self.abbreviations_in(options["abbreviations"])
        training = self.training_in(options["train"], vocabulary, documents)
        if folds:
            folds = self.possible_folds(documents, folds)
        else:
            training = self.without_gold(training, documents)
        report = {}
        for method in dict.fromkeys(options["method"] or [DEFAULT_METHOD]):
            linker = make_linker(method, vocabulary, abbreviations)
            total = folds or sum(len(document.mentions) for document in documents)
            with tqdm(total=total, desc=method, unit=" folds" if folds else " mentions") as bar:
                if folds:
                    predictions = cross_predict(
                        linker, known, extra=training, folds=folds, top=TOP, progress=lambda *_: bar.update()
                    )
                else:
                    predictions = list(predict_in_chunks(linker.fit(training), known, TOP, bar.update))
            report[method] = by_source(documents, predictions, vocabulary)
        self.stdout.write(json.dumps(report, indent=2) if options["json"] else "\n".join(table(report)))

    def checked_gold(self, documents: list[Document], vocabulary: Vocabulary, name: str) -> list[Document]:
        """Gold as a model may learn it: with the codes that the vocabulary has."""
        mentions = [mention for document in documents for mention in document.mentions]
        scored = sum(bool(evaluation.accepted_codes(mention, vocabulary)) for mention in mentions)
        if not scored:
            raise CommandError(f"{name}: No mention has an answer of exactly one concept to score against.")
        if scored < len(mentions):
            self.say(
                f"{name}: {scored} of {len(mentions)} mentions are scored. "
                "The others have no answer, NIL or several concepts."
            )
        known, unknown = known_only(documents, vocabulary)
        if unknown:
            self.say(f"{name}: Codes that the vocabulary lacks count as misses: {listed(unknown)}.")
        return known

    def possible_folds(self, documents: list[Document], folds: int) -> int:
        assigned = zip(documents, balanced_folds(documents, folds), strict=True)
        possible = len({fold for document, fold in assigned if document.mentions})
        if possible < 2:
            raise CommandError("Cross-validation needs mentions in two or more groups of documents.")
        if possible < folds:
            self.say(f"There are only {possible} groups of documents, so each is a fold.")
        return possible

    def without_gold(self, training: list[Document], documents: list[Document]) -> list[Document]:
        kept = apart_from(training, documents, file_ties)
        if len(kept) < len(training):
            self.say(
                "Training documents left out because they are in GOLD or its groups: "
                f"{len(training) - len(kept)}. Use --folds to learn from GOLD."
            )
        return kept


def by_source(
    documents: list[Document], predictions: list[list[Prediction]], vocabulary: Vocabulary
) -> Figures:
    pairs = list(zip(documents, predictions, strict=True))
    sources: dict[str, list[tuple[Document, list[Prediction]]]] = {}
    for pair in pairs:
        sources.setdefault(pair[0].source, []).append(pair)
    return {
        "overall": figures(pairs, vocabulary),
        "by_source": {source: figures(sources[source], vocabulary) for source in sorted(sources) if source},
    }


def figures(pairs: Sequence[tuple[Document, list[Prediction]]], vocabulary: Vocabulary) -> Figures:
    documents, by_document = zip(*pairs, strict=True)
    mentions = [mention for document in documents for mention in document.mentions]
    predictions = [prediction for predicted in by_document for prediction in predicted]
    scores = evaluation.score(mentions, predictions, vocabulary)
    composite = evaluation.composite_scores(mentions, predictions, vocabulary)
    nil = evaluation.nil_scores(mentions, predictions)
    return {
        **(scores._asdict() if scores.n else dict.fromkeys(scores._fields) | {"n": 0}),
        "acc1_interval": evaluation.interval(documents, by_document, vocabulary),
        "composite": composite and composite._asdict(),
        "nil": nil and nil._asdict(),
        "calibration_error": evaluation.calibration_error(mentions, predictions, vocabulary),
    }


def shown(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def table(report: Figures) -> Iterator[str]:
    # The source comes last, because wide characters would push later columns out of line.
    row = "{:<14}{:>7}{:>8}{:>8}{:>8}  {:<13}{}".format
    yield row("Method", "n", "Acc@1", "Acc@5", "MAP", "Acc@1 95%", "Source")
    for method, result in report.items():
        for source, part in (("overall", result["overall"]), *result["by_source"].items()):
            interval = "-".join(map(shown, part["acc1_interval"] or [None]))
            yield row(
                method, part["n"], *(shown(part[key]) for key in ("acc1", "acc5", "map")), interval, source
            )
    for method, result in report.items():
        overall = result["overall"]
        if composite := overall["composite"]:
            yield f"{method}: composite accuracy {shown(composite['accuracy'])} of {composite['n']}"
        if (nil := overall["nil"]) and (nil["n"] or nil["predicted"]):
            yield (
                f"{method}: NIL precision {shown(nil['precision'])} of {nil['predicted']}, "
                f"recall {shown(nil['recall'])} of {nil['n']}"
            )
        if overall["calibration_error"] is not None:
            yield f"{method}: expected calibration error {shown(overall['calibration_error'])}"
