"""A project's mentions, as one member may see them.

No filter on answers tests a hidden mention, and the order is that of the text, so neither tells anything.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.adjudication.answers import context_of, describe
from annotation.adjudication.evidence import current_key
from annotation.adjudication.finding import id_set, mentions_matching
from annotation.adjudication.models import Standing, Status
from annotation.adjudication.surfaces import record_seen_among
from annotation.corpus.models import Document, Member, Mention
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment, RoundMention, State
from normalizers.documents import answer_from_key
from normalizers.errors import InputError

CONTEXT_REACH = 30

Row = dict[str, Any]


@dataclass(frozen=True)
class Filter:
    q: str = ""
    concept: str = ""
    source: str = ""
    state: str = ""
    round: int | None = None


class Listing:
    """Adjudicators get every mention, with submitted answers and gold. Annotators get their own work."""

    def __init__(self, member: Member) -> None:
        self.project = project = member.project
        self.sight = sight = Sight(project, member.user)
        self.own_only = not member.adjudicates
        self.states = State if self.own_only else Status
        work = Assignment.objects.filter(round__in=project.rounds.all())
        if self.own_only:
            work = work.filter(annotator=member.user)
            if sight.is_blind:
                # Even one's own earlier answer is hidden while the mention is being labelled again.
                work = work.filter(Q(round__in=sight.working_rounds) | ~Q(mention__in=sight.hidden_mentions))
        self._work = work if self.own_only else work.filter(locked_at__isnull=False)
        self._assigned = Assignment.objects.filter(round__in=project.rounds.all(), annotator=member.user)

    def sources(self) -> list[str]:
        documents = self.project.documents.exclude(source="")
        if self.own_only:
            documents = documents.filter(pk__in=self._assigned.values("document"))
        return sorted(documents.values_list("source", flat=True).distinct())

    def rounds(self) -> list[tuple[int, str]]:
        rounds = self.project.rounds.all()
        if self.own_only:
            rounds = rounds.filter(Exists(self._assigned.filter(round=OuterRef("pk"))))
        return list(rounds.values_list("number", "name"))

    def find(self, wanted: Filter) -> QuerySet[Mention, int]:
        """Ids, in order of document and place."""
        if wanted.state and wanted.state not in self.states.values:
            raise InputError("The state must be one of {states}.", states=", ".join(self.states.values))
        mentions = Mention.objects.current().filter(project=self.project)
        if wanted.q:
            mentions = mentions.filter(pk__in=mentions_matching(self.project, wanted.q))
        if wanted.source:
            mentions = mentions.filter(document__in=self.project.documents.filter(source=wanted.source))
        visible = self._own(mentions, wanted) if self.own_only else self._everyones(mentions, wanted)
        return visible.order_by("document", "start", "end").values_list("id", flat=True)

    def _own(self, mentions: QuerySet[Mention], wanted: Filter) -> QuerySet[Mention]:
        work = self._work if wanted.state or wanted.concept else self._assigned
        if wanted.round:
            work = work.filter(round__number=wanted.round)
        if wanted.state:
            work = work.filter(state=wanted.state)
        if wanted.concept:
            return mentions.filter(pk__in=id_set(self._using(wanted.concept, work, "answer")))
        return mentions.filter(pk__in=work.values("mention"))

    def _everyones(self, mentions: QuerySet[Mention], wanted: Filter) -> QuerySet[Mention]:
        sight = self.sight
        on_answers = bool(wanted.state or wanted.concept)
        tells = on_answers
        if wanted.round:
            round_id = self.project.rounds.filter(number=wanted.round).values_list("id", flat=True).first()
            mentions = mentions.filter(
                pk__in=RoundMention.objects.filter(round=round_id or 0).values("mention")
            )
            # A round can be drawn from the disputed mentions, so being in it is a state too.
            tells |= round_id not in sight.working_rounds
        if tells and sight.is_blind:
            mentions = mentions.exclude(pk__in=sight.hidden_mentions)
        if on_answers:
            # Not matching tells something too, so this covers all that the filter tests.
            submitted = Exists(Assignment.objects.locked().filter(mention=OuterRef("pk")))
            record_seen_among(sight, mentions.filter(Q(standing__isnull=False) | submitted).values("id"))
        if wanted.state == Status.INCOMPLETE:
            mentions = mentions.filter(Q(standing=None) | Q(standing__status=Status.INCOMPLETE))
        elif wanted.state:
            mentions = mentions.filter(standing__status=wanted.state)
        if code := wanted.concept:
            standings = self.project.standings.all()
            used = self._using(code, self._work, "answer") | self._using(code, standings, "answers")
            mentions = mentions.filter(pk__in=id_set(used))
        return mentions

    def _using(self, code: str, rows: QuerySet[Any], field: str) -> set[int]:
        """The mentions of the rows whose answer keys have this concept, under any of its codes."""
        concept = self.project.catalogue.vocabulary.find(code)
        codes = {concept.code, *concept.alternative_codes} if concept else {code}
        roughly = Q(*((f"{field}__contains", code) for code in codes), _connector=Q.OR)

        @cache
        def has_it(keys: str) -> bool:
            return any(not codes.isdisjoint(answer_from_key(key)) for key in keys.split("\n"))

        return {pk for pk, keys in rows.filter(roughly).values_list("mention", field) if has_it(keys)}

    def rows(self, mention_ids: Sequence[int]) -> list[Row]:
        mentions = Mention.objects.in_bulk(mention_ids)
        documents = Document.objects.in_bulk({mention.document_id for mention in mentions.values()})
        rows: dict[int, Any] = {}
        for pk in mention_ids:
            mention = mentions[pk]
            document = documents[mention.document_id]
            rows[pk] = {
                "mention": pk,
                "document": document.name,
                "source": document.source,
                "start": mention.start,
                "end": mention.end,
                "text": mention.text,
                **context_of(mention, document.text, CONTEXT_REACH),
                "status": None,
                "gold": [],
                "answers": [],
                "own": [],
            }
        (self._add_own if self.own_only else self._add_everyones)(rows)
        return list(rows.values())

    def _add_own(self, rows: dict[int, Row]) -> None:
        work = self._work.filter(mention__in=rows).order_by("round")
        for pk, number, state, key in work.values_list("mention", "round__number", "state", "answer"):
            answer = describe(self.project.catalogue, key) if key else None
            rows[pk]["own"].append({"round": number, "state": state, "answer": answer})

    def _add_everyones(self, rows: dict[int, Row]) -> None:
        catalogue = self.project.catalogue
        visible = rows.keys() - set(self.sight.hidden_mentions.filter(mention__in=rows))
        stored = Standing.objects.filter(mention__in=visible).values_list("mention", "status", "answers")
        standings = {pk: (status, keys) for pk, status, keys in stored}
        given = defaultdict(set)
        submitted = Assignment.objects.locked().filter(mention__in=visible).exclude(answer="")
        for pk, key in submitted.values_list("mention", "answer"):
            given[pk].add(current_key(catalogue.vocabulary, key))
        self.sight.record_seen(standings.keys() | given.keys())
        for pk in visible:
            status, gold = standings.get(pk, (Status.INCOMPLETE.value, ""))
            rows[pk]["status"] = status
            rows[pk]["gold"] = [describe(catalogue, key) for key in gold.split("\n") if key]
            rows[pk]["answers"] = [describe(catalogue, key) for key in sorted(given[pk])]
