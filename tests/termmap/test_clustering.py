import pytest

from normalizers.clustering import (
    MAX_BRANCHES,
    coordinates,
    dendrogram,
    find_topics,
    frequency_limits,
    ngrams,
)
from normalizers.errors import InputError

TERMS = [
    f"{site}{ending}" for site in "肺胃肝腎膵脳骨皮胆腸舌眼耳鼻喉心" for ending in ("悪性腫瘍", "機能障害")
]


def test_ngrams_include_the_shorter_ones():
    assert ngrams("肺腺癌", 3, skippy=False) == ["肺", "腺", "癌", "肺腺", "腺癌", "肺腺癌"]
    assert ngrams("癌", 3, skippy=True) == ["癌"]
    assert set(ngrams("abcd", 3, skippy=True)) - set(ngrams("abcd", 3, skippy=False)) == {
        *("a…c", "a…d", "b…d", "ab…d", "a…cd")
    }


def test_a_gap_is_at_most_two_thirds_of_the_term():
    found = ngrams("abcdefghi", 2, skippy=True)
    assert "a…h" in found
    assert "a…i" not in found


def test_the_published_filters_are_relaxed_only_for_few_terms():
    assert [frequency_limits(count) for count in (2000, 1000, 999, 20)] == [
        (3, 60),
        (3, 30),
        (2, 30),
        (2, 10),
    ]


def test_topics_separate_two_word_families_and_repeat_with_the_seed():
    found, again = (find_topics([*TERMS, "黄疸"], topics=2, size=2, skippy=True, seed=0) for _ in range(2))
    assert found.terms == TERMS
    topics = found.mixtures.argmax(axis=1)
    assert sorted([set(topics[::2]), set(topics[1::2])], key=min) == [{0}, {1}]
    assert coordinates(found.mixtures, 0) == coordinates(again.mixtures, 0)
    tree = dendrogram(found.mixtures)
    assert set(tree.branches) == set(range(MAX_BRANCHES))
    upper, lower = sorted([tree.branches[::2], tree.branches[1::2]], key=min)
    assert max(upper) < min(lower)


@pytest.mark.parametrize("terms", [[], ["肺癌"], list("あいうえおかき")])
def test_terms_that_share_nothing_are_refused(terms):
    with pytest.raises(InputError, match="share characters"):
        find_topics(terms, topics=2, size=2, skippy=True, seed=0)
