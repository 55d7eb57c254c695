"""The reranker: one hidden layer, and a softmax over a query's candidates and "none of these"."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

Weights = dict[str, np.ndarray]

QUERIES_PER_STEP = 48
DROPOUT = 0.15


@dataclass(frozen=True)
class Lists:
    """Candidate lists end to end: `starts` has each list's first row, `right` marks the acceptable rows."""

    features: np.ndarray
    starts: np.ndarray
    right: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["Lists"]) -> "Lists":
        offsets = np.cumsum([0, *(len(part.right) for part in parts)])
        return cls(
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.starts + offset for part, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.right for part in parts]),
        )

    def take(self, lists: np.ndarray) -> "Lists":
        sizes = np.diff(self.starts, append=len(self.right))[lists]
        starts = np.cumsum(sizes) - sizes
        rows = np.repeat(self.starts[lists] - starts, sizes) + np.arange(sizes.sum())
        return Lists(self.features[rows], starts, self.right[rows])


def fresh_weights(features: np.ndarray, hidden: int, seed: int = 0) -> Weights:
    random, width = np.random.default_rng(seed), features.shape[1]
    weights = {
        "mean": features.mean(axis=0, dtype=float),
        # The floor keeps a feature that is nearly always 0 from being blown up.
        "scale": 1 / np.maximum(features[::7].std(axis=0, dtype=float), 0.1),
        "hidden": random.normal(0, width**-0.5, (width, hidden)),
        "bias": np.zeros(hidden),
        "output": random.normal(0, 0.05, hidden),
        "direct": np.zeros(width),
        "offset": np.zeros(1),
    }
    return {name: values.astype(np.float32) for name, values in weights.items()}


def _layers(weights: Weights, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    inputs = (features.astype(np.float32, copy=False) - weights["mean"]) * weights["scale"]
    return inputs, np.maximum(inputs @ weights["hidden"] + weights["bias"], 0)


def _softmax(
    weights: Weights,
    inputs: np.ndarray,
    hidden: np.ndarray,
    starts: np.ndarray,
    bonus: np.ndarray | float = 0,
) -> np.ndarray:
    scores = hidden @ weights["output"] + inputs @ weights["direct"] + weights["offset"] + bonus
    sizes = np.diff(starts, append=len(scores))
    # "None of these" scores 0.
    peak = np.maximum(np.maximum.reduceat(scores, starts), 0)
    odds = np.exp(np.maximum(scores - np.repeat(peak, sizes), -60))
    return odds / np.repeat(np.add.reduceat(odds, starts) + np.exp(-peak), sizes)


def chances(
    weights: Weights, features: np.ndarray, starts: np.ndarray, bonus: np.ndarray | float = 0
) -> np.ndarray:
    return _softmax(weights, *_layers(weights, features), starts, bonus)


def _gradients(weights: Weights, lists: Lists, random: np.random.Generator) -> Weights:
    inputs, hidden = _layers(weights, lists.features)
    # One mask for the whole step, so that the candidates of a list are still compared by one network.
    mask = np.where(random.random(hidden.shape[1]) > DROPOUT, 1 / (1 - DROPOUT), 0).astype(np.float32)
    hidden *= mask
    chance = _softmax(weights, inputs, hidden, lists.starts)
    right = chance * lists.right
    sizes = np.diff(lists.starts, append=len(chance))
    error = (chance - right / np.repeat(np.add.reduceat(right, lists.starts) + 1e-30, sizes)) / len(sizes)
    back = (hidden > 0) * (weights["output"] * mask) * error[:, None]
    return {
        "hidden": inputs.T @ back,
        "bias": back.sum(axis=0),
        "output": error @ hidden,
        "direct": error @ inputs,
        "offset": error.sum(keepdims=True),
    }


def train(
    start: Weights, lists: Lists, *, emphasis: np.ndarray, steps: int, rate: float, pull: float
) -> Weights:
    """Adam, with `pull` drawing the weights back toward `start`. A list is drawn by its `emphasis`."""
    random = np.random.default_rng(0)
    weights = {name: values.copy() for name, values in start.items()}
    momentum = {name: np.zeros_like(values) for name, values in start.items()}
    energy = {name: np.zeros_like(values) for name, values in start.items()}
    draws = random.choice(len(emphasis), (steps, QUERIES_PER_STEP), p=emphasis / emphasis.sum())
    for step, drawn in enumerate(draws, 1):
        pace = rate * min(step / 20, 1 - (step - 1) / steps)
        for name, gradient in _gradients(weights, lists.take(drawn), random).items():
            gradient = gradient + pull * (weights[name] - start[name])
            momentum[name] += 0.1 * (gradient - momentum[name])
            energy[name] += max(0.01, 1 / step) * (gradient**2 - energy[name])
            weights[name] -= pace * momentum[name] / (np.sqrt(energy[name]) + 1e-6)
    return weights
