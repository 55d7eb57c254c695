import json
import random
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from annotation.agreement import similarity
from annotation.agreement.coefficients import Answers, Coefficients, agreement
from annotation.agreement.figures import band
from annotation.agreement.pacing import REST, Paced
from normalizers.hierarchy import Relation
from tests.agreement.plain_answers import overall
from tests.shared_data import shared_file

KEYS = ["NIL", "T1", "T2", "C1", "C2", "C3", "C4", "L1", "L1|L2", "L2|R2", "C2|L1", "C1|C3|L1", "GONE"]


def answers_of(table, per_document=1):
    """A row for each mention and a column for each annotator, with None or NaN for no answer."""
    table = np.array(table, dtype=float)
    mention, annotator = np.nonzero(~np.isnan(table))
    return Answers(mention, annotator, table[mention, annotator].astype(int), mention // per_document)


def random_table(seed, values=3, annotators=4):
    return np.random.default_rng(seed).choice([*range(values), np.nan], size=(40, annotators))


def test_the_published_examples_are_reproduced():
    examples = json.loads(shared_file("agreement-examples.json").read_text())
    cohen, fleiss = examples["cohen_1960_p45"], examples["fleiss_1971_p379"]
    alpha, masi = (
        examples["krippendorff_2004_p230_nominal_missing"],
        examples["masi_distance"]["nltk_doctest"],
    )
    pairs = [cell for cell, count in np.ndenumerate(cohen["table"]) for _ in range(count)]
    assert agreement(answers_of(pairs), two=True).kappa == pytest.approx(cohen["recomputed"])
    assert agreement(answers_of(fleiss["ratings"]), two=False).fleiss == pytest.approx(fleiss["recomputed"])
    assert agreement(answers_of(alpha["ratings"]), two=False).alpha == pytest.approx(alpha["recomputed"])
    keys = ["|".join(map(str, masi[side])) for side in "ab"]
    assert 1 - similarity.masi(keys)[0, 1] == pytest.approx(masi["exact_thirds"])


@pytest.mark.parametrize("seed", range(10))
def test_each_pairs_kappa_matches_scikit_learn(seed):
    table = random_table(seed)
    found = {pair: agreement(shared, two=True).kappa for pair, shared in answers_of(table).by_pair()}
    shared = {
        pair: table[:, pair][~np.isnan(table[:, pair]).any(axis=1)] for pair in combinations(range(4), 2)
    }
    assert found == pytest.approx({pair: cohen_kappa_score(*rows.T) for pair, rows in shared.items()})


@pytest.mark.parametrize("seed", range(10))
def test_kappa_of_plain_answers_matches_scikit_learn(seed):
    chance = random.Random(seed)
    a, b = (chance.choices("wxyz", k=30) for _ in range(2))
    mentions = [dict(chance.sample([("a", x), ("b", y)], 2)) for x, y in zip(a, b, strict=True)]
    assert overall(mentions, 2).kappa == pytest.approx(cohen_kappa_score(a, b))
    assert overall([], 2).n == 0


@pytest.mark.parametrize("seed", range(10))
def test_nominal_alpha_matches_the_krippendorff_package(seed):
    table = random_table(seed)
    expected = krippendorff.alpha(table.T, level_of_measurement="nominal")
    assert agreement(answers_of(table), two=False).alpha == pytest.approx(expected)


def test_fleiss_kappa_weighs_mentions_alike_however_many_answers_they_have():
    # Observed (1 + 1/3) / 2; the answers' shares are 2/3 and 1/3, so chance is 5/9.
    assert agreement(answers_of([[0, 0, None], [0, 1, 1]]), two=False).fleiss == pytest.approx(1 / 4)


def masi_distance(a, b):
    weight = 1 if a == b else 2 / 3 if a < b or b < a else 1 / 3
    return 1 - weight * len(a & b) / len(a | b)


def test_alpha_with_masi_and_with_the_hierarchy_matches_the_krippendorff_package(cast):
    hierarchy = cast.project.catalogue.hierarchy
    apart = {Relation.SAME: 0, Relation.SIBLING: 2 / 3, Relation.UNRELATED: 1}

    def hierarchy_distance(a, b):
        ways = [(x, b) for x in a] + [(x, a) for x in b]
        return np.mean([min(apart.get(hierarchy.relation(x, y), 1 / 3) for y in other) for x, other in ways])

    sets = [set(key.split("|")) for key in KEYS]
    similarities = {
        "alpha_masi": similarity.masi(KEYS),
        "alpha_hierarchy": similarity.hierarchical(KEYS, hierarchy),
    }
    for name, distance in {"alpha_masi": masi_distance, "alpha_hierarchy": hierarchy_distance}.items():
        matrix = np.array([[distance(a, b) for b in sets] for a in sets])
        assert 1 - similarities[name].toarray() == pytest.approx(matrix)
        for seed in range(5):
            table = random_table(seed, len(KEYS))
            expected = krippendorff.alpha(
                table.T, value_domain=range(len(KEYS)), level_of_measurement=lambda *_, d=matrix, **__: d
            )
            found = agreement(answers_of(table), two=False, similarities=similarities)
            assert getattr(found, name) == pytest.approx(expected)


@pytest.mark.parametrize("annotators", [2, 4])
def test_weighing_a_document_is_the_same_as_repeating_it(annotators):
    table, two = random_table(1, annotators=annotators), annotators == 2
    weights = np.array([3, 0, 1, 2, 0, 0, 1, 1])
    answers = answers_of(table, per_document=5)
    weighed = Coefficients(answers.take(answers.sizes > 1), 8, two=two)(weights[:, None].astype(float))
    repeated = agreement(answers_of(np.repeat(table, np.repeat(weights, 5), axis=0)), two=two)
    assert {name: value[0] for name, value in weighed.items()} == pytest.approx(
        {name: getattr(repeated, name) for name in weighed}
    )


def clustered(seed):
    """60 documents of 8 mentions, some easy and some hard. Accuracy is 0.7 in the long run."""
    chance = np.random.default_rng(seed)
    agrees = chance.random(480) < np.repeat(chance.choice([0.4, 1.0], 60), 8)
    first = chance.integers(20, size=480)
    return np.column_stack([first, np.where(agrees, first, (first + 1) % 20)])


def test_intervals_cover_the_truth_when_documents_differ():
    found = [agreement(answers_of(clustered(seed), 8), two=True, seed=0) for seed in range(100)]
    assert 89 <= sum(f.intervals["accuracy"][0] <= 0.7 <= f.intervals["accuracy"][1] for f in found) <= 99


def test_intervals_follow_the_seed_and_need_five_documents():
    first, again, other = (agreement(answers_of(clustered(0), 8), two=True, seed=seed) for seed in (1, 1, 2))
    assert first.intervals == again.intervals != other.intervals
    assert agreement(answers_of(clustered(0), 120), two=True, seed=1).intervals == {}


def test_twenty_thousand_distinct_answers_need_no_square_table():
    chance = random.Random(0)
    keys = [f"{i}|x{chance.randrange(20_000)}" for i in range(20_000)]
    masi = similarity.masi(keys)
    assert masi.nnz < 100_000
    table = np.repeat(np.arange(20_000), 2).reshape(-1, 2)
    assert agreement(answers_of(table), two=True, similarities={"alpha_masi": masi}).alpha_masi == 1


def test_a_band_includes_its_upper_end():
    names = [band(value) for value in (-0.01, 0, 0.2, 0.21, 0.4 + 1e-15, 0.6, 0.8, 0.81)]
    assert names == ["poor", "slight", "slight", "fair", "fair", "moderate", "substantial", "almost perfect"]


def test_a_costly_result_rests_in_proportion_and_says_that_it_is_behind():
    now = [0]

    def work():
        now[0] += 1
        return now[0]

    paced = Paced(lambda: now[0])
    assert [paced.latest(key, work) for key in "aab"] == [(1, False), (1, False), (1, True)]
    now[0] += REST
    assert paced.latest("b", work) == (REST + 2, False)
    assert paced.exact("c", work) == REST + 3
