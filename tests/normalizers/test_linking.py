import pytest

from normalizers.documents import Document, Mention
from normalizers.errors import InputError
from normalizers.linking import METHODS, make_linker
from normalizers.vocabulary import Concept, Vocabulary
from tests.normalizers.vocabularies import SMALL, code_of

every_method = pytest.mark.parametrize("method", METHODS)
inexact_methods = pytest.mark.parametrize("method", [method for method in METHODS if method != "exact"])


def document(*texts, concepts=None):
    mentions, start = [], 0
    for text in texts:
        mentions.append(Mention(start, start + len(text), text, concepts))
        start += len(text) + 1
    return Document("d", "、".join(texts), mentions=mentions)


def ranked(linker, text, top=10):
    return [candidate.code for candidate in linker.predict([document(text)], top)[0][0]]


@every_method
def test_each_mention_gets_distinct_concepts_best_first(method):
    documents = [document("肺がん", "BREAST CANCER", " "), document(), document("直腸カルチノイド")]
    linker = make_linker(method, SMALL)
    predicted = linker.predict(documents, top=3)
    firsts = [[candidates[0].code if candidates else None for candidates in each] for each in predicted]
    assert firsts == [[code_of("肺癌"), "MESH:D01", None], [], ["7001"]]
    for candidates in (candidates for each in predicted for candidates in each):
        scores = [candidate.score for candidate in candidates]
        assert len({candidate.code for candidate in candidates}) == len(candidates) <= 3
        assert scores == sorted(scores, reverse=True)
    assert [make_linker(method, SMALL).predict([each], top=3)[0] for each in documents] == predicted


@every_method
def test_nothing_to_link_or_to_link_to_gives_nothing(method):
    assert make_linker(method, SMALL).predict([]) == []
    assert ranked(make_linker(method, SMALL), "肺癌", top=0) == []
    assert ranked(make_linker(method, Vocabulary([])), "肺癌") == []


@every_method
def test_the_commonest_example_wins_and_a_new_fit_forgets_it(method):
    linker = make_linker(method, SMALL)
    assert ranked(linker, "腫瘍")[0] == code_of("腫瘍")
    linker.fit(
        [document("腫瘍", concepts=(code_of("肺腫瘍"),)), document("腫瘍", "腫瘍", concepts=("7002",))]
    )
    assert ranked(linker, "腫瘍")[:3] == ["7001", code_of("肺腫瘍"), code_of("腫瘍")]
    assert ranked(linker.fit([]), "腫瘍")[0] == code_of("腫瘍")


@every_method
@pytest.mark.parametrize("concepts", [None, (), ("9000", "9001"), ("retired",), ("9000", "retired")])
def test_only_mentions_with_one_current_concept_are_learned(method, concepts):
    assert ranked(make_linker(method, SMALL).fit([document("黒影", concepts=concepts)]), "黒影") == []


@inexact_methods
@pytest.mark.parametrize(
    ("text", "name"), [("右下葉肺がん", "下葉肺癌"), ("Huntington's disease", "Huntington Disease")]
)
def test_a_near_mention_finds_its_concept(method, text, name):
    assert ranked(make_linker(method, SMALL), text)[0] == code_of(name)


@inexact_methods
def test_many_synonyms_of_one_concept_crowd_out_no_other(method):
    crowd = Concept("a", "肺炎", synonyms=tuple(f"肺炎{chr(0x5000 + number)}" for number in range(100)))
    vocabulary = Vocabulary([crowd, Concept("b", "慢性好酸球性肺疾患")])
    assert ranked(make_linker(method, vocabulary), "肺炎", top=2) == ["a", "b"]


@inexact_methods
def test_ties_follow_the_order_of_the_vocabulary(method):
    vocabulary = Vocabulary(Concept(str(number), f"肺{chr(0x5000 + number)}") for number in range(100))
    assert ranked(make_linker(method, vocabulary), "肺", top=3) == ["0", "1", "2"]


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(InputError, match="exact, levenshtein, tfidf"):
        make_linker("magic", SMALL)
