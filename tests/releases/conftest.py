import pytest

from annotation.adjudication.evidence import load_evidence
from annotation.adjudication.rulings import basis_of, make_ruling
from annotation.corpus.documents import add_documents
from annotation.guidelines.rules import ExampleDraft, RuleDraft, save_rule
from annotation.guidelines.triggers import Triggers
from annotation.suggestions import evaluating
from normalizers import linking
from tests.cast import document

QUOTED = "昨夜から強い悪寒と戦慄が続いている"


@pytest.fixture
def study(cast, monkeypatch):
    """Five mentions agreed, one ruled and three disputed, with text and names everywhere."""
    monkeypatch.setattr(evaluating, "METHODS", ["exact", "levenshtein"])
    monkeypatch.setattr(linking, "DEFAULT_METHOD", "exact")
    cast.alice.name = "花房 亜里沙"
    cast.alice.save()
    documents = [
        document("d3", f"{QUOTED}。[もやもや影]と[ぜいぜい]。", source="RR", title="秘密の題名"),
        document("d4", "左に[モヤモヤ影]。", source="<b>CR</b>"),
        document("d5", "[ごつごつ塊]を触れる。", source="RR"),
    ]
    add_documents(project=cast.project, documents=documents)
    round = cast.open_round(name="Pilot by Alice")
    cast.label(round, cast.alice, "腫瘤", "T2", flagged=True, comment="前の覚え書き bob")
    answers = {"腫瘤": "T1", "肺癌": "C1", "咳嗽": "NIL", "胃癌": "C4", "肝障害，黄疸": "L1|L2"}
    for person, general in ((cast.alice, "T1"), (cast.bob, "T2")):
        for text, answer in answers.items():
            cast.label(round, person, text, answer, flagged=True, comment="覚え書き: 花房さんに確認")
        for text in ("もやもや影", "モヤモヤ影", "ごつごつ塊"):
            cast.label(round, person, text, general)
        cast.label(round, person, "ぜいぜい", "R2" if general == "T1" else "R1")
        cast.submit(round, person)
    ruled = cast.mention("ぜいぜい").pk
    make_ruling(
        member=cast.member(cast.judy),
        mention_id=ruled,
        basis=basis_of(ruled, load_evidence(cast.project, [ruled])[ruled]),
        answers=[["R2"]],
        reason="判断の経緯 (Judy)",
    )
    examples = [
        ExampleDraft("ごつごつ塊", "ごつごつ塊を触れる。", ["T2"], ["T1"], cast.mention("ごつごつ塊").pk),
        ExampleDraft("悪寒", QUOTED, ["R2"]),
        ExampleDraft("しこり", "架空のしこりの例。", ["T1"]),
    ]
    body = f"Ask **bob**. 「{QUOTED}」 <script>x</script> ![x](/x.png)"
    draft = RuleDraft("ごつごつ塊 is 肺腫瘍", body, Triggers(words=["ごつごつ塊", "もやもや影"]), examples)
    save_rule(project=cast.project, actor=cast.ada, draft=draft)
    cast.round = round
    return cast
