from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.abbreviations import abbreviated, coined
from normalizers.abbreviations import Expander
from normalizers.abbreviations.measures import earth_movers, switched, weighted_matching
from normalizers.abbreviations.profiles import Profiles
from normalizers.abbreviations.senses import Lexicon
from normalizers.documents import Document
from normalizers.linking import Reason, make_linker
from tests.abbreviations.texts import VOCABULARY, document

CORPUS = [
    document("多発性硬化症の再発。視神経と脊髄に病変があり、ステロイドを投与した。", "a"),
    document("⟦ＭＳ→5⟧で心房が拡大し、雑音を聴取した。", "b"),
    document("Diabetes mellitus needs insulin to lower glucose.", "c"),
    document("Myotonic dystrophy comes from a repeat expansion and weakens muscle.", "e"),
]


@pytest.mark.parametrize(
    ("marked", "best", "other", "deciding"),
    [
        ("脊髄を調べ、⟦ＭＳ⟧とした。", "多発性硬化症", "僧帽弁狭窄症", "脊髄"),
        ("雑音から⟦重症ＭＳ⟧とした。", "重症僧帽弁狭窄症", "重症多発性硬化症", "雑音"),
        ("⟦DM⟧ was treated with insulin.", "diabetes mellitus", "myotonic dystrophy", "insulin"),
        ("The repeat is long in ⟦DM⟧.", "myotonic dystrophy", "diabetes mellitus", "repeat"),
    ],
)
def test_the_context_chooses_the_sense(marked, best, other, deciding):
    report = document(marked)
    [found] = Expander(VOCABULARY).fit(CORPUS).expand(report)
    assert (found.text, found.defined, found.others) == (best, False, (other,))
    assert [report.text[start:end] for start, end in found.support] == [deciding]


def test_with_no_corpus_the_names_are_the_profiles():
    assert Expander(VOCABULARY).expand(document("僧帽弁に⟦ＭＳ⟧あり。"))[0].text == "僧帽弁狭窄症"


def test_a_bare_term_takes_the_most_frequent_sense():
    assert Expander(VOCABULARY).fit(CORPUS).expand(Document.of_term("t", "MS"))[0].text == "僧帽弁狭窄症"


def test_listed_senses_merge_by_concept_and_impossible_ones_are_dropped():
    listed = [("ＤＭ", "Diabetes Mellitus"), ("DM", "dermatomyositis"), ("DM", "250"), ("DM", "NIDDM")]
    [found] = Expander(VOCABULARY, listed).expand(Document.of_term("t", "DM"))
    assert [found.text, *found.others] == ["diabetes mellitus", "dermatomyositis", "myotonic dystrophy"]


def test_fitting_again_forgets_a_corpus_definition():
    expander = Expander(VOCABULARY).fit([document("深部静脈血栓症（ＤＶＴ）を認めた。")])
    term = Document.of_term("t", "DVT")
    assert expander.expand(term)[0].text == "深部静脈血栓症"
    assert expander.fit([]).expand(term) == [None]


def test_a_document_learns_no_sense_from_itself_or_its_group():
    report = document("下肢に⟦ＤＶＴ→1⟧あり。", group="g")
    expander = Expander(VOCABULARY).fit([report])
    assert expander.expand(replace(report, id="copy", group="")) == [None]
    assert expander.expand(document("⟦ＤＶＴ⟧は消えた。", "later", "g")) == [None]
    assert expander.expand(document("⟦ＤＶＴ⟧は消えた。", "other"))[0].text == "深部静脈血栓症"


def test_a_profile_never_draws_on_the_document_being_expanded():
    report = document("⟦DM→7⟧ with insulin, cataract, baldness and cataract.")
    assert Expander(VOCABULARY).fit([*CORPUS, report]).expand(report)[0].text == "diabetes mellitus"


@pytest.mark.parametrize(("size", "measure"), [(60, weighted_matching), (61, earth_movers)])
def test_the_measure_switches_beyond_a_difference_of_thirty_words(size, measure):
    profiles = Profiles(CORPUS)
    profile = profiles.bag(Counter(["insulin", "muscle"]))
    context = profiles.bag(Counter(["glucose", *(f"w{number}" for number in range(size - 1))]))
    scores = {m: m(profile, context, profiles) for m in (weighted_matching, earth_movers)}
    assert len(set(scores.values())) == 2
    assert switched(profile, context, profiles) == scores[measure] > 0


def test_the_abbreviation_method_links_the_long_form_and_says_why():
    report = document("深部静脈血栓症（ＤＶＴ）と⟦腎障害⟧。⟦ＤＶＴ⟧")
    [predictions] = make_linker("abbreviation", VOCABULARY).fit(CORPUS).predict([report], explain=True)
    plain, short = (prediction.candidates[0] for prediction in predictions)
    assert (plain.code, plain.support) == ("3", ())
    assert (short.code, short.reason, short.support) == ("1", Reason.ABBREVIATION, ((0, 12),))


def test_a_benchmark_case_keeps_neither_the_name_nor_its_definition():
    abstract = document("⟦Myotonic dystrophy→7⟧ (MyD) is rare. MyD, or myotonic dystrophy, weakens muscle.")
    case = abbreviated(abstract, VOCABULARY.get("7"), "DM", Lexicon(VOCABULARY, ()))
    assert case.text == "DM is rare. DM, or DM, weakens muscle."
    assert coined("急性肺炎") == "KH"
