import random

import pytest

from normalizers.folding import FoldedText, find_folded, fold, fold_many

PIECES = [*"肺癌のう胞がんガンaB1 　・ー-ﾊﾟ゛㎝ⅢİßÉ𠮷\r\n\U000e0100\u0301", "がん", "たんぱく", "ヴァ", "鬱"]


def random_texts(count):
    generator = random.Random(2)
    return ["".join(generator.choices(PIECES, k=generator.randrange(12))) for _ in range(count)]


@pytest.mark.parametrize(
    "spellings",
    [
        "肺癌|肺がん|肺ガン|肺ｶﾞﾝ|肺 癌|　肺癌\n",
        "胆嚢癌|胆のうがん|胆囊ガン",
        "スキルス癌の疑い|スキルスがんの疑い",
        "はいがん|ハイガン|ﾊｲｶﾞﾝ",
        "がんぐりおん|ガングリオン",
        "パーキンソン|ﾊﾟｰｷﾝｿﾝ|ハ゜ーキンソン|ハ\u309a−キンソン",
        "頸部|頚部",
        "鼠蹊部|鼡径部|鼠径部|そ径部",
        "蛋白尿|たんぱく尿|タンパク尿|たん白尿",
        "鬱血|うっ血",
        "肺の鬱血|肺のうっ血",
        "化膿|化のう",
        "葛飾|葛\U000e0100飾",
        "Ⅱ型|II型|ｉｉ 型",
        "ギラン・バレー|ギランバレー",
        "ウィルス|ウイルス",
        "COVID-19|ＣＯＶＩＤ－１９|covid–19|COVIDー19",
        "Sjögren syndrome|SJOGREN \t Syndrome ",
    ],
)
def test_spellings_of_one_word_fold_alike(spellings):
    assert len({fold(spelling) for spelling in spellings.split("|")}) == 1


@pytest.mark.parametrize(("a", "b"), [("a b", "ab"), ("ハン", "パン"), ("肺・肝", "肺肝"), ("1型", "2型")])
def test_different_words_stay_apart(a, b):
    assert fold(a) != fold(b)


@pytest.mark.parametrize(
    ("text", "term", "spans"),
    [
        ("主訴:\r\n咳嗽\r\n肺癌の疑い", "肺癌", [(9, 11)]),
        ("𠮷田氏は肺癌", "肺がん", [(4, 6)]),
        ("葛\U000e0100飾区で肺癌", "肺癌", [(5, 7)]),
        ("葛\U000e0100飾区で肺癌", "葛", [(0, 2)]),
        ("ﾊﾟｰｷﾝｿﾝ病と肺癌", "肺癌", [(9, 11)]),
        ("ﾊﾟｰｷﾝｿﾝ病と肺癌", "パーキンソン病", [(0, 8)]),
        ("3㎝の 肺がん と肺ガン", "肺癌", [(4, 7), (9, 12)]),
        ("Ⅲ期", "i", [(0, 1)]),
        ("ガングリオンとマンガン。がんばる", "癌", []),
        ("肺のうっ血と歯のう蝕", "嚢", []),
        ("肺癌", " ", []),
    ],
)
def test_a_term_is_found_at_its_offsets_in_the_original(text, term, spans):
    assert find_folded(text, term) == spans


def test_bulk_and_mapped_folding_equal_plain_folding():
    texts = random_texts(1500)
    plain = [fold(text) for text in texts]
    assert fold_many(texts) == plain
    assert [FoldedText(text).folded for text in texts] == plain
    assert fold_many(["A\0B", "C"]) == ["a\0b", "c"]
    assert fold_many([]) == []


def test_a_marked_word_maps_both_ways_in_any_surroundings():
    texts = random_texts(1500)
    for before, after in zip(texts, reversed(texts), strict=True):
        text = FoldedText(f"{before}咳嗽。{after}")
        start = text.folded.index("咳嗽")
        assert text.original_span(start, start + 2) == (len(before), len(before) + 2)
        assert text.folded_span(len(before), len(before) + 2) == (start, start + 2)
