import pytest

from normalizers.documents import Document, Mention
from normalizers.errors import InputError
from normalizers.linking import METHODS, make_linker
from normalizers.vocabulary import Concept, Vocabulary
from tests.normalizers.vocabularies import SMALL, code_of

every_method = pytest.mark.parametrize("method", METHODS)
inexact_methods = pytest.mark.parametrize("method", [method for method in METHODS if method != "exact"])
# These learn single concepts only, and offer nothing for a mention unlike every term.
dictionary_methods = pytest.mark.parametrize("method", ["exact", "levenshtein", "tfidf", "dnorm", "knn"])


def document(*texts, concepts=None):
    mentions, start = [], 0
    for text in texts:
        mentions.append(Mention(start, start + len(text), text, concepts))
        start += len(text) + 1
    return Document("d", "、".join(texts), mentions=mentions)


def ranked(linker, text, top=10):
    return [candidate.code for candidate in linker.predict([document(text)], top)[0][0].candidates]


@every_method
def test_each_mention_gets_distinct_concepts_best_first(method):
    documents = [document("肺がん", "BREAST CANCER", " "), document(), document("直腸カルチノイド")]
    linker = make_linker(method, SMALL)
    predicted = linker.predict(documents, top=3)
    firsts = [[one.candidates[0].code if one.candidates else None for one in each] for each in predicted]
    assert firsts == [[code_of("肺癌"), "MESH:D01", None], [], ["7001"]]
    for candidates in (one.candidates for each in predicted for one in each):
        scores = [candidate.score for candidate in candidates]
        assert len({candidate.code for candidate in candidates}) == len(candidates) <= 3
        assert scores == sorted(scores, reverse=True)
    for each, together in zip(documents, predicted, strict=True):
        for alone, batched in zip(linker.predict([each], top=3)[0], together, strict=True):
            assert {found.code: found.score for found in alone.candidates} == pytest.approx(
                {found.code: found.score for found in batched.candidates}, abs=1e-5
            )


@every_method
def test_nothing_to_link_or_to_link_to_gives_nothing(method):
    assert make_linker(method, SMALL).predict([]) == []
    assert ranked(make_linker(method, SMALL), "肺癌", top=0) == []
    assert ranked(make_linker(method, Vocabulary([])), "肺癌") == []


@dictionary_methods
def test_the_commonest_example_wins_and_a_new_fit_forgets_it(method):
    linker = make_linker(method, SMALL)
    assert ranked(linker, "腫瘍")[0] == code_of("腫瘍")
    linker.fit(
        [document("腫瘍", concepts=(code_of("肺腫瘍"),)), document("腫瘍", "腫瘍", concepts=("7002",))]
    )
    assert ranked(linker, "腫瘍")[:3] == ["7001", code_of("肺腫瘍"), code_of("腫瘍")]
    assert ranked(linker.fit([]), "腫瘍")[0] == code_of("腫瘍")


@dictionary_methods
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
    vocabulary = Vocabulary([crowd, Concept("b", "慢性の好酸球による肺炎")])
    assert ranked(make_linker(method, vocabulary), "肺炎", top=2) == ["a", "b"]


@pytest.mark.parametrize("method", ["levenshtein", "tfidf", "dnorm", "knn"])
def test_ties_follow_the_order_of_the_vocabulary(method):
    vocabulary = Vocabulary(Concept(str(number), f"肺 {number + 100}") for number in range(100))
    assert ranked(make_linker(method, vocabulary), "肺", top=3) == ["0", "1", "2"]


@every_method
def test_an_example_is_learned_and_stored_weights_restore_the_fit(method):
    examples = [
        document("黒い影", "黒い影", concepts=(code_of("肺腫瘍"),)),
        document("胃痛", concepts=("7001",)),
    ]
    queries = [document("黒い影", "胃の影")]
    linker = make_linker(method, SMALL).fit(examples)
    assert code_of("肺腫瘍") in ranked(linker, "黒い影", top=3)
    assert make_linker(method, SMALL).restore(examples, linker.weights()).predict(queries) == linker.predict(
        queries
    )


def test_dnorm_learns_that_one_word_stands_for_another():
    kinds = ["cyst", "stone", "failure", "abscess", "injury", "infarct"]
    vocabulary = Vocabulary(Concept(f"{o} {k}", f"{o} {k}") for o in ("liver", "kidney") for k in kinds)
    examples = [Document.of_term(kind, f"renal {kind}", (f"kidney {kind}",)) for kind in kinds[1:]]
    linker = make_linker("dnorm", vocabulary)
    assert ranked(linker, "renal cyst")[0] == "liver cyst"
    assert ranked(linker.fit(examples), "renal cyst")[0] == "kidney cyst"


def test_knn_follows_the_most_similar_document():
    def report(rest, name=None):
        return Document(rest, f"腫瘤。{rest}", mentions=[Mention(0, 2, "腫瘤", name and (code_of(name),))])

    linker = make_linker("knn", SMALL).fit(
        [report("胸部CTで右上葉に", "肺腫瘍"), report("内視鏡で前庭部に", "胃癌")]
    )
    firsts = [each[0].candidates[0].code for each in linker.predict([report("胸部CT"), report("内視鏡")])]
    assert firsts == [code_of("肺腫瘍"), code_of("胃癌")]


def test_knn_discounts_a_frequent_concept():
    terms = [("黒影", "肺癌"), ("黒影", "胃癌"), *((f"別{number}", "肺癌") for number in range(9))]
    linker = make_linker("knn", SMALL).fit([Document.of_term(t, t, (code_of(name),)) for t, name in terms])
    assert ranked(linker, "黒影")[:2] == [code_of("胃癌"), code_of("肺癌")]


@every_method
def test_a_retired_code_in_gold_is_never_offered(method):
    linker = make_linker(method, SMALL).fit([document("黒影", concepts=("retired",))])
    assert all(map(SMALL.get, ranked(linker, "黒影")))


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(InputError, match="exact, levenshtein, tfidf"):
        make_linker("magic", SMALL)
