"""Run by `make test-rewrite`, which sets GOI_TEST_REWRITE so that a missing extra fails."""

import os

import pytest

from normalizers.errors import InputError
from normalizers.rewriting.constraints import is_met
from normalizers.rewriting.generation import Rewriter, is_available
from normalizers.rewriting.spelling import TokenizerSpeller
from normalizers.rewriting.tuning import fine_tune
from tests.rewriting_model.test_search import ban, must

pytestmark = pytest.mark.skipif(
    not (is_available() or os.environ.get("GOI_TEST_REWRITE")),
    reason="needs the rewrite extra: run make test-rewrite",
)
PAIR = ("体がぽっぽと熱いです。", "ほてりがある。")


@pytest.fixture(scope="module")
def tokenizer():
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained("FacebookAI/xlm-roberta-base")


@pytest.fixture(scope="module")
def tiny_bart(tokenizer, tmp_path_factory):
    """Random weights under a real multilingual tokenizer: it shows matching, not quality."""
    import torch
    from transformers import BartConfig, BartForConditionalGeneration

    torch.manual_seed(0)
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    config = BartConfig(
        vocab_size=len(tokenizer),
        d_model=8,
        max_position_embeddings=48,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    folder = tmp_path_factory.mktemp("bart")
    BartForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def test_flan_t5_rewrites_under_constraints_and_names_what_it_cannot_meet():
    rewriter = Rewriter("google/flan-t5-small", allow_download=True)
    source = "Repeat this sentence: I have a tummy ache today."
    assert "tummy" in rewriter.rewrite(source, []).text
    constraints = [must("abdominal pain", "gastralgia"), ban("tummy"), must("腹痛")]
    text, unmet = rewriter.rewrite(source, constraints)
    assert [is_met(constraint, text) for constraint in constraints] == [True, True, False]
    assert unmet == [must("腹痛")]
    assert rewriter.rewrite(PAIR[0], [must("ほてり")]) == (PAIR[0], [must("ほてり")])


@pytest.mark.parametrize("phrase", ["ほてり", "頭痛", "末梢性ニューロパチー", "2型糖尿病", "COVID-19"])
def test_a_term_can_be_written_inside_japanese_without_a_space(tokenizer, phrase):
    speller = TokenizerSpeller(tokenizer, tokenizer.eos_token_id)
    written = {speller.decode(speller.encode("昨日は") + way.tokens) for way in speller.spell(phrase)}
    assert written == {f"昨日は{phrase}", f"昨日は {phrase}"}


def test_japanese_constraints_hold_with_a_multilingual_tokenizer(tiny_bart):
    rewriter = Rewriter(tiny_bart)
    constraints = [must("ほてり"), must("末梢性ニューロパチー"), must("頭痛", "頭重感"), ban("頭痛")]
    text, unmet = rewriter.rewrite(PAIR[0], constraints)
    assert unmet == []
    assert all(term in text for term in ("ほてり", "末梢性ニューロパチー", "頭重感"))


def test_the_end_of_an_input_past_the_models_limit_is_rewritten_too(tiny_bart):
    rewriter = Rewriter(tiny_bart, beams=1)
    read = []
    rewriter.checkpoint.network.get_encoder().register_forward_pre_hook(
        lambda _, __, inputs: read.extend(inputs["input_ids"].tolist()), with_kwargs=True
    )
    source = PAIR[0] + "今日は朝から雨が降っていて、" * 6 + "頭がずきずきする。"
    text, unmet = rewriter.rewrite(source, [must("頭痛"), ban("ずきずき"), must("ほてり"), ban("ぽっぽ")])
    assert "".join(rewriter.checkpoint.tokenizer.batch_decode(read, skip_special_tokens=True)) == source
    assert unmet == []
    assert text.index("ほてり") < text.index("頭痛")


def test_fine_tuning_lowers_the_loss_and_repeats_exactly(tiny_bart, tokenizer, tmp_path):
    steps = []
    for name in ("one", "two"):
        fine_tune(tiny_bart, [PAIR], tmp_path / name, epochs=3, progress=lambda *step: steps.append(step))
    assert steps == [(1, 3), (2, 3), (3, 3)] * 2
    assert (tmp_path / "one/model.safetensors").read_bytes() == (
        tmp_path / "two/model.safetensors"
    ).read_bytes()
    batch = tokenizer(PAIR[0], text_target=PAIR[1], return_tensors="pt")
    before, after = (Rewriter(m).checkpoint.network(**batch).loss for m in (tiny_bart, str(tmp_path / "one")))
    assert after < before
    with pytest.raises(InputError, match="already exists"):
        fine_tune(tiny_bart, [PAIR], tmp_path / "one", epochs=1)
    with pytest.raises(InputError, match="longer than the model's 48 tokens"):
        fine_tune(tiny_bart, [(PAIR[0] * 20, PAIR[1])], tmp_path / "long", epochs=1)


def test_an_unusable_model_is_refused_with_the_cause(tmp_path):
    with pytest.raises(InputError, match="not on this machine"):
        Rewriter("fictional/never-downloaded")
    with pytest.raises(InputError, match="cannot be loaded"):
        Rewriter(str(tmp_path))
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(InputError, match="not a sequence-to-sequence model"):
        Rewriter(str(tmp_path))
