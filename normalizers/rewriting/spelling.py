"""Writing phrases with a Hugging Face tokenizer."""

from typing import Any

from normalizers.rewriting.constraints import appears
from normalizers.rewriting.tracking import Spelling, Tokens

# A phrase is tokenized behind one of these, because SentencePiece puts a space before any text's start.
_ANCHORS = ("1", ")", "。", "a")


class TokenizerSpeller:
    def __init__(self, tokenizer: Any, end: int) -> None:
        self._tokenizer = tokenizer
        self._special = frozenset(tokenizer.all_special_ids)
        self.end = end

    def encode(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def decode(self, tokens: Tokens) -> str:
        return self._tokenizer.decode(
            list(tokens), skip_special_tokens=True, clean_up_tokenization_spaces=False
        )

    def spell(self, phrase: str) -> list[Spelling]:
        """After a space and without one, as given and with a capital to open a sentence."""
        phrase = phrase.strip()
        spellings: dict[Tokens, Spelling] = {}
        for form in dict.fromkeys((phrase, phrase[:1].upper() + phrase[1:])):
            for surface in (f" {form}", form):
                if tokens := self._continuation(surface):
                    spellings.setdefault(tokens, Spelling(tokens, surface))
        return list(spellings.values())

    def _continuation(self, surface: str) -> Tokens:
        for anchor in _ANCHORS:
            before, whole = self.encode(anchor), self.encode(anchor + surface)
            tokens = whole[len(before) :]
            is_clean = whole[: len(before)] == before and self._special.isdisjoint(tokens)
            if is_clean and appears(surface.strip(), self.decode(tokens)):
                return tokens
        return ()
