"""What a deletion takes with it, and what it leaves."""

from dataclasses import dataclass

from annotation.accounts.models import User
from annotation.corpus.models import Document
from annotation.guidelines.models import Example
from annotation.labelling.blindness import Sight
from annotation.releases.models import Release, releases_holding
from normalizers.errors import Note

# A shorter context can be in a document by chance.
SHORTEST_QUOTATION = 10


@dataclass(frozen=True)
class Remains:
    """Where a document's text may outlive it."""

    releases: list[Release]
    # Numbers of the rules with an example from it. Their wording is people's own, and stays.
    rules: list[int]

    @property
    def notes(self) -> list[Note]:
        names = ", ".join(release.name for release in self.releases)
        notes = [
            Note("These releases hold its text until you delete them too: {names}.", {"names": names})
            if names
            else Note("No release holds its text.")
        ]
        if self.rules:
            numbers = ", ".join(map(str, self.rules))
            note = Note(
                "These rules drew on it. Their titles, wording and triggers stay as written: {numbers}.",
                {"numbers": numbers},
            )
            notes.append(note)
        return notes


def examples_from(document: Document) -> list[Example]:
    """Those taken from its mentions, and those into which someone pasted a passage of it."""
    examples = Example.objects.filter(rule__project=document.project_id).select_related("rule")
    pasted = [
        example
        for example in examples.filter(source_mention=None)
        for passage in [max(example.context.strip(), example.mention_text, key=len)]
        if len(passage) >= SHORTEST_QUOTATION and passage in document.text
    ]
    return [*examples.filter(source_mention__document=document), *pasted]


def remains_of(document: Document, reader: User | None) -> Remains:
    hidden = set(Sight(document.project, reader).hidden_mentions.filter(mention__document=document))
    rules = {e.rule.number for e in examples_from(document) if e.source_mention_id not in hidden}
    return Remains(list(releases_holding(document)), sorted(rules))
