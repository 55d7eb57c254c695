"""How each mention came by its status: who answered, every label, and the ruling."""

from collections import defaultdict
from functools import cache
from typing import Any

import orjson
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.accounts.models import User
from annotation.corpus.models import Project
from annotation.labelling.models import Assignment, Label, RoundMention, State
from annotation.vocabularies.models import Edition
from normalizers.documents import answer_from_key

Record = dict[str, Any]


def answerers(project: Project) -> dict[int, list[Record]]:
    """Who gave each mention a locked answer, and in which round."""
    rounds, people = dict(project.rounds.values_list("id", "number")), _usernames(project)
    rows = _assignments(project).filter(state=State.ANSWERED, locked_at__isnull=False)
    found = defaultdict(list)
    for mention_id, round_id, user_id in rows.values_list("mention", "round", "annotator"):
        found[mention_id].append({"round": rounds[round_id], "annotator": people[user_id]})
    return found


def rulings(project: Project) -> dict[int, Record]:
    """The ruling behind each mention's gold, where there is one."""
    people = _usernames(project)
    fields = ("author", "rule__number", "reason", "guideline_version", "created_at", "imported_as")
    rows = project.standings.exclude(ruling=None).values_list("mention", *(f"ruling__{f}" for f in fields))
    return {
        mention_id: {
            "author": author and people[author],
            "rule": rule,
            "reason": reason,
            "guideline_version": version,
            "time": _utc(str(time)),
            "imported": bool(imported_as),
        }
        for mention_id, author, rule, reason, version, time, imported_as in rows
    }


def labels(project: Project) -> dict[int, list[Record]]:
    """Each mention's assignments: the newest label of each, with the earlier ones under `earlier`."""
    people = _usernames(project)
    saved = _saved_labels(project)
    rounds = {
        round.pk: {
            "round": round.number,
            "round_name": round.name,
            "round_seed": None if round.import_checksum else round.seed,
            "round_shows_suggestions": None if round.import_checksum else round.shows_suggestions,
        }
        for round in project.rounds.all()
    }
    entries = RoundMention.objects.filter(round__project=project)
    unaided = set(entries.filter(unaided=True).values_list("round", "mention"))
    repeated = set(entries.filter(repeated=True).values_list("round", "mention"))
    untouched: Record = {
        **dict.fromkeys(("concepts", "concept_names", "time", "guideline_version", "edition", "rank")),
        **dict.fromkeys(("nil_reason", "comment", "picked_by"), ""),
        "state": State.UNTOUCHED.value,
        "flagged": False,
        "active_ms": 0,
        "candidates": [],
    }
    rows = _assignments(project).annotate(
        locked=Q(locked_at__isnull=False), withdrawn=Q(withdrawn_at__isnull=False)
    )
    found = defaultdict(list)
    for pk, mention_id, round_id, user_id, locked, withdrawn in rows.values_list(
        "id", "mention", "round", "annotator", "locked", "withdrawn"
    ):
        *earlier, newest = saved.get(pk) or [untouched]
        found[mention_id].append(
            {
                **rounds[round_id],
                "annotator": people[user_id],
                "locked": locked,
                "withdrawn": withdrawn,
                "unaided": (round_id, mention_id) in unaided,
                "repeated": (round_id, mention_id) in repeated,
                **newest,
                "earlier": earlier,
            }
        )
    return found


def _saved_labels(project: Project) -> dict[int, list[Record]]:
    editions = dict(Edition.objects.values_list("id", "label"))
    name = project.catalogue.name

    @cache
    def concepts(key: str, edition_id: int) -> tuple[tuple[str, ...] | None, list[str] | None]:
        codes = answer_from_key(key) if key else None
        return codes, None if codes is None else [name(code, edition_id) for code in codes]

    # Read as text, because the ORM's conversion of times and JSON would be most of the export's cost.
    rows = Label.objects.filter(assignment__round__project=project).values_list(
        *("assignment", "state", "answer", "nil_reason", "flagged", "comment", "active_ms"),
        *("guideline_version", "edition", "picked_by", "rank"),
        *(Cast(field, TextField()) for field in ("created_at", "candidates")),
    )
    found = defaultdict(list)
    for row in rows.order_by("id"):
        pk, state, key, nil_reason, flagged, comment, ms, version, edition, pick, rank, time, shown = row
        codes, names = concepts(key, edition)
        found[pk].append(
            {
                "state": state,
                "concepts": codes,
                "concept_names": names,
                "nil_reason": nil_reason,
                "flagged": flagged,
                "comment": comment,
                "time": _utc(time),
                "active_ms": ms,
                "guideline_version": version,
                "edition": editions[edition],
                "candidates": orjson.loads(shown),
                "picked_by": pick,
                "rank": rank,
            }
        )
    return found


def _assignments(project: Project) -> QuerySet[Assignment]:
    return Assignment.with_withdrawn.filter(round__project=project).order_by("id")


def _usernames(project: Project) -> dict[int, str]:
    """People from a labels table get back the name that they had there."""
    users = User.objects.values_list("id", "username")
    return {pk: username.removeprefix(f"{project.slug}/") for pk, username in users}


def _utc(time: str) -> str:
    """A stored time, which is always UTC, to the second."""
    return f"{time[:10]}T{time[11:19]}Z"
