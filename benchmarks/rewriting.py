"""Constrained against plain beam search on ASSET: `python -m benchmarks.rewriting DATA MODEL_FOLDER`.

The model is fine-tuned into MODEL_FOLDER unless that exists. Needs the `rewrite` extra.
"""

import argparse
import json
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch

from normalizers.rewriting.constraints import Constraint, is_met
from normalizers.rewriting.generation import BEAMS, Rewriter
from normalizers.rewriting.sari import corpus_sari
from normalizers.rewriting.tuning import fine_tune

BASE_MODEL = "google/flan-t5-small"
PER_KIND = 2
ORACLE_VOTES = 3


class Case(NamedTuple):
    source: str
    references: list[str]


class Output(NamedTuple):
    text: str
    seconds: float
    cpu_seconds: float


def read(path: Path) -> list[Case]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [Case(row["source"], row["references"]) for row in rows]


def words(text: str) -> list[str]:
    """Distinct words of four letters or more, which leaves out most function words."""
    return list(dict.fromkeys(re.findall(r"\b[a-z]{4,}\b", text.lower())))


def edits(source: str, reference: str) -> tuple[list[str], list[str]]:
    """The words added and the words dropped."""
    before, after = words(source), words(reference)
    return [word for word in after if word not in before], [word for word in before if word not in after]


def oracle(case: Case) -> list[Constraint]:
    """The words that the sentence's own references most often add and drop."""
    constraints = []
    by_kind = zip(*(edits(case.source, reference) for reference in case.references), strict=True)
    for positive, changes in zip((True, False), by_kind, strict=True):
        votes = Counter(word for change in changes for word in change).most_common(PER_KIND)
        constraints += [Constraint((word,), positive) for word, count in votes if count >= ORACLE_VOTES]
    return constraints


def learn_lexicon(cases: list[Case]) -> dict[str, str]:
    """Words that most references drop, each with the word that a quarter or more of them add instead."""
    seen: Counter[str] = Counter()
    dropped: Counter[str] = Counter()
    replacements: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for source, references in cases:
        for reference in references:
            added, gone = edits(source, reference)
            seen.update(words(source))
            dropped.update(gone)
            for word in gone:
                replacements[word].update(added)
    return {
        word: replacement
        for word, counts in replacements.items()
        for replacement, count in counts.most_common(1)
        # More than one sentence's references must have shown the word.
        if seen[word] > len(cases[0].references)
        and 2 * dropped[word] > seen[word]
        and 4 * count >= seen[word]
    }


def from_lexicon(source: str, lexicon: dict[str, str]) -> list[Constraint]:
    hard = [word for word in words(source) if word in lexicon][:PER_KIND]
    pairs = [(Constraint((lexicon[word],), True), Constraint((word,), False)) for word in hard]
    return list(dict.fromkeys(constraint for pair in pairs for constraint in pair))


def plain(rewriter: Rewriter, source: str) -> str:
    network, tokenizer, _ = rewriter.checkpoint
    inputs = tokenizer(source, return_tensors="pt")
    room = 2 * inputs["input_ids"].shape[1] + 8
    tokens = network.generate(**inputs, num_beams=rewriter.beams, max_new_tokens=room)[0]
    return tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)


def timed(generate: Callable[..., str], *arguments: object) -> Output:
    start, cpu_start = time.perf_counter(), time.process_time()
    return Output(generate(*arguments), time.perf_counter() - start, time.process_time() - cpu_start)


def report(name: str, cases: list[Case], outputs: list[Output], constraints: list[list[Constraint]]) -> None:
    texts, seconds, cpu_seconds = zip(*outputs, strict=True)
    sari = corpus_sari([case.source for case in cases], texts, [case.references for case in cases])
    cells = [name, *(f"{value:.1f}" for value in sari)]
    for positive in (True, False):
        met = [
            is_met(constraint, text)
            for text, own in zip(texts, constraints, strict=True)
            for constraint in own
            if constraint.positive == positive
        ]
        cells.append(f"{sum(met)}/{len(met)}")
    cells += [f"{sum(times) / len(cases):.2f}" for times in (seconds, cpu_seconds)]
    print("|", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--pairs", type=int, default=400, help="validation sentences to fine-tune on")
    parser.add_argument("--sample", type=int, help="a seeded sample of the test set, instead of all of it")
    parser.add_argument("--beams", type=int, default=BEAMS)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    validation, cases = (read(arguments.data / f"en/asset.{part}.jsonl") for part in ("valid", "test"))
    if not arguments.model.exists():
        rng = random.Random(0)
        pairs = [(c.source, rng.choice(c.references)) for c in rng.sample(validation, arguments.pairs)]
        fine_tune(BASE_MODEL, pairs, arguments.model, epochs=1, allow_download=True)
    if arguments.sample:
        cases = random.Random(0).sample(cases, arguments.sample)
    rewriter = Rewriter(str(arguments.model), beams=arguments.beams)
    lexicon = learn_lexicon(validation)
    sets = {
        "oracle": [oracle(case) for case in cases],
        "lexicon": [from_lexicon(case.source, lexicon) for case in cases],
    }
    outputs = defaultdict(list)
    # The systems take turns, so that a change in the machine's load falls on all of them.
    for index, case in enumerate(cases):
        outputs["plain"].append(timed(plain, rewriter, case.source))
        for name, constraints in sets.items():
            outputs[name].append(timed(lambda *a: rewriter.rewrite(*a).text, case.source, constraints[index]))
    print(f"{len(cases)} sentences, {arguments.beams} beams, {len(lexicon)} words in the lexicon")
    print(
        "| Constraints, search | SARI | Add | Keep | Delete | Positive | Negative | Seconds | CPU seconds |"
    )
    for name, constraints in sets.items():
        report(f"{name}, plain", cases, outputs["plain"], constraints)
        report(f"{name}, constrained", cases, outputs[name], constraints)


if __name__ == "__main__":
    main()
