"""Reading mentions' locked answers and rulings into plain data."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from django.db.models import Case, When

from annotation.adjudication.models import Review, Ruling, Status
from annotation.adjudication.standing import Evidence, Gold, RoundEvidence, Vote
from annotation.corpus.models import Project
from annotation.labelling.models import Assignment
from normalizers.documents import answer_from_key, answer_key
from normalizers.vocabulary import Vocabulary


def current_key(vocabulary: Vocabulary, key: str) -> str:
    """A code that this edition lacks stands for itself."""
    return answer_key(c.code if (c := vocabulary.get(code)) else code for code in answer_from_key(key))


def distinct_keys(answers: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(answer_key, answers)))


def load_evidence(project: Project, mention_ids: Sequence[int]) -> dict[int, Evidence]:
    """For one batch of the project's mentions. A mention with nothing on it reads as empty evidence."""
    vocabulary = project.catalogue.vocabulary
    current = cache(lambda key: current_key(vocabulary, key))
    evidence: dict[int, Evidence] = defaultdict(Evidence)

    # An answer is None until it is locked, and empty if it was locked as skipped or untouched.
    answers: dict[int, dict[int, list[tuple[str | None, str]]]] = defaultdict(lambda: defaultdict(list))
    for mention_id, round_id, answer, nil_reason, flagged in Assignment.objects.filter(
        mention__in=mention_ids
    ).values_list(
        "mention", "round", Case(When(locked_at__isnull=False, then="answer")), "nil_reason", "flagged"
    ):
        answers[round_id][mention_id].append((answer, nil_reason))
        if flagged and answer is not None:
            evidence[mention_id].calls += 1
    for round_id, closed_at in project.rounds.values_list("id", "closed_at"):
        for mention_id, rows in answers[round_id].items():
            if locked := sum(answer is not None for answer, _ in rows):
                votes = [Vote(current(answer), nil_reason) for answer, nil_reason in rows if answer]
                finished = closed_at is not None or locked == len(rows)
                evidence[mention_id].rounds.append(RoundEvidence(round_id, len(rows), votes, finished))

    rulings = Ruling.objects.filter(mention__in=mention_ids).order_by("id")
    for mention_id, ruling_id, keys, nil_reason, rounds, imported_as in rulings.values_list(
        "mention", "id", "answers", "nil_reason", "rounds", "imported_as"
    ):
        status = Status.AGREED if imported_as == Status.AGREED else Status.RULED
        accepted = tuple(dict.fromkeys(map(current, keys)))
        gold = Gold(status, accepted, nil_reason, ruling_id, frozenset(rounds))
        evidence[mention_id].rulings.append(gold if accepted else None)
    for mention_id in Review.objects.filter(mention__in=mention_ids).values_list("mention", flat=True):
        evidence[mention_id].calls += 1
    return evidence
