"""Answers and contexts as the pages show them."""

from typing import Any

from annotation.corpus.models import Mention
from annotation.vocabularies.catalogue import Catalogue
from normalizers.documents import answer_from_key


def describe(catalogue: Catalogue, key: str, given_in: int | None = None) -> dict[str, Any]:
    return {
        "key": key,
        "concepts": [catalogue.card(code, given_in) for code in answer_from_key(key)],
        "retired": catalogue.retired_in(key),
    }


def context_of(mention: Mention, text: str, reach: int) -> dict[str, str]:
    """Up to `reach` characters of the document on either side."""
    start, end = max(0, mention.start - reach), mention.end + reach
    return {
        "before": ("…" if start else "") + text[start : mention.start],
        "after": text[mention.end : end] + ("…" if end < len(text) else ""),
    }
