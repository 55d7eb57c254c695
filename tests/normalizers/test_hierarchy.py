import random
from itertools import product

import pytest

from normalizers.hierarchy import Hierarchy, Relation
from normalizers.icd10 import CHAPTERS, chapter_of
from normalizers.vocabulary import Concept, Vocabulary
from tests.normalizers.vocabularies import SMALL, code_of, master

STATED = Vocabulary(
    [
        Concept("root", "Disease"),
        Concept("cancer", "Cancer", parents=("root", "missing"), alternative_codes=("old",)),
        Concept("lung", "Lung cancer", parents=("old",)),
        Concept("skin", "Melanoma", parents=("cancer",)),
        Concept("x", "Loop one", parents=("y", "root")),
        Concept("y", "Loop two", parents=("x", "y")),
    ]
)
UNCODED = Vocabulary(
    Concept(name, name)
    for name in ["Lymphoma", "Hodgkin Lymphoma", "Non-Hodgkin Lymphoma", "Lymphoma, B-Cell", "Pseudolymphoma"]
)
MIRROR = {Relation.BROADER: Relation.NARROWER, Relation.NARROWER: Relation.BROADER}


@pytest.fixture(scope="module", params=["small", "master"])
def derived(request):
    vocabulary = SMALL if request.param == "small" else master()
    return vocabulary, Hierarchy(vocabulary)


def codes(concepts):
    return [concept.code for concept in concepts]


def assert_consistent(hierarchy, a, b):
    relation = hierarchy.relation(a, b)
    assert hierarchy.relation(b, a) == MIRROR.get(relation, relation)
    assert (b in codes(hierarchy.narrower(a))) == (relation == Relation.BROADER)
    assert (b in codes(hierarchy.broader(a))) == (relation == Relation.NARROWER)
    assert (b in codes(hierarchy.siblings(a))) == (relation == Relation.SIBLING)


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("肺癌", "肺癌", Relation.SAME),
        ("肺癌", "下葉肺癌", Relation.BROADER),
        ("胃癌", "胃体部癌", Relation.BROADER),
        ("腫瘍", "肺腫瘍", Relation.BROADER),
        ("肺腫瘍", "下葉肺癌", Relation.BROADER),
        ("肺癌", "非小細胞肺癌", Relation.BROADER),
        ("糖尿病性白内障", "白内障", Relation.NARROWER),
        ("小細胞肺癌", "非小細胞肺癌", Relation.SIBLING),
        ("上葉肺癌", "下葉肺癌", Relation.SIBLING),
        ("肺癌", "肺癌による閉塞性肺炎", Relation.SIBLING),
        ("胃炎", "感染性胃腸炎", Relation.UNRELATED),
        ("腎癌", "副腎癌", Relation.UNRELATED),
        ("肺癌", "肺癌検診", Relation.UNRELATED),
    ],
)
def test_links_are_derived_from_names_and_icd10(derived, a, b, relation):
    vocabulary, hierarchy = derived
    assert hierarchy.relation(code_of(a, vocabulary), code_of(b, vocabulary)) == relation


def test_the_closest_concept_is_listed_first(derived):
    vocabulary, hierarchy = derived
    code = code_of("下葉肺癌", vocabulary)
    assert hierarchy.broader(code)[0].name == "肺癌"
    assert hierarchy.siblings(code)[0].name == "上葉肺癌"


@pytest.mark.parametrize("vocabulary", [SMALL, STATED, UNCODED])
def test_relations_mirror_each_other_and_match_the_lists(vocabulary):
    hierarchy = Hierarchy(vocabulary)
    for a, b in product(codes(vocabulary), repeat=2):
        assert_consistent(hierarchy, a, b)


def test_relations_match_the_lists_on_the_master():
    hierarchy = Hierarchy(master())
    for a in random.Random(1).sample(codes(master()), 60):
        for b in codes(hierarchy.broader(a) + hierarchy.narrower(a)[:2] + hierarchy.siblings(a)[:2]):
            assert_consistent(hierarchy, a, b)
            assert_consistent(hierarchy, b, a)


def test_stated_parents_are_followed_and_cycles_end():
    hierarchy = Hierarchy(STATED)
    assert codes(hierarchy.broader("lung")) == ["cancer", "root"]
    assert codes(hierarchy.narrower("old")) == ["lung", "skin"]
    assert codes(hierarchy.siblings("lung")) == ["skin"]
    assert codes(hierarchy.broader("y")) == ["root"]
    assert hierarchy.path("lung") == [("root", "Disease"), ("cancer", "Cancer")]
    assert hierarchy.path("y") == [("root", "Disease"), ("x", "Loop one")]


def test_names_without_codes_link_by_whole_words():
    hierarchy = Hierarchy(UNCODED)
    assert set(codes(hierarchy.narrower("Lymphoma"))) == set(codes(UNCODED)) - {"Lymphoma", "Pseudolymphoma"}
    assert hierarchy.relation("Hodgkin Lymphoma", "Non-Hodgkin Lymphoma") == Relation.SIBLING


def test_the_path_runs_from_chapter_to_code():
    hierarchy = Hierarchy(SMALL)
    assert hierarchy.path(code_of("肺癌")) == [("C00-D48", "新生物"), ("C34", ""), ("C34.9", "")]
    assert hierarchy.path(code_of("腎癌"), "en") == [("C00-D48", "Neoplasms"), ("C64", "")]
    assert hierarchy.path("7001") == []


def test_an_unknown_code_is_related_to_nothing():
    hierarchy = Hierarchy(SMALL)
    assert hierarchy.broader("gone") == hierarchy.siblings("gone") == hierarchy.path("gone") == []
    assert hierarchy.relation("gone", code_of("肺癌")) == Relation.UNRELATED


def test_a_code_falls_in_its_chapter():
    assert len(CHAPTERS) == 22
    found = [chapter_of(code).code for code in ["d48.9", "D50", "H599", "H60", "T14.2", "U07.1"]]
    assert found == ["C00-D48", "D50-D89", "H00-H59", "H60-H95", "S00-T98", "U00-U99"]
    assert chapter_of("") is chapter_of("Cancer") is chapter_of("D49") is None
