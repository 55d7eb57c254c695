"""What `goi link` and `goi evaluate` share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Sequence
from pathlib import Path

from annotation.common.commands import GoiCommand, read_file
from normalizers.batch import known_only, pooled
from normalizers.documents import Document
from normalizers.errors import Note
from normalizers.formats import read_abbreviations, read_examples, read_vocabulary
from normalizers.vocabulary import Vocabulary


def at_least(minimum: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not text.isdecimal() or int(text) < minimum:
            raise ArgumentTypeError(f"must be a whole number of at least {minimum}")
        return int(text)

    return count


def listed(codes: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(codes))
    return f"{len(distinct)}, such as {', '.join(distinct[:3])}"


class LinkingCommand(GoiCommand):
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--vocabulary", type=Path, required=True, metavar="FILE", help="the disease master or a table"
        )
        parser.add_argument(
            "--train",
            type=Path,
            action="append",
            default=[],
            metavar="FILE",
            help="documents with concepts, a table of mention and concepts, or 万病辞書; may be repeated",
        )
        parser.add_argument(
            "--abbreviations", type=Path, metavar="FILE", help="a table of abbreviation and long_form"
        )

    def say_all(self, notes: Sequence[Note]) -> None:
        for note in notes:
            self.say(note)

    def vocabulary_in(self, path: Path) -> Vocabulary:
        result = read_vocabulary(*read_file(path))
        self.say_all(result.notes)
        return result.vocabulary

    def abbreviations_in(self, path: Path | None) -> list[tuple[str, str]]:
        return read_abbreviations(*read_file(path)) if path else []

    def training_in(
        self, paths: Sequence[Path], vocabulary: Vocabulary, inputs: Sequence[Document]
    ) -> list[Document]:
        files = []
        for path in paths:
            result = read_examples(*read_file(path), vocabulary)
            self.say_all(result.notes)
            documents, unknown = known_only(result.documents, vocabulary)
            if unknown:
                self.say(
                    f"{path.name}: Skipped answers with codes that the vocabulary lacks: {listed(unknown)}."
                )
            if all(mention.concepts is None for document in documents for mention in document.mentions):
                self.say(f"{path.name}: No mention has concepts to learn from.")
            files.append(documents)
        return pooled(files, inputs)
