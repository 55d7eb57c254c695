"""What changed between two editions of a vocabulary, and where a retired concept may have gone."""

from enum import StrEnum
from typing import NamedTuple

from rapidfuzz.distance import Indel

from normalizers.folding import fold, fold_many
from normalizers.search import SearchIndex
from normalizers.vocabulary import Concept, Vocabulary

SUCCESSORS_OFFERED = 3
_HITS_PER_NAME = 30
_HITS_PER_ICD10 = 300
# A candidate scores the likeness of its closest name, from 0 to 1, plus these.
_SAME_ICD10 = 0.3
_SAME_ICD10_CATEGORY = 0.15
_NEWLY_ADDED = 0.2
_LOWEST_SCORE = 0.55


class Kind(StrEnum):
    RETIRED = "retired"
    MERGED = "merged"
    RENAMED = "renamed"
    ADDED = "added"


class Change(NamedTuple):
    kind: Kind
    # The concept that changed: as the old edition has it, unless it was added.
    concept: Concept
    # What a merged or renamed concept is in the new edition.
    becomes: Concept | None = None


def compare(old: Vocabulary, new: Vocabulary) -> list[Change]:
    """In order of kind, then code. A merged concept's code lives on as another's alternative code."""
    changes = []
    for concept in old:
        now = new.get(concept.code)
        if now is None:
            changes.append(Change(Kind.RETIRED, concept))
        elif now.code != concept.code:
            changes.append(Change(Kind.MERGED, concept, now))
        elif now.name != concept.name:
            changes.append(Change(Kind.RENAMED, concept, now))
    known = {concept.code for concept in old}
    changes += [Change(Kind.ADDED, concept) for concept in new if concept.code not in known]
    order = list(Kind)
    return sorted(changes, key=lambda change: (order.index(change.kind), change.concept.code))


def likely_successors(
    retired: Concept, old: Vocabulary, new: Vocabulary, index: SearchIndex
) -> list[Concept]:
    """The best first. `old` is an edition that has the concept, and `index` searches `new`."""
    codes = (retired.code, *retired.alternative_codes)
    certain = [*(_stated(code, new) for code in codes), *map(new.get, codes)]
    names = (retired.name, *retired.synonyms)
    queries = {**dict.fromkeys(names, _HITS_PER_NAME), **dict.fromkeys(retired.icd10, _HITS_PER_ICD10)}
    found = {hit.concept.code for query, limit in queries.items() for hit in index.search(query, limit)}
    folded = fold_many(names)

    def score(other: Concept) -> float:
        spellings = map(fold, (other.name, *other.synonyms))
        likeness = max(Indel.normalized_similarity(a, b) for b in spellings for a in folded)
        return likeness + _icd10_score(retired, other) + _NEWLY_ADDED * (old.get(other.code) is None)

    scored = sorted((-score(other), other) for other in filter(None, map(new.get, found)))
    likely = [other for negated, other in scored if -negated >= _LOWEST_SCORE]
    return list(dict.fromkeys(filter(None, [*certain, *likely])))[:SUCCESSORS_OFFERED]


def _stated(code: str, new: Vocabulary) -> Concept | None:
    """A stated successor may have been retired in its turn."""
    passed = set()
    while code in new.successors and code not in passed:
        passed.add(code)
        code = new.successors[code]
        if concept := new.get(code):
            return concept
    return None


def _icd10_score(first: Concept, second: Concept) -> float:
    if set(first.icd10) & set(second.icd10):
        return _SAME_ICD10
    return _SAME_ICD10_CATEGORY * bool({c[:3] for c in first.icd10} & {c[:3] for c in second.icd10})
