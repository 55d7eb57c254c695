"""Gold on a code that the project's edition lacks goes back to the adjudicators."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import islice, product

from annotation.adjudication.reviews import request_review
from annotation.corpus.models import Project
from annotation.vocabularies.catalogue import Catalogue
from normalizers.documents import Answer, answer_from_key
from normalizers.errors import Note

MAX_PROPOSALS = 5


def retired_gold(project: Project) -> dict[int, str]:
    """The status of each gold mention that accepts an answer with a retired code, by id."""
    retired_in = cache(project.catalogue.retired_in)
    rows = project.standings.gold().values_list("mention", "status", "answers")
    return {pk: status for pk, status, answers in rows if retired_in(answers)}


def review_retired_gold(project: Project, gold: Mapping[int, str]) -> None:
    """`gold` is `Standing.answers` by mention id. Mentions that wait already are not asked for again."""
    catalogue = project.catalogue
    by_answers = defaultdict(list)
    for mention_id, answers in gold.items():
        by_answers[answers].append(mention_id)
    for answers, mention_ids in by_answers.items():
        if retired := catalogue.retired_in(answers):
            concepts = ", ".join(f"{catalogue.name(code)} ({code})" for code in retired)
            request_review(
                project=project,
                mention_ids=mention_ids,
                reason=Note("The vocabulary has retired {concepts}.", {"concepts": concepts}),
                actor=None,
                proposals=dict.fromkeys(mention_ids, _proposals(catalogue, answers)),
            )


def _proposals(catalogue: Catalogue, answers: str) -> list[Answer]:
    """The accepted answers, with each retired code exchanged for its likely successors."""
    proposals: list[Answer] = []
    for key in answers.split("\n"):
        if retired := catalogue.retired_in(key):
            choices = [catalogue.successors(c) if c in retired else [c] for c in answer_from_key(key)]
            proposals += islice(product(*choices), MAX_PROPOSALS)
    return proposals[:MAX_PROPOSALS]
