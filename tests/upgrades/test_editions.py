from collections import Counter

from normalizers.editions import compare, likely_successors
from normalizers.formats import read_vocabulary
from normalizers.search import SearchIndex
from normalizers.vocabulary import Concept, Vocabulary
from tests.shared_data import shared_file


def test_each_kind_of_change_is_told_apart():
    old = Vocabulary([Concept(code, f"name {code}") for code in "ABCD"])
    new = Vocabulary([Concept("A", "name A", alternative_codes=("B",)), Concept("C", "c"), Concept("E", "e")])
    changes = [(c.kind, c.concept.code, c.becomes and c.becomes.code) for c in compare(old, new)]
    assert changes == [
        ("retired", "D", None),
        ("merged", "B", "A"),
        ("renamed", "C", "C"),
        ("added", "E", None),
    ]
    assert compare(new, new) == []


def successors(stated):
    gone = Concept("X", "急性肝炎", icd10=("B17.9",))
    kept = [Concept("K", "急性腎炎", icd10=("N00.9",)), Concept("F", "骨折")]
    new = Vocabulary([*kept, Concept("N", "急性ウイルス性肝炎", icd10=("B17.9",))], stated)
    return [c.code for c in likely_successors(gone, Vocabulary([gone, *kept]), new, SearchIndex(new))]


def test_a_stated_successor_comes_first_and_then_a_new_concept_with_the_same_icd10():
    assert successors({}) == ["N", "K"]
    assert successors({"X": "Y", "Y": "F"}) == ["F", "N", "K"]
    assert successors({"X": "Y", "Y": "X"}) == ["N", "K"]


def test_january_to_june_gives_the_known_counts():
    paths = [shared_file(f"ja/b_2024{month}01.zip") for month in ("01", "06")]
    changes = compare(*(read_vocabulary(path.read_bytes(), path.name).vocabulary for path in paths))
    counts = Counter(change.kind for change in changes)
    assert (counts["retired"], counts["added"], counts["merged"]) == (29, 82, 4)
    assert "2420016" in [change.concept.code for change in changes if change.kind == "merged"]
