"""How two concepts relate: by the vocabulary's is-a links, or else by names and ICD-10 codes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property, lru_cache

from rapidfuzz.distance import Indel

from normalizers.icd10 import NO_TITLES, Titles, chapter_of
from normalizers.search import fold_in_batches
from normalizers.vocabulary import Concept, Vocabulary

# Latin words, numbers and kana words stay whole; each kanji is a part of its own.
_PARTS = re.compile(r"[a-z]+|[0-9]+|[ァ-ヶー]+|[^\W_]")
# What follows one of these is denied, or is another thing: 非小細胞, 副腎, 亜急性, pseudo-obstruction.
_NEGATIONS = (*"非無不未偽仮副傍類亜抗", "偽性", "仮性", "non-", "non ", "pseudo-", "without ")
_TUMOUR = re.compile("(?:悪性)?腫瘍$")


class Relation(StrEnum):
    """What the first concept is to the second."""

    SAME = "same"
    BROADER = "broader"
    NARROWER = "narrower"
    SIBLING = "sibling"
    UNRELATED = "unrelated"


def _grouped(pairs: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for key, position in pairs:
        groups[key].append(position)
    return dict(groups)


def _splits_word(name: str, offset: int) -> bool:
    pair = name[offset - 1 : offset + 1] if offset else ""
    return len(pair) == 2 and pair.isascii() and (pair.isalpha() or pair.isdigit())


def _holds_in_order(name: str, parts: list[str]) -> bool:
    """Whether the parts occur in this order, each whole and none newly negated."""
    end = len(name)
    starts = []
    for part in reversed(parts):
        start = name.rfind(part, 0, end)
        while start >= 0 and (_splits_word(name, start) or _splits_word(name, start + len(part))):
            start = name.rfind(part, 0, start + len(part) - 1)
        if start < 0:
            return False
        starts.append(start)
        end = start
    gap_start = 0
    for part, start in zip(parts, reversed(starts), strict=True):
        if name.endswith(_NEGATIONS, gap_start, start):
            return False
        gap_start = start + len(part)
    return bool(parts)


class _StatedLinks:
    """Is-a links as the vocabulary gives them. Concepts on one cycle are not above one another."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        # Groups are numbered after the concepts.
        positions = vocabulary.positions | {
            key: i for i, key in enumerate(vocabulary.groups, len(vocabulary))
        }
        self.parents = [
            [positions[code] for code in node.parents if code in positions]
            for node in (*vocabulary, *vocabulary.groups.values())
        ]
        self._children: list[list[int]] = [[] for _ in self.parents]
        for child, parents in enumerate(self.parents):
            for parent in parents:
                self._children[parent].append(child)

    @staticmethod
    def _reach(start: int, links: list[list[int]]) -> list[int]:
        """Nearest first."""
        queue, seen = [start], {start}
        for position in queue:
            for linked in links[position]:
                if linked not in seen:
                    seen.add(linked)
                    queue.append(linked)
        return queue[1:]

    def is_broader(self, a: int, b: int) -> bool:
        return a in self._reach(b, self.parents) and b not in self._reach(a, self.parents)

    def broader(self, position: int) -> list[int]:
        above = self._reach(position, self.parents)
        return [other for other in above if position not in self._reach(other, self.parents)]

    def narrower(self, position: int) -> list[int]:
        above = set(self._reach(position, self.parents))
        return [other for other in self._reach(position, self._children) if other not in above]

    def share_family(self, a: int, b: int) -> bool:
        return not set(self.parents[a]).isdisjoint(self.parents[b])

    def family(self, position: int) -> list[int]:
        children = (child for parent in self.parents[position] for child in self._children[parent])
        return list(dict.fromkeys(children))


class _DerivedLinks:
    """Links read from names that contain one another, kept only where the ICD-10 codes bear them out."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._concepts = vocabulary.concepts
        self._names = fold_in_batches([concept.name for concept in vocabulary])
        self._named = _grouped((name, position) for position, name in enumerate(self._names))
        self._categories = [concept.icd10[0][:3] if concept.icd10 else "" for concept in vocabulary]
        self._members = _grouped((code, position) for position, code in enumerate(self._categories) if code)
        self._chapters = {category: chapter_of(category) for category in self._members}

    def _contains(self, a: int, b: int) -> bool:
        short, long = self._names[a], self._names[b]
        if not 0 < len(short) < len(long):
            return False
        first, second = self._categories[a], self._categories[b]
        if not (first and second):
            plausible = long.endswith(short) or long.startswith(f"{short},")
        elif first == second:
            # A name's last word says what kind of thing it is, unless only a qualifier follows.
            # After に comes another disease: 肺癌による閉塞性肺炎.
            plausible = short[-1] == long[-1] or (short in long and f"{short}ニ" not in long)
        else:
            # A cause moves a disease to another chapter: 糖尿病性白内障 is still a 白内障.
            same_chapter = self._chapters[first] == self._chapters[second]
            plausible = long.endswith(short if same_chapter else f"性{short}")
        return plausible and _holds_in_order(long, _PARTS.findall(short))

    def _cancers(self, position: int) -> list[int]:
        """肺癌 for 肺腫瘍: a cancer is a tumour, though neither names nor codes show it."""
        name = self._names[position]
        return self._named.get(_TUMOUR.sub("癌", name), []) if name.endswith("腫瘍") else []

    def is_broader(self, a: int, b: int) -> bool:
        if self._contains(a, b):
            return True
        return self._names[b].endswith("癌") and any(
            cancer == b or self._contains(cancer, b) for cancer in self._cancers(a)
        )

    def broader(self, position: int) -> list[int]:
        name = self._names[position]
        ends = [part for cut in range(1, len(name)) for part in (name[cut:], name[:cut])]
        found = {other for part in ends for other in self._named.get(part, ())}
        found.update(self._members.get(self._categories[position], ()))
        cancers = [self._names[other] for other in (position, *found) if self._names[other].endswith("癌")]
        for tumour in (cancer[:-1] + ending for cancer in cancers for ending in ("腫瘍", "悪性腫瘍")):
            found.update(self._named.get(tumour, ()))
        return self._closest_first(position, (other for other in found if self.is_broader(other, position)))

    def narrower(self, position: int) -> list[int]:
        found = set(self._cancers(position))
        for source in (position, *found):
            name = self._names[source]
            found.update(other for other, longer in enumerate(self._names) if name in longer)
            found.update(self._members.get(self._categories[source], ()))
        return self._closest_first(position, (other for other in found if self.is_broader(position, other)))

    def _nearest_broader(self, position: int) -> list[int]:
        return [] if self._categories[position] else self.broader(position)[:1]

    def share_family(self, a: int, b: int) -> bool:
        """One ICD-10 category or, for concepts without a code, one nearest broader concept."""
        if self._categories[a] or self._categories[b]:
            return self._categories[a] == self._categories[b]
        nearest = self._nearest_broader(a)
        return bool(nearest) and nearest == self._nearest_broader(b)

    def family(self, position: int) -> list[int]:
        if category := self._categories[position]:
            return self._closest_first(position, self._members[category])
        cousins = (other for parent in self._nearest_broader(position) for other in self.narrower(parent))
        return self._closest_first(
            position, (other for other in cousins if self.share_family(position, other))
        )

    def _closest_first(self, position: int, others: Iterable[int]) -> list[int]:
        name, icd10 = self._names[position], self._concepts[position].icd10[:1]

        def distance(other: int) -> tuple[float, int]:
            same_category = self._categories[other] == self._categories[position]
            same_code = self._concepts[other].icd10[:1] == icd10
            # A Japanese name starts with its site.
            same_start = self._names[other][:1] == name[:1]
            nearness = 0.2 * same_category + 0.1 * same_code + 0.3 * same_start
            return Indel.normalized_distance(name, self._names[other]) - nearness, other

        return sorted(others, key=distance)


class Hierarchy:
    """Lists hold every related concept, closest first. An unknown code is related to nothing."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._related = lru_cache(maxsize=1024)(self._find_related)

    @cached_property
    def _links(self) -> _StatedLinks | _DerivedLinks:
        stated = any(concept.parents for concept in self._vocabulary)
        return _StatedLinks(self._vocabulary) if stated else _DerivedLinks(self._vocabulary)

    def broader(self, code: str) -> list[Concept]:
        return list(self._related(code, Relation.BROADER))

    def narrower(self, code: str) -> list[Concept]:
        return list(self._related(code, Relation.NARROWER))

    def siblings(self, code: str) -> list[Concept]:
        return list(self._related(code, Relation.SIBLING))

    def _find_related(self, code: str, relation: Relation) -> tuple[Concept, ...]:
        position = self._vocabulary.positions.get(code)
        if position is None:
            return ()
        if relation is Relation.BROADER:
            found = self._links.broader(position)
        elif relation is Relation.NARROWER:
            found = self._links.narrower(position)
        else:
            found = [other for other in self._links.family(position) if not self._lineage(position, other)]
        concepts = self._vocabulary.concepts
        return tuple(concepts[other] for other in found if other < len(concepts))

    def _lineage(self, a: int, b: int) -> Relation | None:
        if a == b:
            return Relation.SAME
        if self._links.is_broader(a, b):
            return Relation.BROADER
        return Relation.NARROWER if self._links.is_broader(b, a) else None

    def relation(self, a: str, b: str) -> Relation:
        """What the concept with code `a` is to the one with code `b`."""
        first, second = self._vocabulary.positions.get(a), self._vocabulary.positions.get(b)
        if first is None or second is None:
            return Relation.SAME if a == b else Relation.UNRELATED
        if lineage := self._lineage(first, second):
            return lineage
        return Relation.SIBLING if self._links.share_family(first, second) else Relation.UNRELATED

    def path(self, code: str, language: str = "ja", titles: Titles = NO_TITLES) -> list[tuple[str, str]]:
        """(code, title) steps from the top down to just above the concept: its parents, or else ICD-10."""
        concept = self._vocabulary.get(code)
        if concept is None:
            return []
        return self._parent_path(concept) or (
            titles.path(concept.icd10[0], language) if concept.icd10 else []
        )

    def _parent_path(self, concept: Concept) -> list[tuple[str, str]]:
        steps = {concept.code: concept.name}
        groups = self._vocabulary.groups
        while True:
            parents = filter(None, (groups.get(key) or self._vocabulary.get(key) for key in concept.parents))
            parent = next((parent for parent in parents if parent.code not in steps), None)
            if parent is None:
                return list(steps.items())[:0:-1]
            steps[parent.code] = parent.name
            concept = parent
