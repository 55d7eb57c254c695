"""Documents, mentions and answers as plain data."""

from collections.abc import Iterable
from dataclasses import dataclass, field

# The sorted codes that all apply. The empty answer is NIL; None is no answer at all.
Answer = tuple[str, ...]
NIL: Answer = ()


def answer_key(codes: Iterable[str]) -> str:
    """An answer as a labels table spells it. Equal answers have equal keys."""
    return "|".join(sorted(set(codes))) or "NIL"


def answer_from_key(key: str) -> Answer:
    return NIL if key == "NIL" else tuple(key.split("|"))


@dataclass(slots=True)
class Mention:
    """`start` and `end` count code points, end exclusive."""

    start: int
    end: int
    text: str
    concepts: Answer | None = None
    alternatives: tuple[Answer, ...] = ()
    nil_reason: str = ""
    status: str = ""
    certainty: str = ""


@dataclass(slots=True)
class Document:
    id: str
    text: str
    source: str = ""
    group: str = ""
    title: str = ""
    mentions: list[Mention] = field(default_factory=list)
    # Where the document stood in its file, for messages.
    line: int | None = field(default=None, compare=False)

    @classmethod
    def of_term(cls, id: str, term: str, concepts: Answer | None = None) -> "Document":
        """A term with no context, as a row of a dictionary is."""
        return cls(id, term, mentions=[Mention(0, len(term), term, concepts)])


@dataclass(slots=True)
class LabelRow:
    """One row of a labels table. `concepts` is None where the annotator gave no answer."""

    document: str
    start: int
    end: int
    annotator: str
    concepts: Answer | None
    nil_reason: str = ""
    skipped: bool = False
    # An answer that was never submitted cannot become gold.
    locked: bool = True
    withdrawn: bool = False
    round: str = ""
    text: str = ""
    line: int | None = field(default=None, compare=False)
