import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tqdm import tqdm

from annotation.common.commands import read_file
from annotation.site.linking_command import LinkingCommand, at_least
from normalizers.batch import link_documents
from normalizers.formats import read_documents, records_as_written, write_jsonl
from normalizers.linking import DEFAULT_METHOD, METHODS, Prediction, make_linker
from normalizers.vocabulary import Vocabulary

DIGITS = 4


class Command(LinkingCommand):
    help = "Add ranked candidates to each mention of a file, as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("input", type=Path, metavar="INPUT", help="documents or terms, in any format")
        super().add_arguments(parser)
        parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD, help="(%(default)s)")
        parser.add_argument(
            "--top", type=at_least(1), default=10, metavar="K", help="candidates a mention (%(default)s)"
        )

    def handle(self, *, method: str, top: int, **options: Any) -> None:
        data, name = read_file(options["input"])
        result = read_documents(data, name)
        self.say_all(result.notes)
        documents = result.documents
        mentions = sum(len(document.mentions) for document in documents)
        if not mentions:
            self.say(f"{name}: No document has mentions, so there is nothing to link.")
        vocabulary = self.vocabulary_in(options["vocabulary"])
        training = self.training_in(options["train"], vocabulary, documents)
        linker = make_linker(method, vocabulary, self.abbreviations_in(options["abbreviations"]))
        with tqdm(total=mentions, desc=method, unit=" mentions") as bar:
            linked = link_documents(linker, documents, training, top, bar.update)
            for record, predictions in zip(records_as_written(data, documents), linked, strict=True):
                for mention, prediction in zip(record.get("mentions") or (), predictions, strict=True):
                    add_prediction(mention, prediction, vocabulary)
                # Bytes, because JSON Lines is UTF-8 whatever the console's encoding.
                sys.stdout.buffer.write(write_jsonl([record]))
        sys.stdout.buffer.flush()


def add_prediction(mention: dict[str, Any], prediction: Prediction, vocabulary: Vocabulary) -> None:
    def named(code: str) -> dict[str, Any]:
        return {"code": code, "name": vocabulary.concepts[vocabulary.positions[code]].name}

    mention["candidates"] = [
        named(candidate.code) | {"score": round(float(candidate.score), DIGITS)}
        for candidate in prediction.candidates
    ]
    # The input may be an earlier run's output.
    mention.pop("nil", None)
    mention.pop("parts", None)
    if prediction.nil is not None:
        mention["nil"] = round(float(prediction.nil), DIGITS)
    if prediction.parts:
        mention["parts"] = list(map(named, prediction.parts))
