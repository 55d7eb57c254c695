"""A mention as an adjudicator sees it: every locked answer, and nothing of who gave which."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from django.db.models import Q
from django.utils.crypto import salted_hmac

from annotation.adjudication.answers import describe
from annotation.adjudication.evidence import current_key, load_evidence
from annotation.adjudication.gold import form_of, lot_of
from annotation.adjudication.models import (
    AUDIT_LOTS,
    QUEUE_OF,
    Comment,
    OpenFlag,
    Queue,
    Review,
    Ruling,
    Status,
)
from annotation.adjudication.patterns import pattern_counts
from annotation.adjudication.rulings import NIL_KEY, basis_of
from annotation.adjudication.standing import (
    Evidence,
    Gold,
    Vote,
    shared_nil_reason,
    sides_at_odds,
    standing_of,
)
from annotation.adjudication.surfaces import at_odds, gold_by_form
from annotation.corpus.models import Document, Mention
from annotation.guidelines.reading import guideline_for
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment, State
from annotation.vocabularies.catalogue import Catalogue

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
    reviews = defaultdict(list)
    for review in Review.objects.pending().filter(mention__in=mention_ids).order_by("id"):
        reviews[review.mention_id].append(review)
    cases = [
        _case(project.catalogue, mentions[pk], evidence[pk], rulings.get(pk), remarks[pk], reviews[pk])
        for pk in mention_ids
    ]
    _add_triggered_rules(sight, cases)
    _add_discussion(cases)
    _add_precedents(sight, cases)
    _add_patterns(sight, cases, evidence)
    flagged = set(OpenFlag.objects.filter(mention__in=mention_ids).values_list("mention", flat=True))
    for case in cases:
        pk = case["mention"]
        belongs = {
            Queue.SENT_BACK: bool(reviews[pk]),
            Queue.FLAGGED: pk in flagged,
            Queue.AUDIT: case["status"] == Status.AGREED and lot_of(project, pk) < AUDIT_LOTS,
        }
        case["queues"] += [queue.value for queue, holds in belongs.items() if holds]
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
    reviews: list[Review],
) -> Case:
    status, gold, reopened = standing_of(evidence)
    proposals = [key for review in reviews for key in review.proposals]
    sides = _sides(catalogue, mention.pk, evidence, gold or reopened, proposals)
    return {
        "mention": mention.pk,
        "document": mention.document_id,
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "certainty": mention.certainty_label,
        "status": status.value,
        "form": f"{form_of(mention.text):x}",
        "queues": [QUEUE_OF[status].value] if gold or evidence.decidable_rounds else [],
        "reviews": list(dict.fromkeys(review.explanation for review in reviews)),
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


def _sides(
    catalogue: Catalogue, mention_id: int, evidence: Evidence, gold: Gold | None, proposals: list[str]
) -> list[Case]:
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
    proposed = [current_key(catalogue.vocabulary, key) for key in proposals]
    keys = dict.fromkeys([*_shuffled(mention_id, list(votes)), *proposed, *accepted])
    return [
        {
            **describe(catalogue, key),
            "proposed": key in proposed,
            "nil_reason": nil_reason if key == NIL_KEY else "",
            "votes": len(votes[key]),
            "gold_rank": accepted.index(key) + 1 if key in accepted else None,
        }
        for key in keys
    ]


def _relations(catalogue: Catalogue, sides: list[Case]) -> list[dict[str, str]]:
    """For each two sides that differ in one concept apiece, what the first of those is to the second."""
    answers = [{card["code"] for card in side["concepts"]} for side in sides if not side["retired"]]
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


def _add_discussion(cases: list[Case]) -> None:
    found: dict[int, list[Case]] = {case["mention"]: case.setdefault("discussion", []) for case in cases}
    for comment in Comment.objects.filter(mention__in=found).select_related("author").order_by("id"):
        found[comment.mention_id].append(
            {"by": str(comment.author), "at": comment.created_at, "text": comment.text}
        )


def _add_precedents(sight: Sight, cases: list[Case]) -> None:
    """The gold of the other mentions of each case's surface form, the most often ruled first."""
    catalogue = sight.project.catalogue
    tallies = gold_by_form(sight, (form_of(case["text"]) for case in cases))
    for case in cases:
        tally = dict(tallies[form_of(case["text"])])
        accepted = sorted((side["gold_rank"], side["key"]) for side in case["sides"] if side["gold_rank"])
        if not case["reopened"] and (own := "\n".join(key for _, key in accepted)) in tally:
            if at_odds(tally):
                case["queues"].append(Queue.INCONSISTENT.value)
            tally[own] = tally[own] - Counter([case["status"]])
        others = [(-n[Status.RULED], -n[Status.AGREED], gold) for gold, n in tally.items() if n.total()]
        case["precedents"] = [
            {
                "answers": [describe(catalogue, key) for key in gold.split("\n")],
                "ruled": -ruled,
                "agreed": -agreed,
            }
            for ruled, agreed, gold in sorted(others)
        ]


def _add_patterns(sight: Sight, cases: list[Case], evidence: dict[int, Evidence]) -> None:
    """The most frequent pair among a dispute's sides, if it recurs."""
    counts = pattern_counts(sight) if any(case["status"] == Status.DISPUTED for case in cases) else Counter()
    for case in cases:
        pairs = combinations(sides_at_odds(evidence[case["mention"]]), 2)
        count, (first, second) = max(((counts[pair], pair) for pair in pairs), default=(0, ("", "")))
        case["pattern"] = {"first": first, "second": second, "count": count} if count > 1 else None
