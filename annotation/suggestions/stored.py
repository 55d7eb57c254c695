"""Reading the candidates that the worker computed ahead."""

from collections.abc import Iterable
from typing import Any

from annotation.common.db import batches
from annotation.corpus.models import Project
from annotation.suggestions.models import Suggestion

# One for each of the keys 1 to 9.
CANDIDATES_SHOWN = 9


def candidates_for(project: Project, mention_ids: Iterable[int]) -> dict[int, list[dict[str, Any]]]:
    """Each mention's candidates, best first. A mention that no worker has reached yet is absent."""
    stored = Suggestion.objects.filter(edition=project.edition_id)
    return {
        mention_id: candidates
        for batch in batches(mention_ids)
        for mention_id, candidates in stored.filter(mention__in=batch).values_list("mention", "candidates")
    }
