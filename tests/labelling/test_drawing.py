from collections import Counter
from itertools import combinations
from random import Random

import pytest

from annotation.labelling.drawing import draw_each, draw_share, hand_over, spread


def strata_from(random):
    return {name: [(name, i) for i in range(random.randint(1, 120))] for name in "abcd"}


@pytest.mark.parametrize("seed", range(10))
def test_a_sample_takes_its_count_from_each_source_whatever_the_other_sources(seed):
    strata = strata_from(Random(seed))
    drawn = draw_each(strata, 50, seed)
    for name, items in strata.items():
        assert len(set(drawn[name]) & set(items)) == len(drawn[name]) == min(50, len(items))
        assert draw_each({name: items}, 50, seed)[name] == drawn[name]
        assert set(draw_each(strata, 20, seed)[name]) <= set(drawn[name])
    assert draw_each(strata, 5, seed) != draw_each(strata, 5, seed + 1)


@pytest.mark.parametrize("share", [0, 0.1, 0.37, 1])
def test_a_share_is_met_to_within_one_in_each_source_and_overall(share):
    for seed in range(20):
        strata = strata_from(Random(seed))
        drawn = draw_share(strata, share, str(seed))
        assert drawn == draw_share(dict(reversed(strata.items())), share, str(seed))
        assert abs(len(drawn) - share * sum(map(len, strata.values()))) < 1
        assert all(abs(len(drawn & set(items)) - share * len(items)) < 1 for items in strata.values())


def test_an_item_of_a_tiny_source_has_the_same_chance_as_any_other():
    strata = {"large": range(1, 25), "tiny": [0]}
    hits = Counter(item for seed in range(2000) for item in draw_share(strata, 0.1, str(seed)))
    assert all(150 < hits[item] < 250 for item in range(25))


@pytest.mark.parametrize("seed", range(40))
def test_documents_are_spread_with_even_loads_and_pairings(seed):
    random = Random(seed)
    people = range(random.randint(3, 7))
    per_document = random.randint(2, 3)
    sizes = {document: random.randint(1, 20) for document in range(400)}
    shared = draw_share({"": list(sizes)}, random.choice([0.5, 1]), str(seed))
    teams = spread(sizes, people, per_document, shared, seed)
    assert teams == spread(sizes, people[::-1], per_document, shared, seed)
    load, together = Counter(), Counter()
    for document, size in sizes.items():
        assert len(set(teams[document])) == (per_document if document in shared else 1)
        load.update(dict.fromkeys(teams[document], size))
        together.update(dict.fromkeys(combinations(sorted(teams[document]), 2), size))
    pairs = [together[pair] for pair in combinations(people, 2)]
    assert max(load.values()) - min(load[person] for person in people) <= max(sizes.values())
    assert max(pairs) - min(pairs) <= 3 * max(sizes.values())


def test_a_handover_evens_out_loads_and_skips_people_who_have_the_document():
    sizes = dict.fromkeys(range(9), 5)
    heirs = hand_over(sizes, {0: [1], 1: [1], 2: [1, 2]}, set(sizes), [1, 2], seed=3)
    assert (heirs[0], heirs[1]) == (2, 2)
    assert 2 not in heirs
    assert Counter(heirs.values()) == {1: 3, 2: 5}
