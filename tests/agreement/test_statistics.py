import random

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from annotation.agreement.statistics import overall


@pytest.mark.parametrize("seed", range(20))
def test_kappa_matches_scikit_learn(seed):
    chance = random.Random(seed)
    a, b = (chance.choices("wxyz", k=30) for _ in range(2))
    figures = overall([{"a": x, "b": y} for x, y in zip(a, b, strict=True)], 2)
    assert figures.kappa == pytest.approx(cohen_kappa_score(a, b))


@pytest.mark.parametrize("seed", range(20))
def test_alpha_matches_the_krippendorff_package(seed):
    table = np.random.default_rng(seed).choice([1, 2, 3, np.nan], size=(4, 25))
    mentions = [
        {str(i): value for i, value in enumerate(column) if not np.isnan(value)} for column in table.T
    ]
    assert overall(mentions, 4).alpha == pytest.approx(
        krippendorff.alpha(table, level_of_measurement="nominal")
    )
