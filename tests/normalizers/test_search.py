import subprocess
import sys

import pytest

from normalizers import search
from normalizers.search import SearchIndex
from normalizers.vocabulary import Vocabulary
from tests.normalizers.vocabularies import SMALL, master


@pytest.fixture(scope="module", params=["small", "master"])
def index(request):
    return SearchIndex(SMALL if request.param == "small" else master())


def names(hits):
    return [hit.concept.name for hit in hits]


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("肺がん", "肺癌"),
        ("はいがん", "肺癌"),
        ("肺 癌", "肺癌"),
        ("癌　肺", "肺癌"),
        ("s状結腸癌", "Ｓ状結腸癌"),
        ("胆嚢炎", "胆のう炎"),
        ("頸部腫瘤", "頚部腫瘤"),
        ("ﾊﾟｰｷﾝｿﾝ病", "パーキンソン病"),
        ("がん", "癌"),
        ("がんぐ", "ガングリオン"),
        ("手関節部がん", "手関節部ガングリオン"),
        ("がんきゅうそん", "眼球損傷"),
        ("がんきゅうそんsh", "眼球損傷"),
        ("がんきゅそんしょう", "眼球損傷"),
        ("ぎらんばれー", "ギラン・バレー症候群"),
        ("右肺上葉腺癌", "上葉肺腺癌"),
        ("パーキソン病", "パーキンソン病"),
    ],
)
def test_the_intended_name_comes_first(index, query, name):
    assert names(index.search(query))[0] == name


def test_half_of_a_respelled_word_finds_it(index):
    assert "胆のう炎" in names(index.search("胆の"))


def test_a_name_inside_a_long_mention_is_found(index):
    assert "肝不全" in names(index.search("免疫チェックポイント阻害薬による胆汁うっ滞性肝不全"))


@pytest.mark.parametrize(
    ("query", "prefix"), [("C34", "C34"), ("c34.9", "C34.9"), ("C349", "C34.9"), ("Ｃ３４．", "C34")]
)
def test_an_icd10_code_lists_the_names_under_it(index, query, prefix):
    hits = index.search(query, limit=500)
    assert names(hits)[0] == "肺癌"
    assert all(hit.matched.startswith(prefix) and hit.matched in hit.concept.icd10 for hit in hits)
    assert ("下葉肺癌" in names(hits)) == (prefix == "C34")


@pytest.mark.parametrize(
    ("query", "code", "matched"),
    [
        ("直腸神経", "7001", ""),
        ("直腸かるち", "7001", "直腸カルチノイド"),
        ("７００２", "7001", "7002"),
        ("mesh:d01", "MESH:D01", "MESH:D01"),
        ("cancer breast", "MESH:D01", "Breast Cancer"),
        ("はいが", "9000", "ハイガン"),
    ],
)
def test_a_hit_says_what_matched_as_written(query, code, matched):
    hit = SearchIndex(SMALL).search(query)[0]
    assert (hit.concept.code, hit.matched) == (code, matched)


def test_exact_precedes_prefix_precedes_substring_and_shorter_precedes_longer():
    found = names(SearchIndex(SMALL).search("肺癌", limit=6))
    assert found == ["肺癌", "肺癌検診", "肺癌による閉塞性肺炎", "上葉肺癌", "下葉肺癌", "小細胞肺癌"]


def test_a_concept_is_listed_once():
    assert names(SearchIndex(SMALL).search("breast")) == ["Breast Neoplasms"]


@pytest.mark.parametrize("query", ["", " 　", "\0", "\U000e0100", "55555555", "(((*", "☃" * 10_000])
def test_a_query_that_means_nothing_finds_nothing(index, query):
    assert index.search(query) == []


def test_an_empty_vocabulary_finds_nothing():
    assert SearchIndex(Vocabulary([])).search("はい がん") == []


@pytest.mark.parametrize("query", ["hutnington disease", "huntington disaese", "huntingtons"])
def test_a_large_vocabulary_still_forgives_a_typo_at_either_end(monkeypatch, query):
    monkeypatch.setattr(search, "FULL_SCAN_CHARACTERS", 0)
    assert names(SearchIndex(SMALL).search(query))[0] == "Huntington Disease"


def test_the_web_side_loads_no_numeric_library():
    script = (
        "import sys, normalizers.search, normalizers.hierarchy, normalizers.linking;"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
