import json
import random

import pytest

from normalizers.rewriting.constraints import Constraint, Link, constraints_of, is_met, substituted
from normalizers.rewriting.sari import corpus_sari
from normalizers.rewriting.sentences import split_sentences
from tests.shared_data import shared_file


@pytest.mark.parametrize(
    "marked",
    [
        "体が熱いです。|熱は３７．５度！！|「大丈夫？」と聞かれた。",
        "今日は通院日でした|先生に相談しましたよ|でも不安",
        "頭がガンガンする😢|薬を飲んだ(笑)|もう寝ます…|おやすみ(^_^)|また明日",
        "朝からだるい|　昼も寝てた|\r\n手がしびれて、\n箸が持てない|\n\n困った",
        "I saw Dr. Sato at 3.5 weeks.| It hurt!| No fever",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    text = marked.replace("|", "")
    assert [text[a:b] for a, b in split_sentences(text)] == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("seed", range(30))
def test_splitting_loses_no_character_and_cuts_no_mention(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices(["です", "。", "\r\n", " ", "𠮷", "😢", "痛い", "「", "」", "A. B"], k=40))
    mentions = [(start, start + chance.randrange(1, 6)) for start in chance.sample(range(len(text) - 6), 4)]
    spans = split_sentences(text, mentions)
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
    assert all(any(a <= start and end <= b for a, b in spans) for start, end in mentions)


def test_a_link_demands_its_term_and_bans_its_phrase_unless_the_term_contains_it():
    sentence, links = (
        "体がぽっぽと熱いし咳も出る",
        [Link(0, 8, (("ほてり",),)), Link(9, 10, (("咳嗽", "湿性咳"),))],
    )
    constraints = constraints_of(sentence, links)
    assert constraints == [(("ほてり",), True), (("体がぽっぽと熱い",), False), (("咳嗽", "湿性咳"), True)]
    assert substituted(sentence, links) == "ほてりし咳嗽も出る"
    assert [is_met(c, "ﾎﾃﾘと湿性咳がある。") for c in constraints] == [True] * 3
    assert [is_met(c, sentence) for c in constraints] == [False] * 3


def test_overlapping_phrases_are_replaced_together_and_nil_is_left():
    links = [Link(0, 4, (("頭痛",),)), Link(2, 6, (("嘔気",),)), Link(6, 7, ())]
    assert substituted("あいうえおかき", links) == "頭痛、嘔気き"


def test_latin_phrases_match_as_whole_words():
    assert [is_met(Constraint(("ache",), True), text) for text in ("An ACHE.", "headache")] == [True, False]


def test_sari_rewards_the_references_edits():
    source, rewrite = ["今日は体がぽっぽと熱いのです。"], ["今日は強いほてりの症状がある。"]
    assert corpus_sari(source, rewrite, [rewrite]).add == 100
    assert corpus_sari(source, source, [rewrite])[1::2] == (0, 0)


def test_sari_gives_the_published_values_on_asset():
    rows = [json.loads(line) for line in shared_file("en/asset.test.jsonl").read_bytes().splitlines()]
    sources, references = ([row[key] for row in rows] for key in ("source", "references"))
    access = corpus_sari(sources, [row["access_output"] for row in rows], references)
    assert access == pytest.approx((40.126, 6.539, 62.994, 50.845), abs=0.001)
    assert corpus_sari(sources, sources, references).score == pytest.approx(20.734, abs=0.001)
