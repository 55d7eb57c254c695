"""Rewriting a sentence with a Hugging Face model, under constraints. Torch is imported on first use."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from normalizers.errors import InputError
from normalizers.rewriting.checkpoints import Checkpoint, is_available, load
from normalizers.rewriting.constraints import Constraint, appears, is_met
from normalizers.rewriting.search import search
from normalizers.rewriting.spelling import TokenizerSpeller
from normalizers.rewriting.tracking import Tokens

__all__ = ["Rewrite", "Rewriter", "is_available"]

BEAMS = 4
MAX_BEAMS = 64
MAX_CHARACTERS = 10_000
# Where to cut an input that is too long, best first.
_BREAKS = (r"[。！？]|[.!?]\s", r"[、，]|[,;:]\s", r"\s", r"(?s).")


class Rewrite(NamedTuple):
    text: str
    unmet: list[Constraint]


class _CachedDecoder:
    """All beams in one batch. The source is encoded once, and each step feeds only the newest tokens."""

    def __init__(self, checkpoint: Checkpoint, source: str, end: int) -> None:
        self._network, tokenizer, _ = checkpoint
        inputs = tokenizer(source, return_tensors="pt")["input_ids"]
        self._encoded = self._network.get_encoder()(input_ids=inputs).last_hidden_state
        settings = self._network.generation_config
        start = settings.decoder_start_token_id
        opening = (settings.bos_token_id if start is None else start, settings.forced_bos_token_id)
        self._opening = [token for token in opening if token is not None]
        self._silent = [token for token in tokenizer.all_special_ids if token != end]
        self._known = len(tokenizer)
        self._cache: Any = None

    def step(self, prefixes: Sequence[Tokens]) -> np.ndarray:
        import torch

        output = self._network(
            encoder_outputs=(self._encoded.expand(len(prefixes), -1, -1),),
            decoder_input_ids=torch.tensor([prefix[-1:] or self._opening for prefix in prefixes]),
            cache=self._cache,
            use_cache=True,
        )
        self._cache = output.cache
        rows = output.logits[:, -1].log_softmax(-1).numpy()[:, : self._known]
        rows[:, self._silent] = -np.inf
        return rows

    def reorder(self, parents: Sequence[int]) -> None:
        import torch

        self._cache.reorder_cache(torch.tensor(parents))


class Rewriter:
    """`model` is a folder, or a name on the hub that is fetched only with `allow_download`."""

    def __init__(self, model: str, *, beams: int = BEAMS, allow_download: bool = False) -> None:
        if not 1 <= beams <= MAX_BEAMS:
            raise InputError("The number of beams must be from 1 to {limit}.", limit=MAX_BEAMS)
        self.beams = beams
        self.checkpoint = load(model, allow_download=allow_download)
        self._speller = TokenizerSpeller(self.checkpoint.tokenizer, self.checkpoint.tokenizer.eos_token_id)

    def rewrite(self, sentence: str, constraints: Sequence[Constraint]) -> Rewrite:
        """Never empty: what the model cannot rewrite comes back as it was, with its constraints unmet."""
        if not sentence.strip():
            raise InputError("There is no sentence to rewrite.")
        if len(sentence) > MAX_CHARACTERS:
            raise InputError(
                "The sentence is longer than {limit} characters. Split it.", limit=MAX_CHARACTERS
            )
        pieces = self._pieces(sentence.strip())
        text = "".join(
            self._generate(piece.strip(), own) + piece[len(piece.rstrip()) :]
            for piece, own in zip(pieces, _share(constraints, pieces), strict=True)
        )
        return Rewrite(text, [constraint for constraint in constraints if not is_met(constraint, text)])

    def _pieces(self, text: str) -> list[str]:
        """Halved until each piece takes half the model's limit at most, which leaves its rewrite room."""
        if len(text) < 4 or len(self._speller.encode(text)) <= self.checkpoint.token_limit // 2:
            return [text]
        middle = len(text) // 2
        cuts = (
            (rank, abs(match.end() - middle), match.end())
            for rank, pattern in enumerate(_BREAKS)
            for match in re.finditer(pattern, text)
        )
        *_, cut = min(cut for cut in cuts if cut[1] <= middle // 2)
        return self._pieces(text[:cut]) + self._pieces(text[cut:])

    def _generate(self, source: str, constraints: list[Constraint]) -> str:
        import torch

        tokens = self._speller.encode(source)
        # A model that cannot read the text, such as an English one given Japanese, would invent one.
        if 2 * _letters(self._speller.decode(tokens)) <= _letters(source):
            return source
        terms = " ".join(max(c.phrases, key=len, default="") for c in constraints if c.positive)
        room = 2 * (len(tokens) + len(self._speller.encode(terms))) + 8
        with torch.inference_mode():
            return search(
                _CachedDecoder(self.checkpoint, source, self._speller.end),
                self._speller,
                source,
                constraints,
                beams=self.beams,
                max_tokens=min(room, self.checkpoint.token_limit - 2),
            )


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _share(constraints: Sequence[Constraint], pieces: list[str]) -> list[list[Constraint]]:
    """Bans hold in every piece. A term goes to the piece that has it, or else has its lay phrase.

    That phrase is the next ban, in the order that `constraints_of` gives.
    """
    shares = [[constraint for constraint in constraints if not constraint.positive] for _ in pieces]
    for position, constraint in enumerate(constraints):
        if constraint.positive:
            lay = next((later.phrases for later in constraints[position:] if not later.positive), ())
            homes = (
                index
                for phrase in (*constraint.phrases, *lay)
                for index, piece in enumerate(pieces)
                if appears(phrase, piece)
            )
            shares[next(homes, -1)].append(constraint)
    return shares
