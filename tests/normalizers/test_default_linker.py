import random

import numpy as np
import pytest

from normalizers.documents import Document
from normalizers.formats import read_vocabulary
from normalizers.linking import Reason, make_linker
from normalizers.linking.goi import network
from normalizers.linking.goi.linker import GoiLinker
from tests.cast import document
from tests.server import ROOT


@pytest.fixture(scope="module")
def vocabulary():
    return read_vocabulary((ROOT / "fixtures" / "vocabulary.tsv").read_bytes(), "vocabulary.tsv").vocabulary


@pytest.fixture
def linker(vocabulary):
    return make_linker("goi", vocabulary)


def link(linker, marked):
    return linker.predict([document("d", marked)], explain=True)[0][0]


def names(linker, codes):
    return [linker.vocabulary.get(code).name for code in codes]


def best(linker, marked):
    return names(linker, [link(linker, marked).candidates[0].code])[0]


def lessons(vocabulary, marked, name, count=40):
    code = next(concept.code for concept in vocabulary if concept.name == name)
    documents = [document(f"t{i}", f"{i}日目。{marked}") for i in range(count)]
    for taught in documents:
        taught.mentions[0].concepts = (code,)
    return documents


@pytest.mark.parametrize(("site", "name"), [("上葉", "上葉肺癌"), ("下葉", "下葉肺癌")])
def test_without_labels_the_context_supplies_the_site_and_is_pointed_out(linker, site, name):
    marked = f"𠮷田氏。ﾊﾟｰｷﾝｿﾝ病あり。右肺{site}に結節があり、生検で[肺癌]と診断した。"
    top = {names(linker, [c.code])[0]: c for c in link(linker, marked).candidates[:2]}
    assert set(top) == {"肺癌", name}
    candidate = top[name]
    assert (top["肺癌"].reason, candidate.reason) == (Reason.EXACT, Reason.CONTEXT)
    assert [marked[start:end] for start, end in candidate.support] == [site]


def test_an_abbreviation_defined_in_the_document_is_spelled_out(linker):
    prediction = link(linker, "間質性肺炎（ＸＱＺ）で通院中。[ＸＱＺ]は改善した。")
    assert names(linker, [prediction.candidates[0].code]) == ["間質性肺炎"]
    assert prediction.candidates[0].reason == Reason.ABBREVIATION


def test_a_composite_is_offered_as_its_parts(linker):
    prediction = link(linker, "投与後に[肝障害，黄疸]が出現した。")
    assert sorted(names(linker, prediction.parts)) == ["肝障害", "黄疸"]
    assert set(prediction.parts) <= {candidate.code for candidate in prediction.candidates}
    assert link(linker, "投与後に[肝障害]が出現した。").parts == ()


def test_gold_teaches_a_convention_and_a_new_fit_forgets_it(linker, vocabulary):
    marked = "本日は[ふわふわ感]を訴えた。"
    assert (
        best(linker.fit(lessons(vocabulary, "[ふわふわ感]が続く。", "パーキンソン病")), marked)
        == "パーキンソン病"
    )
    assert best(linker.fit([]), marked) != "パーキンソン病"


def test_gold_teaches_when_nil_is_likely(linker, vocabulary):
    taught = lessons(vocabulary, "[経過良好]である。", "肺癌") + lessons(vocabulary, "[黄疸]がある。", "黄疸")
    for nil in taught[:40]:
        nil.mentions[0].concepts = ()
    linker.fit(taught)
    assert link(linker, "以後も[経過良好]。").nil > 0.5 > link(linker, "以後も[黄疸]。").nil


def test_stored_weights_restore_the_same_predictions(linker, vocabulary):
    taught = lessons(vocabulary, "肺に[腫瘤]がある。", "胸部異常陰影")
    asked = [document("d", "右肺の[腫瘤]と[咳]。")]
    restored = GoiLinker(vocabulary).restore(taught, linker.fit(taught).weights())
    assert restored.predict(asked) == linker.predict(asked) != GoiLinker(vocabulary).predict(asked)


def test_a_mentions_own_answer_and_its_batch_do_not_affect_it(linker, vocabulary):
    asked = lessons(vocabulary, "胃に[腫瘤]がある。", "黄疸", count=1)
    bare = document("t0", "0日目。胃に[腫瘤]がある。")
    crowd = [document(f"c{i}", "[肺炎]と[発熱]。") for i in range(200)]
    alone, among = linker.predict([bare])[0][0], linker.predict(crowd + asked)[-1][0]
    assert [c.code for c in alone.candidates] == [c.code for c in among.candidates]


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gives_chances_and_spans_inside_the_document(linker, seed):
    chance = random.Random(seed)
    pieces = ["肺", "癌", "ｶﾞ", "𠮷", "\r\n", " ", "。", "ABC", "（", "）", "，", "上葉", "㎝", "é", "ー"]
    marked = "".join(
        "".join(chance.choices(pieces, k=chance.randrange(400))) + f"[{''.join(chance.choices(pieces, k=3))}]"
        for _ in range(20)
    )
    asked = [document("d", marked), Document("empty", ""), Document.of_term("t", " ")]
    for prediction in (p for own in linker.predict(asked, explain=True) for p in own):
        scores = [candidate.score for candidate in prediction.candidates]
        assert scores == sorted(scores, reverse=True)
        assert 0 <= sum(scores) + prediction.nil <= 1.001
        assert all(0 <= a < b <= len(asked[0].text) for c in prediction.candidates for a, b in c.support)


def test_training_learns_a_separable_ranking():
    features = np.random.default_rng(0).normal(size=(3000, 4)).astype(np.float32)
    merit = (features[:, 0] * features[:, 1]).reshape(-1, 5)
    right = merit == merit.max(axis=1, keepdims=True)
    lists = network.Lists(features, np.arange(0, 3000, 5), right.ravel())
    fresh = network.fresh_weights(features, 32)
    weights = network.train(fresh, lists, emphasis=np.ones(600), steps=400, rate=0.02, pull=0)
    ranked = network.chances(weights, features, lists.starts).reshape(-1, 5).argmax(axis=1)
    assert (ranked == right.argmax(axis=1)).mean() > 0.85
