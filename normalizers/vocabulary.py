"""A vocabulary as plain data: concepts, and the codes that lead to them."""

import io
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import orjson

from normalizers.documents import Answer
from normalizers.errors import InputError

STORAGE_FORMAT = 2
# Parsing holds the interpreter's lock, so a large vocabulary is stored as many short lines.
CONCEPTS_PER_LINE = 2_000
# Corpora and vocabularies differ in whether they write these.
_OPTIONAL_PREFIX = re.compile("^(?:MESH|O?MIM):", re.IGNORECASE)


class Concept(NamedTuple):
    code: str
    name: str
    synonyms: tuple[str, ...] = ()
    alternative_codes: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    readings: tuple[str, ...] = ()
    # With the dot, main code first: ("C34.9",).
    icd10: tuple[str, ...] = ()
    # Near, broader or related terms: they find the concept in a search, but never link a mention to it.
    search_terms: tuple[str, ...] = ()


class Vocabulary:
    """Immutable once read. `successors` maps a retired code to the code that replaces it.

    `groups` are levels of the hierarchy that are no answers, under the keys that `parents` use for them.
    """

    def __init__(
        self,
        concepts: Iterable[Concept],
        successors: dict[str, str] | None = None,
        groups: dict[str, Concept] | None = None,
    ) -> None:
        self.concepts = list(concepts)
        self.successors = successors or {}
        self.groups = groups or {}
        self.positions = {
            code: position
            for position, concept in enumerate(self.concepts)
            for code in concept.alternative_codes
        }
        # Written last, so that a concept's own code wins over another's alternative code.
        self.positions.update((concept.code, position) for position, concept in enumerate(self.concepts))

    def __len__(self) -> int:
        return len(self.concepts)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self.concepts)

    def get(self, code: str) -> Concept | None:
        """The concept with this code, be it its own or an alternative one."""
        position = self.positions.get(code)
        return None if position is None else self.concepts[position]

    def find(self, code: str) -> Concept | None:
        """As `get`, for a code from a file: it may lack leading zeros, or differ by `MESH:` or `OMIM:`."""
        if concept := self.get(code):
            return concept
        bare = _OPTIONAL_PREFIX.sub("", code)
        return self.get(bare) or self.get(self._unprefixed.get(bare) or self._zero_padded.get(code, code))

    def resolve(self, codes: Iterable[str], *, file: str = "", line: int | None = None) -> Answer:
        """The answer that these codes stand for, in the concepts' own codes."""
        resolved = set()
        for code in codes:
            concept = self.find(code)
            if concept is None:
                raise InputError("The code {code} is not in the vocabulary.", code=code, file=file, line=line)
            resolved.add(concept.code)
        return tuple(sorted(resolved))

    @cached_property
    def _zero_padded(self) -> dict[str, str]:
        """A spreadsheet turns 0701001 into 701001. Where only one code fits, that one is meant."""
        padded = [code for code in self.positions if code.startswith("0") and code.isdigit()]
        counts = Counter(code.lstrip("0") for code in padded)
        return {code.lstrip("0"): code for code in padded if counts[code.lstrip("0")] == 1}

    @cached_property
    def _unprefixed(self) -> dict[str, str]:
        """MeSH ids start with a letter and OMIM's do not, so the two cannot collide."""
        return {
            code[found.end() :]: code for code in self.positions if (found := _OPTIONAL_PREFIX.match(code))
        }

    def to_bytes(self) -> bytes:
        head = {
            "format": STORAGE_FORMAT,
            "successors": self.successors,
            "group_keys": list(self.groups),
            "groups": _columns(self.groups.values()),
        }
        lines = [orjson.dumps(head)]
        for first in range(0, len(self), CONCEPTS_PER_LINE):
            lines.append(orjson.dumps(_columns(self.concepts[first : first + CONCEPTS_PER_LINE])))
        return zlib.compress(b"\n".join(lines), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Vocabulary":
        lines = map(orjson.loads, io.BytesIO(zlib.decompress(data)))
        head = next(lines)
        groups = dict(zip(head["group_keys"], _concepts(head["groups"]), strict=True))
        return cls((concept for line in lines for concept in _concepts(line)), head["successors"], groups)


def _columns(concepts: Collection[Concept]) -> dict[str, list[Any]]:
    return {name: [concept[i] for concept in concepts] for i, name in enumerate(Concept._fields)}


def _concepts(columns: dict[str, list[Any]]) -> Iterator[Concept]:
    codes, names, *lists = (columns[name] for name in Concept._fields)
    return map(Concept._make, zip(codes, names, *(map(tuple, column) for column in lists), strict=True))
