"""Which sentences a tuned model has learnt. The record lies in its folder, and so moves with it."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from normalizers.folding import fold

FILE_NAME = "goi-trained-on.txt"


def fingerprint(sentence: str) -> str:
    return sha256(fold(sentence).encode()).hexdigest()


def trained_on(model: str) -> set[str]:
    """Fingerprints; none for a model that Goi did not tune."""
    record = Path(model).expanduser() / FILE_NAME
    return set(record.read_text("ascii").split()) if record.is_file() else set()


def record_training(folder: Path, *, base: str, sentences: Iterable[str]) -> None:
    """What the base model had learnt counts too."""
    learnt = trained_on(base) | set(map(fingerprint, sentences))
    (folder / FILE_NAME).write_text("".join(f"{line}\n" for line in sorted(learnt)), "ascii")
