from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.accounts.audit import audit
from annotation.common.commands import GoiCommand
from annotation.common.errors import Refusal
from annotation.corpus.access import project_named
from annotation.rewriting.pairs import approved_pairs
from annotation.rewriting.sheets import require_rewriting
from annotation.rewriting.training_record import record_training

PROGRESS_LINES = 20


class Command(GoiCommand):
    help = "Fine-tune a sequence-to-sequence model on a project's approved rewrites."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, help="its short name")
        parser.add_argument("--model", required=True, help="a Hugging Face model's name, or a folder")
        parser.add_argument("--output", required=True, type=Path, help="a new folder for the tuned model")
        parser.add_argument("--epochs", type=int, default=3, help="passes over the pairs (3)")
        parser.add_argument("--download", action="store_true", help="fetch the model if it is not here")

    def handle(
        self, *, project: str, model: str, output: Path, epochs: int, download: bool, **_: Any
    ) -> None:
        from normalizers.rewriting.tuning import fine_tune

        found = project_named(project)
        require_rewriting(found)
        pairs = [(pair.text, pair.rewrite) for pair in approved_pairs(found)]
        if not pairs:
            raise Refusal("{slug} has no approved rewrites yet.", slug=project)
        output = output.expanduser().resolve()
        fine_tune(model, pairs, output, epochs=epochs, allow_download=download, progress=self._progress)
        record_training(output, base=model, sentences=(text for text, _ in pairs))
        audit(
            "rewriting.fine_tuned",
            actor=None,
            project=project,
            model=model,
            output=str(output),
            pairs=len(pairs),
        )
        self.stdout.write(f"Saved the model in {output}. Pairs trained on: {len(pairs)}.")

    def _progress(self, done: int, total: int) -> None:
        if done == total or done % max(1, total // PROGRESS_LINES) == 0:
            self.say(f"Step {done} of {total}")
