"""Answers and contexts as the pages show them."""

from typing import Any

from annotation.corpus.models import Mention
from annotation.vocabularies.catalogue import Catalogue
from normalizers.documents import answer_from_key


def describe(catalogue: Catalogue, key: str) -> dict[str, Any]:
    codes = answer_from_key(key)
    return {
        "key": key,
        "concepts": [catalogue.card(code) for code in codes],
        "retired": [code for code in codes if catalogue.vocabulary.get(code) is None],
    }


def context_of(mention: Mention, text: str, reach: int) -> dict[str, str]:
    """Up to `reach` characters of the document on either side."""
    start, end = max(0, mention.start - reach), mention.end + reach
    return {
        "before": ("…" if start else "") + text[start : mention.start],
        "after": text[mention.end : end] + ("…" if end < len(text) else ""),
    }
