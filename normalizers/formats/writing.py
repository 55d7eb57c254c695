"""What the writers share: counting what a format cannot hold, and reversible escapes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from normalizers.documents import Document
from normalizers.errors import Note, translatable

# Counts by the keys of `LOSSES`. A writer adds to the one that it is given.
Losses = Counter[str]

LOSSES = {
    "crossing": translatable("Mentions left out because tags cannot cross or nest that deep: {count}."),
    "characters": translatable(
        "Line breaks, tabs or control characters written as spaces, with no offset moved: {count}."
    ),
    "id": translatable("Document ids shortened to fit a file name: {count}."),
    "alternatives": translatable("Mentions written without their alternative answers: {count}."),
    "certainty": translatable("Mentions written without their certainty: {count}."),
    "nil_reason": translatable("Mentions written without their reason for NIL: {count}."),
    "status": translatable("Mentions written without their status: {count}."),
    "source": translatable("Documents written without their source: {count}."),
    "group": translatable("Documents written without their group: {count}."),
    "title": translatable("Documents written without their title: {count}."),
    "labels": translatable("Individual people's labels left out: {count}."),
}
_DOCUMENT_FIELDS = ("source", "group", "title")


def loss_notes(losses: Losses) -> list[Note]:
    return [Note(template, {"count": losses[kind]}) for kind, template in LOSSES.items() if losses[kind]]


def count_unwritten(documents: Sequence[Document], losses: Losses, *fields: str) -> None:
    mentions = [mention for document in documents for mention in document.mentions]
    for field in fields:
        items = documents if field in _DOCUMENT_FIELDS else mentions
        losses[field] += sum(1 for item in items if getattr(item, field))


def blanked(text: str, unwritable: re.Pattern[str], losses: Losses) -> str:
    """One space for each character that cannot be written, so that every offset holds."""
    text, count = unwritable.subn(" ", text)
    losses["characters"] += count
    return text


@dataclass(frozen=True)
class Escape:
    """Percent-encoding of only those characters that would break a format."""

    unsafe: re.Pattern[str]

    @classmethod
    def of(cls, unsafe: str) -> "Escape":
        return cls(re.compile(f"%(?=[0-9A-Fa-f]{{2}})|{unsafe}"))

    def apply(self, value: str) -> str:
        return self.unsafe.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), value)

    def undo(self, value: str) -> str:
        """Another tool's `a%41` stays as it is, since `apply` would not have written it."""
        if "%" not in value:
            return value
        plain = unquote(value)
        return plain if self.apply(plain) == value else value
