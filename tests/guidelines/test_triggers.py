import random

import pytest

from annotation.guidelines.triggers import Triggers, triggered
from tests.cast import document


def shown(triggers, marked, source="RR", candidates=()):
    parsed = document("d", marked)
    spans = [(mention.start, mention.end) for mention in parsed.mentions]
    return [bool(n) for n in triggered({7: triggers}, parsed.text, source, spans, [candidates] * len(spans))]


@pytest.mark.parametrize(
    ("triggers", "marked", "expected"),
    [
        (Triggers(), "[咳嗽]と[発熱]", [True, True]),
        (Triggers(words=["癌", "肉腫"]), "[肺がん]と[骨肉腫]と癌の[疑い]", [True, True, False]),
        (Triggers(words=["パーキンソン"]), "𠮷田氏は[ﾊﾟｰｷﾝｿﾝ病]と[肺癌]", [True, False]),
        (Triggers(words=["as"]), "[ＡＳ]、[重症AS]、[gastric ulcer]", [True, True, False]),
        (Triggers(words=[".*", "(疑"]), "[肺癌]と[胃癌（疑）]", [False, True]),
        (Triggers(nearby=["肺"]), "肺に[結節]。肝に[結節]\r\n[結節]が肺に", [True, False, True]),
        (Triggers(nearby=["肺"]), "肺に１．５cmと2.5cmの[結節]．肝に[結節]．", [True, False]),
        (Triggers(nearby=["lung"]), "A [mass] in the Lung. A [cyst] too.", [True, False]),
        (Triggers(words=["結節"], nearby=["肺"]), "肺に[結節]と[嚢胞]。[結節]。", [True, False, False]),
        (Triggers(sources=["CR", "rr"]), "[結節]", [True]),
        (Triggers(words=["結節"], sources=["R"]), "[結節]", [False]),
    ],
)
def test_any_value_of_every_filled_kind_must_match(triggers, marked, expected):
    assert shown(triggers, marked) == expected


def test_a_concept_trigger_looks_at_the_candidates():
    triggers = Triggers(concepts=["C1", "C2"])
    assert shown(triggers, "[腫瘤]", candidates=["T1", "C2"]) == [True]
    assert shown(triggers, "[腫瘤]", candidates=["T1"]) == [False]


def test_nearby_never_reaches_into_another_sentence():
    generator = random.Random(0)
    for _ in range(100):
        words = ["肺", "𠮷", "ﾊﾟ", " ", "葛\U000e0100", "[結節]"]
        sentences = ["".join(generator.choices(words, k=4)) for _ in range(5)]
        marked = "".join(sentence + generator.choice(["。", "\r\n", ". "]) for sentence in sentences)
        expected = ["肺" in sentence for sentence in sentences for _ in range(sentence.count("["))]
        assert shown(Triggers(nearby=["肺"]), marked) == expected
