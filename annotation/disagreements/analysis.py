"""A round's disagreements: their kinds, those that repeat, and who leans which way. All count mentions."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from annotation.agreement.ratings import Ratings, round_ratings
from annotation.common.caches import text_cache
from annotation.disagreements.kinds import Conflict, Kind, conflicts_in, leans_in
from annotation.disagreements.surfaces import ROUNDS_KEPT, Surface, surfaces_in
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Round
from annotation.vocabularies.catalogue import Catalogue, catalogue
from normalizers.documents import answer_from_key

MOST_IDS_IN_A_QUERY = 5000


@dataclass(frozen=True)
class NamedAnswer:
    key: str
    # Both are empty for NIL.
    concepts: list[str]
    names: list[str]


def named(key: str, concepts: Catalogue) -> NamedAnswer:
    codes = list(answer_from_key(key))
    return NamedAnswer(key, codes, [concepts.name(code) for code in codes])


@dataclass(frozen=True)
class SourceCount:
    source: str
    count: int


@dataclass(frozen=True)
class KindCount:
    kind: Kind
    count: int
    by_source: list[SourceCount]


@dataclass(frozen=True)
class RepeatedPair:
    first: NamedAnswer
    second: NamedAnswer
    kind: Kind
    first_is_broader: bool
    count: int


@dataclass(frozen=True)
class RepeatedSurface:
    text: str
    mention_id: int
    # Mentions with differing answers, out of `compared` with two or more answers.
    count: int
    compared: int


@dataclass(frozen=True)
class Lean:
    user_id: int
    annotator: str
    broader: int
    narrower: int


@dataclass(frozen=True)
class Analysis:
    compared: int
    disagreements: int
    by_source: list[SourceCount]
    # The vocabulary has no is-a links, so relations are read from names and ICD-10 codes.
    relations_derived: bool
    # Three different answers to one mention can put it under several kinds.
    kinds: list[KindCount]
    pairs: list[RepeatedPair]
    surfaces: list[RepeatedSurface]
    leans: list[Lean]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def ratings_shown(round: Round, sight: Sight) -> Ratings:
    """The round's answers, for someone who may see them and is now on record as having done so."""
    sight.require_round(round)
    ratings = round_ratings(round)
    is_small = len(ratings.mentions) <= MOST_IDS_IN_A_QUERY
    sight.record_seen([mention.id for mention in ratings.mentions] if is_small else None)
    return ratings


def analyse(round: Round, sight: Sight) -> Analysis:
    return _analysis(ratings_shown(round, sight))


@text_cache(maxsize=ROUNDS_KEPT)
def _analysis(ratings: Ratings) -> Analysis:
    concepts = catalogue(ratings.stamp.edition_id)
    surfaces = list(surfaces_in(ratings).values())
    disputed = [mention for surface in surfaces for mention in surface.disputed]
    kinds: dict[Kind, Counter[str]] = defaultdict(Counter)
    pairs: Counter[Conflict] = Counter()
    leans: Counter[tuple[int, str]] = Counter()
    # Most disputes repeat another exactly, so each is worked out once.
    alike = Counter((mention.source, tuple(mention.answers.items())) for mention in disputed)
    for (source, given), count in alike.items():
        answers = dict(given)
        conflicts = conflicts_in(answers, concepts.hierarchy)
        for conflict in conflicts:
            pairs[conflict] += count
        for kind in {conflict.kind for conflict in conflicts}:
            kinds[kind][source] += count
        for lean in leans_in(answers, conflicts):
            leans[lean] += count
    by_source = dict(sorted(Counter(mention.source for mention in disputed).items()))
    return Analysis(
        compared=sum(surface.compared for surface in surfaces),
        disagreements=len(disputed),
        by_source=[SourceCount(*entry) for entry in by_source.items()],
        relations_derived=not any(concept.parents for concept in concepts.vocabulary),
        kinds=[
            KindCount(kind, kinds[kind].total(), [SourceCount(s, kinds[kind][s]) for s in by_source])
            for kind in Kind
        ],
        pairs=_repeated_pairs(pairs, concepts),
        surfaces=_repeated_surfaces(surfaces),
        leans=[
            Lean(user, name, leans[user, "broader"], leans[user, "narrower"])
            for user, name in ratings.annotators.items()
        ],
    )


def _repeated_pairs(pairs: Counter[Conflict], concepts: Catalogue) -> list[RepeatedPair]:
    repeated = sorted((-count, conflict) for conflict, count in pairs.items() if count > 1)
    return [
        RepeatedPair(named(first, concepts), named(second, concepts), kind, first_is_broader, -count)
        for count, (first, second, kind, first_is_broader) in repeated
    ]


def _repeated_surfaces(surfaces: list[Surface]) -> list[RepeatedSurface]:
    repeated = [
        RepeatedSurface(surface.text, surface.sample_id, len(surface.disputed), surface.compared)
        for surface in surfaces
        if len(surface.disputed) > 1
    ]
    return sorted(repeated, key=lambda surface: (-surface.count, surface.compared, surface.text))
