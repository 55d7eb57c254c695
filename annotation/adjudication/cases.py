"""A mention as an adjudicator sees it: every locked answer, and nothing of who gave which."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from django.db.models import Q
from django.utils.crypto import salted_hmac

from annotation.adjudication.evidence import load_evidence
from annotation.adjudication.models import QUEUE_OF, Ruling
from annotation.adjudication.rulings import NIL_KEY, basis_of
from annotation.adjudication.standing import Evidence, Gold, Vote, shared_nil_reason, standing_of
from annotation.corpus.models import Document, Mention
from annotation.guidelines.reading import guideline_for
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment, State
from annotation.vocabularies.catalogue import Catalogue
from normalizers.documents import answer_from_key

Case = dict[str, Any]


def cases_of(sight: Sight, mention_ids: Sequence[int]) -> list[Case]:
    """In the order given. The caller has made sure that none of the mentions is hidden."""
    project = sight.project
    sight.record_seen(mention_ids)
    mentions = Mention.objects.in_bulk(mention_ids)
    evidence = load_evidence(project, mention_ids)
    in_force = [
        ruling.ruling_id for found in evidence.values() if (ruling := found.ruling) and ruling.ruling_id
    ]
    rulings = {r.mention_id: r for r in Ruling.objects.filter(pk__in=in_force).select_related("rule")}
    remarks = defaultdict(list)
    for assignment in (
        Assignment.objects.locked()
        .filter(mention__in=mention_ids)
        .exclude(Q(state=State.ANSWERED, flagged=False, comment=""))
    ):
        remarks[assignment.mention_id].append(assignment)
    cases = [
        _case(project.catalogue, mentions[pk], evidence[pk], rulings.get(pk), remarks[pk])
        for pk in mention_ids
    ]
    _add_triggered_rules(sight, cases)
    return cases


def _shuffled(mention_id: int, values: Sequence[str]) -> list[str]:
    """The order follows from the values and the secret key alone, so it is stable and tells nothing."""
    return sorted(
        values,
        key=lambda value: salted_hmac(
            "adjudication.order", f"{mention_id}:{value}", algorithm="sha256"
        ).digest(),
    )


def _case(
    catalogue: Catalogue,
    mention: Mention,
    evidence: Evidence,
    ruling: Ruling | None,
    remarks: list[Assignment],
) -> Case:
    status, gold, reopened = standing_of(evidence)
    sides = _sides(catalogue, mention.pk, evidence, gold or reopened)
    return {
        "mention": mention.pk,
        "document": mention.document_id,
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "certainty": mention.certainty,
        "status": status.value,
        "queue": QUEUE_OF[status].value if gold or evidence.decidable_rounds else None,
        "reopened": reopened is not None,
        "basis": basis_of(mention.pk, evidence),
        "sides": sides,
        "relations": _relations(catalogue, sides),
        "unanswered": sum(remark.state != State.ANSWERED for remark in remarks),
        "flags": sum(remark.flagged for remark in remarks),
        # Kept apart from the sides, because a way of writing can give its author away.
        "comments": _shuffled(mention.pk, [remark.comment for remark in remarks if remark.comment]),
        "ruling": ruling
        and {
            "rule": ruling.rule.number if ruling.rule else None,
            "reason": ruling.reason,
            "imported": bool(ruling.imported_as),
            "created_at": ruling.created_at,
        },
    }


def _sides(catalogue: Catalogue, mention_id: int, evidence: Evidence, gold: Gold | None) -> list[Case]:
    """Rounds are pooled: which round an answer came from could tell whose it is."""
    votes: dict[str, list[Vote]] = defaultdict(list)
    for round in evidence.rounds:
        for vote in round.votes:
            votes[vote.answer].append(vote)
    accepted = gold.answers if gold else ()
    nil_reason = (
        gold.nil_reason if gold and NIL_KEY in accepted else shared_nil_reason(votes.get(NIL_KEY, []))
    )
    # An answer that only a ruling gave comes last, so that ruling does not renumber the others.
    keys = [*_shuffled(mention_id, list(votes)), *(key for key in accepted if key not in votes)]
    return [
        {
            "concepts": [catalogue.card(code) for code in answer_from_key(key)],
            "nil_reason": nil_reason if key == NIL_KEY else "",
            "votes": len(votes[key]),
            "gold_rank": accepted.index(key) + 1 if key in accepted else None,
        }
        for key in keys
    ]


def _relations(catalogue: Catalogue, sides: list[Case]) -> list[dict[str, str]]:
    """For each two sides that differ in one concept apiece, what the first of those is to the second."""
    answers = [{card["code"] for card in side["concepts"]} for side in sides]
    pairs = dict.fromkeys(
        (*(a - b), *(b - a)) for a, b in combinations(answers, 2) if len(a - b) == len(b - a) == 1
    )
    return [{"first": a, "second": b, "relation": catalogue.hierarchy.relation(a, b).value} for a, b in pairs]


def _add_triggered_rules(sight: Sight, cases: list[Case]) -> None:
    guideline = guideline_for(sight)
    by_document = defaultdict(list)
    for case in cases:
        by_document[case["document"]].append(case)
    for pk, text, source in Document.objects.filter(pk__in=by_document).values_list("id", "text", "source"):
        own = by_document[pk]
        spans = [(case["start"], case["end"]) for case in own]
        codes = [[card["code"] for side in case["sides"] for card in side["concepts"]] for case in own]
        for case, numbers in zip(own, guideline.triggered(text, source, spans, codes), strict=True):
            case["rules"] = numbers
