import random

import pytest

from normalizers.abbreviations import Expander
from normalizers.documents import Document, Mention
from tests.abbreviations.texts import VOCABULARY, document


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("今回深部静脈血栓症（ＤＶＴ）を認めた。⟦ＤＶＴ⟧", "深部静脈血栓症"),
        ("⟦重症深部静脈血栓症⟧(DVT)。⟦左ＤＶＴ⟧", "左深部静脈血栓症"),
        ("既往はびまん性汎細気管支炎（以下、ＤＰＢと略す）。⟦DPB⟧", "びまん性汎細気管支炎"),
        ("急性腎障害（acute kidney injury：ＡＫＩ）。⟦ＡＫＩ⟧", "急性腎障害"),
        ("⟦こむら返り⟧（以下「ＭＣ」）。⟦ＭＣ⟧", "こむら返り"),
        ("ＤＶＴ（深部静脈血栓症）を疑う。⟦ＤＶＴ⟧", "深部静脈血栓症"),
        ("サイトメガロウイルス（ＣＭＶ）。⟦重症ＣＭＶ感染症⟧", "重症サイトメガロウイルス感染症"),
        ("免疫関連有害事象（ｉｒＡＥｓ）。⟦ｉｒＡＥ⟧", "免疫関連有害事象"),
        ("⟦肝細胞癌（ＨＣＣ）再発⟧を認めた。", "肝細胞癌再発"),
        ("We studied myotonic dystrophy (DM). ⟦DM patients⟧", "myotonic dystrophy patients"),
        ("In ataxia-telangiectasia (A-T; rare), ⟦A-T-like disease⟧", "ataxia-telangiectasia-like disease"),
        ("Of renal cell carcinomas (RCCs), one ⟦RCC⟧", "renal cell carcinomas"),
        ("It was PKU (phenylketonuria). ⟦PKU⟧", "phenylketonuria"),
        ("Wiskott-Aldrich syndrome (WAS). ⟦WAS syndrome⟧", "Wiskott-Aldrich syndrome"),
        (
            "Adenomatous polyposis coli (APC) and attenuated APC (AAPC). ⟦AAPC⟧",
            "attenuated Adenomatous polyposis coli",
        ),
        ("⟦Huntington disease⟧ is inherited. ⟦HD⟧", "Huntington disease"),
    ],
)
def test_a_definition_expands_the_mention(marked, expected):
    found = Expander(VOCABULARY).expand(document(marked))[-1]
    assert (found.text, found.defined) == (expected, True)


@pytest.mark.parametrize(
    "marked",
    [
        "胃癌（Ｔ３）。⟦Ｔ３⟧",
        "胃癌（ＳＭ，Ｎ０）。⟦ＳＭ癌⟧",
        "肝硬変（ＳＶＲ後）。⟦ＳＶＲ⟧",
        "心不全（III）。⟦III度房室ブロック⟧",
        "ＩＣＩを始めた。ＩＣＩ（ニボルマブ）。⟦ＩＣＩ肝炎⟧",
        "粘膜関連リンパ組織（ＭＡＬＴ）。⟦ＭＡＬＴリンパ腫⟧",
        "It was seen in two families (XQZ). ⟦XQZ⟧",
    ],
)
def test_stages_remarks_and_vocabulary_names_are_left_alone(marked):
    assert Expander(VOCABULARY).expand(document(marked)) == [None]


def test_the_support_is_the_definition():
    report = document("𠮟責後に深部静脈血栓症（ＤＶＴ）。⟦ＤＶＴ⟧")
    [(start, end)] = Expander(VOCABULARY).expand(report)[0].support
    assert report.text[start:end] == "深部静脈血栓症（ＤＶＴ）"


def test_any_text_gives_one_result_a_mention_with_spans_inside_it():
    chance = random.Random(0)
    pieces = [
        *"()（）[]、:- \n𠮟の",
        "DM",
        "ＭＳ",
        "(AB)",
        "（ＭＳ）",
        "以下",
        "腎障害",
        "a b",
        "AB",
        "muscle",
        "1",
    ]
    expander = Expander(VOCABULARY).fit([document("⟦DM→7⟧ weakens muscle.")])
    expanded = 0
    for _ in range(500):
        text = "".join(chance.choices(pieces, k=14))
        spans = [sorted(chance.sample(range(len(text) + 1), 2)) for _ in range(3)]
        found = expander.expand(Document("d", text, mentions=[Mention(a, b, text[a:b]) for a, b in spans]))
        assert len(found) == 3
        for expansion in filter(None, found):
            expanded += 1
            assert expansion.text
            assert all(0 <= start < end <= len(text) for start, end in expansion.support)
    assert expanded > 100
