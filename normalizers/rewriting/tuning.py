"""Fine-tuning a sequence-to-sequence model on pairs of source and rewrite."""

import random
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from normalizers.errors import InputError
from normalizers.rewriting.checkpoints import Checkpoint, load

SEED = 0
BATCH_SIZE = 8
# T5's weights are on a larger scale than other families', and take larger steps.
T5_LEARNING_RATE = 3e-4
LEARNING_RATE = 5e-5
IGNORED_LABEL = -100


def fine_tune(
    model: str,
    pairs: Sequence[tuple[str, str]],
    output: Path,
    *,
    epochs: int,
    allow_download: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Save the tuned model in the new folder `output`. `progress` gets the steps done and their number."""
    if not pairs:
        raise InputError("There are no pairs to fine-tune on.")
    if epochs < 1:
        raise InputError("Fine-tuning needs at least one epoch.")
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError("{output} already exists. Name a new folder for the model.", output=str(output))
    checkpoint = load(model, allow_download=allow_download)
    batches = _batches(_lengths(checkpoint, pairs), epochs)
    output.parent.mkdir(parents=True, exist_ok=True)
    # Made first, so that an unwritable place fails before the training. No half-saved model gets the name.
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        _train(checkpoint, [[pairs[index] for index in batch] for batch in batches], progress)
        saved = Path(scratch, "model")
        checkpoint.network.save_pretrained(saved)
        checkpoint.tokenizer.save_pretrained(saved)
        if output.exists():
            output.rmdir()
        saved.rename(output)


def _lengths(checkpoint: Checkpoint, pairs: Sequence[tuple[str, str]]) -> list[int]:
    lengths = []
    for source, rewrite in pairs:
        encoded = checkpoint.tokenizer(source, text_target=rewrite, verbose=False)
        lengths.append(max(len(encoded["input_ids"]), len(encoded["labels"])))
        if lengths[-1] > checkpoint.token_limit:
            raise InputError(
                "The sentence that starts “{start}” is longer than the model's {limit} tokens. Split it.",
                start=source[:20],
                limit=checkpoint.token_limit,
            )
    return lengths


def _batches(lengths: list[int], epochs: int) -> list[list[int]]:
    """Pairs of like length share a batch, so that little time goes on padding."""
    rng = random.Random(SEED)
    batches = []
    for _ in range(epochs):
        order = sorted(range(len(lengths)), key=lambda index: lengths[index] * rng.uniform(0.9, 1.1))
        epoch = [order[start : start + BATCH_SIZE] for start in range(0, len(order), BATCH_SIZE)]
        batches += rng.sample(epoch, len(epoch))
    return batches


def _train(
    checkpoint: Checkpoint,
    batches: list[list[tuple[str, str]]],
    progress: Callable[[int, int], object] | None,
) -> None:
    import torch
    from transformers import get_linear_schedule_with_warmup

    network, tokenizer, _ = checkpoint
    torch.manual_seed(SEED)
    rate = T5_LEARNING_RATE if "t5" in network.config.model_type else LEARNING_RATE
    optimizer = torch.optim.AdamW(network.parameters(), lr=rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 20, len(batches))
    network.train()
    for done, batch in enumerate(batches, 1):
        sources, rewrites = map(list, zip(*batch, strict=True))
        inputs = tokenizer(sources, padding=True, return_token_type_ids=False, return_tensors="pt")
        targets = tokenizer(text_target=rewrites, padding=True, return_tensors="pt")
        labels = targets["input_ids"].masked_fill(targets["attention_mask"] == 0, IGNORED_LABEL)
        network(**inputs, labels=labels, use_cache=False).loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if progress:
            progress(done, len(batches))
