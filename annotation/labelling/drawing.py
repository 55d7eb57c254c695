"""Seeded draws over plain data: a round's sample, and who gets which document."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


def draw_each(strata: Mapping[str, Sequence[T]], count: int, seed: int) -> dict[str, list[T]]:
    """Up to `count` from each stratum, in their given order.

    A stratum's draw does not depend on the others, and a larger count keeps what a smaller one drew.
    """
    drawn = {}
    for name, items in strata.items():
        places = list(range(len(items)))
        Random(f"sample/{seed}/{name}").shuffle(places)
        drawn[name] = [items[place] for place in sorted(places[:count])]
    return drawn


def draw_share(strata: Mapping[str, Sequence[T]], share: float, seed: str) -> set[T]:
    """Every item has the chance `share`, and each stratum and the whole get their share to within one."""
    random = Random(seed)
    line = [item for name in sorted(strata) for item in random.sample(strata[name], len(strata[name]))]
    # Even steps from a random start, so that small strata are not always rounded down.
    start = random.random()
    return {item for i, item in enumerate(line) if int(start + (i + 1) * share) > int(start + i * share)}


class Workload:
    """How many mentions each person has, and how many each pair shares."""

    def __init__(self, people: Collection[int], seed: int) -> None:
        # Ties go to whoever comes first here.
        self.people = Random(f"people/{seed}").sample(sorted(people), len(people))
        self.load: Counter[int] = Counter()
        self.shared: Counter[tuple[int, int]] = Counter()

    def join(self, person: int, team: Collection[int], size: int) -> None:
        self.load[person] += size
        for other in team:
            self.shared[person, other] += size
            self.shared[other, person] += size

    def best_to_join(self, team: Collection[int]) -> int | None:
        """Load alone would keep the same pairs together, so work already shared with the team counts too."""
        return min(
            (person for person in self.people if person not in team),
            key=lambda person: self.load[person] + sum(self.shared[person, other] for other in team),
            default=None,
        )


def _largest_first(sizes: Mapping[int, int], seed: int) -> list[int]:
    """Small documents come last, where they even out the loads."""
    shuffled = Random(f"documents/{seed}").sample(list(sizes), len(sizes))
    return sorted(shuffled, key=lambda document: -sizes[document])


def spread(
    sizes: Mapping[int, int], people: Collection[int], per_document: int, shared: Collection[int], seed: int
) -> dict[int, list[int]]:
    """Each document's people: `per_document` for those in `shared`, and one for the rest."""
    if per_document == len(people) and len(shared) == len(sizes):
        return dict.fromkeys(sizes, sorted(people))
    workload = Workload(people, seed)
    teams: dict[int, list[int]] = {}
    for document in _largest_first(sizes, seed):
        team = teams[document] = []
        for _ in range(per_document if document in shared else 1):
            if (person := workload.best_to_join(team)) is not None:
                workload.join(person, team, sizes[document])
                team.append(person)
    return teams


def hand_over(
    sizes: Mapping[int, int],
    teams: Mapping[int, Sequence[int]],
    vacant: Collection[int],
    people: Collection[int],
    seed: int,
) -> dict[int, int]:
    """One of `people` for each vacant document, unless all of them are on it. `teams` is who stays."""
    workload = Workload(people, seed)
    for document, team in teams.items():
        for place, member in enumerate(team):
            workload.join(member, team[:place], sizes[document])
    successors = {}
    waiting = _largest_first({document: sizes[document] for document in sorted(vacant)}, seed)
    # Documents that few can take go first, so that the others can make up for them.
    waiting.sort(key=lambda document: -sum(member in people for member in teams.get(document, ())))
    for document in waiting:
        team = teams.get(document, ())
        if (person := workload.best_to_join(team)) is not None:
            successors[document] = person
            workload.join(person, team, sizes[document])
    return successors
