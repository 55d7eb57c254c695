import random

from annotation.guidelines.diffs import text_diff
from annotation.guidelines.rules import ExampleDraft, RuleDraft, retire_rule, save_rule
from annotation.guidelines.triggers import Triggers

URL = "/p/study/guideline/versions/{}/changes/"


def test_japanese_differs_by_character_and_latin_and_katakana_by_word():
    assert text_diff("部位を選ぶ。", "部位と病期を選ぶ。") == [
        ("same", "部位"),
        ("added", "と病期"),
        ("same", "を選ぶ。"),
    ]
    assert text_diff("the narrow name", "the narrowest name")[1:3] == [
        ("removed", "narrow"),
        ("added", "narrowest"),
    ]
    assert text_diff("ステージ分類", "ステント分類")[:2] == [("removed", "ステージ"), ("added", "ステント")]


def test_a_phrase_is_not_split_at_a_shared_particle():
    assert text_diff("胃の腫瘍", "肺の結節") == [("removed", "胃の腫瘍"), ("added", "肺の結節")]


def test_both_texts_can_be_read_back_from_a_diff():
    chance = random.Random(0)
    for _ in range(500):
        old, new = (
            "".join(chance.choices("肺癌のアイab 1\n𠮷\U000e0100", k=chance.randrange(15))) for _ in "ab"
        )
        pieces = text_diff(old, new)
        assert "".join(text for kind, text in pieces if kind != "added") == old
        assert "".join(text for kind, text in pieces if kind != "removed") == new


def test_the_page_shows_changes_as_text_and_keeps_hidden_examples_hidden(cast):
    save_rule(project=cast.project, actor=None, draft=RuleDraft("Site", "old", Triggers(words=["腫瘍"])))
    example = ExampleDraft("腫瘤", accepted=["T2"], source_mention=cast.mention("腫瘤").pk)
    draft = RuleDraft("Site", "<i>", Triggers(words=["腫瘍", "腫瘤"]), [example])
    save_rule(project=cast.project, actor=None, draft=draft, number=1, changed_in=1)
    retire_rule(project=cast.project, actor=None, number=1, changed_in=2)
    cast.open_round()
    judy, alice = cast.client(cast.judy), cast.client(cast.alice)

    page = judy.get(URL.format(2)).text
    assert "<del>old</del><ins>&lt;i&gt;</ins>" in page
    assert "腫瘍 / <ins>腫瘤</ins>" in page
    assert "肺腫瘍" in page
    assert all("肺腫瘍" not in alice.get(URL.format(number)).text for number in (2, 3))
    assert "<del>Site</del>" in alice.get(URL.format(3)).text
    assert alice.get(URL.format(3), {"since": 0}).context["changes"] == []
    assert [alice.get(URL.format(2), {"since": bad}).status_code for bad in ("x", -1, 3)] == [404] * 3
