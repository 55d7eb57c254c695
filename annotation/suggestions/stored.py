"""Suggestions as plain data, and reading those that the worker computed ahead."""

from collections.abc import Collection, Iterable
from typing import Any

from annotation.common.db import batches
from annotation.corpus.models import Project
from annotation.corpus.terms import search_index
from annotation.suggestions.models import Suggestion
from normalizers.linking import Prediction

# One for each of the keys 1 to 9.
CANDIDATES_SHOWN = 9

# As `serializers.SuggestionSerializer` describes it.
Data = dict[str, Any]


def as_data(prediction: Prediction) -> Data:
    candidates = [
        {"code": c.code, "score": round(c.score, 4), "reason": c.reason.value, "support": c.support}
        for c in prediction.candidates
    ]
    nil = None if prediction.nil is None else round(prediction.nil, 4)
    return {"candidates": candidates, "nil": nil, "parts": prediction.parts}


def suggestions_for(project: Project, mention_ids: Iterable[int]) -> dict[int, Data]:
    """By mention id. A mention that no worker has reached yet is absent."""
    stored = Suggestion.objects.filter(edition=project.edition_id).values_list(
        "mention", "candidates", "nil", "parts"
    )
    return {
        mention_id: {"candidates": candidates, "nil": nil, "parts": parts}
        for batch in batches(mention_ids)
        for mention_id, candidates, nil, parts in stored.filter(mention__in=batch)
    }


def search_hits(project: Project, texts: Collection[str]) -> dict[str, Data]:
    """What stands in for suggestions until a worker has run, by mention text."""
    index = search_index(project)
    return {
        text: {
            "candidates": [
                {"code": hit.concept.code, "score": None, "reason": None, "support": ()}
                for hit in index.search(text, CANDIDATES_SHOWN)
            ],
            "nil": None,
            "parts": (),
        }
        for text in texts
    }
