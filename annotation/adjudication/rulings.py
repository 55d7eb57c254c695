"""Making, undoing and importing rulings. Each adds rows, and none touches a label."""

import json
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.http import Http404
from django.utils.crypto import salted_hmac

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.adjudication.evidence import distinct_keys, load_evidence
from annotation.adjudication.gold import refresh_standings
from annotation.adjudication.models import Ruling, Status
from annotation.adjudication.standing import Evidence, standing_of
from annotation.common.db import batches, insert_rows
from annotation.common.errors import Forbidden, Refusal
from annotation.corpus.models import Member, Mention, Project
from annotation.labelling.blindness import Sight
from annotation.labelling.models import NilReason
from normalizers import documents as plain
from normalizers.errors import InputError

NIL_KEY = plain.answer_key(plain.NIL)


def basis_of(mention_id: int, evidence: Evidence) -> str:
    """Stands for what an adjudicator saw: so many ruling rows, these locked answers, flags and reviews."""
    votes = [(round.round_id, sorted(round.votes)) for round in evidence.rounds if round.votes]
    digest = salted_hmac(
        "adjudication.basis", json.dumps([mention_id, votes, evidence.calls]), algorithm="sha256"
    )
    return f"{len(evidence.rulings)}.{digest.hexdigest()[:24]}"


@transaction.atomic
def make_ruling(
    *,
    member: Member,
    mention_id: int,
    basis: str,
    answers: Sequence[Sequence[str]],
    nil_reason: str = "",
    rule_number: int | None = None,
    reason: str = "",
) -> Ruling:
    """Accept these answers, the preferred one first. Each is a list of codes, which is empty for NIL."""
    evidence = open_cases(member, [mention_id])[mention_id]
    content = checked_content(member.project, answers, nil_reason, rule_number, reason)
    return _repeated(member, mention_id, evidence, basis, content) or _append(
        "ruling.made", member, Ruling(mention_id=mention_id, rounds=evidence.decidable_rounds, **content)
    )


def checked_content(
    project: Project, answers: Sequence[Sequence[str]], nil_reason: str, rule_number: int | None, reason: str
) -> dict[str, Any]:
    """The fields of a ruling that say this."""
    keys = distinct_keys(map(project.catalogue.resolve, answers))
    if not keys:
        raise InputError("A ruling needs at least one answer.")
    if nil_reason not in (NilReason.values if NIL_KEY in keys else [""]):
        raise InputError("NIL needs a reason, and only NIL takes one.")
    rule = None
    if rule_number is not None:
        rule = project.rules.filter(number=rule_number, retired_at=None).first()
        if rule is None:
            raise InputError("The guideline has no rule {number}.", number=rule_number)
    return {"answers": list(keys), "nil_reason": nil_reason, "rule": rule, "reason": reason}


@transaction.atomic
def undo_ruling(*, member: Member, mention_id: int, basis: str) -> Ruling:
    """Withdraw the ruling in force. The one that it replaced, if any, holds again."""
    evidence = open_cases(member, [mention_id])[mention_id]
    if stored := _repeated(member, mention_id, evidence, basis, {"answers": []}):
        return stored
    if evidence.ruling is None:
        raise Refusal("This mention has no ruling to undo.")
    return _append(
        "ruling.undone", member, Ruling(mention_id=mention_id, undoes_id=evidence.ruling.ruling_id)
    )


def open_cases(member: Member, mention_ids: Sequence[int]) -> dict[int, Evidence]:
    """Lock the project, make sure that the member may act on these mentions, and read them."""
    project = member.project
    if not member.adjudicates:
        raise Forbidden("Your role in this project does not allow this.")
    project.lock()
    # A single id may come from an address, and only an exact lookup takes one of any size.
    wanted = Q(pk=mention_ids[0]) if len(mention_ids) == 1 else Q(pk__in=mention_ids)
    owners = Mention.objects.current().filter(wanted).values_list("project", flat=True)
    if list(owners) != [project.pk] * len(mention_ids):
        raise Http404
    sight = Sight(project, member.user)
    if sight.is_blind and (hidden := sight.hidden_mentions.filter(mention__in=mention_ids).first()):
        sight.require_mention(hidden)
    sight.record_seen(mention_ids)
    return load_evidence(project, mention_ids)


def _repeated(
    member: Member, mention_id: int, evidence: Evidence, basis: str, content: dict[str, Any]
) -> Ruling | None:
    """The row that this same request stored before, or None if `basis` is current. Anything else is stale."""
    now = basis_of(mention_id, evidence)
    if basis == now:
        return None
    rows_seen = basis.partition(".")[0]
    if rows_seen == str(len(evidence.rulings)):
        raise Refusal("New answers, flags or review requests came in for this mention. Look at it again.")
    if evidence.rulings and rows_seen == str(len(evidence.rulings) - 1):
        newest = Ruling.objects.filter(mention=mention_id).latest("id")
        if newest.author_id == member.user.pk and all(getattr(newest, k) == v for k, v in content.items()):
            return newest
    raise Refusal("This mention's ruling was changed in the meantime. Look at it again.")


def store(member: Member, rulings: list[Ruling]) -> None:
    project = member.project
    for ruling in rulings:
        ruling.author = member.user
        ruling.guideline_version = project.guideline_version
        ruling.edition_id = project.edition_id
    Ruling.objects.bulk_create(rulings)
    refresh_standings(project, [ruling.mention_id for ruling in rulings])


def _append(action: str, member: Member, ruling: Ruling) -> Ruling:
    store(member, [ruling])
    audit(action, actor=member.user, project=member.project.slug, mention=ruling.mention_id, ruling=ruling.pk)
    return ruling


@transaction.atomic
def import_gold(*, project: Project, mentions: dict[int, plain.Mention], actor: User | None) -> int:
    """Store the concepts that came in a documents file as rulings, and return how many were new."""
    project.lock()
    sight = Sight(project, actor)
    # Refused before any comparison: success, refusal and the count would each give hidden gold away.
    if hidden := mentions.keys() & set(sight.hidden_mentions):
        sight.require_mention(min(hidden))
    rows = []
    for batch in batches(mentions):
        evidence = load_evidence(project, batch)
        compared = []
        for mention_id in batch:
            mention = mentions[mention_id]
            keys = distinct_keys([mention.concepts or plain.NIL, *mention.alternatives])
            outcome = standing_of(evidence[mention_id])
            # Reopened gold counts, so that an old file cannot close the dispute.
            if known := outcome.gold or outcome.reopened:
                if set(known.answers) != set(keys):
                    raise _conflict(mention_id)
                compared.append(mention_id)
                continue
            status = Status.AGREED if mention.status == Status.AGREED else Status.RULED
            nil_reason = mention.nil_reason if NIL_KEY in keys else ""
            rounds = evidence[mention_id].decidable_rounds
            rows.append((mention_id, json.dumps(keys), nil_reason, json.dumps(rounds), status.value))
        sight.record_seen(compared)
    if rows:
        insert_rows(
            Ruling,
            ["mention", "answers", "nil_reason", "rounds", "imported_as"],
            rows,
            author=actor,
            guideline_version=project.guideline_version,
            edition_id=project.edition_id,
        )
        refresh_standings(project, [row[0] for row in rows])
        audit("gold.imported", actor=actor, project=project.slug, mentions=len(rows))
    return len(rows)


def _conflict(mention_id: int) -> Refusal:
    document, start, end = Mention.objects.values_list("document__name", "start", "end").get(pk=mention_id)
    return Refusal(
        "The mention at {start}-{end} of {document} already has different gold. "
        "Change it on the Adjudicate page, or take its concepts out of the file.",
        document=document,
        start=start,
        end=end,
    )
