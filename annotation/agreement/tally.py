"""A round's assignments in this process's memory, kept current by reading only the rows that changed."""

import threading
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple
from zlib import crc32

from django.db.models import BooleanField, ExpressionWrapper, OuterRef, Q, QuerySet, Subquery

from annotation.common.caches import text_cache
from annotation.corpus.models import Mention
from annotation.guidelines.models import Example
from annotation.labelling.models import Assignment, Label, Round, State
from annotation.vocabularies.catalogue import catalogue
from normalizers.documents import answer_from_key, answer_key
from normalizers.vocabulary import Vocabulary

ROUNDS_KEPT = 64
# A page may read this many rows itself. More are left to the fragment that it fetches.
QUICK_ROWS = 3000
# Few, so that a thread with a label to save never waits long for the interpreter.
ROWS_AT_A_TIME = 100

NO_ANSWER = -1
MENTION_COLUMNS = ("id", "cluster", "source", "unaided", "repeated")
ASSIGNMENT_COLUMNS = ("mention", "annotator", "answer", "active_ms", "order", "skipped", "flagged", "locked")
# Stands in the annotator column of an assignment that was withdrawn.
NOBODY = -1


class RatedMention(NamedTuple):
    id: int
    text: str
    document_id: int
    # Equal for the documents of one `group`; a document without a group has a key of its own.
    group: str
    source: str
    unaided: bool
    repeated: bool
    # Answer keys by user id, for those who have answered.
    answers: dict[int, str]


class Stamp(NamedTuple):
    """All that a round's figures depend on."""

    revision: int
    edition_id: int
    mentions: int
    retired: frozenset[int]
    examples: frozenset[int]
    deletions: int

    @property
    def tag(self) -> str:
        rest = (self.edition_id, self.mentions, sorted(self.retired), sorted(self.examples))
        return f"{self.revision}-{crc32(repr(rest).encode()):x}"


def stamp_of(round: Round) -> Stamp:
    state = Round.objects.values_list("revision", "project__edition", "project__deletions")
    revision, edition_id, deletions = state.get(pk=round.pk)
    retired = Mention.objects.filter(project=round.project_id, retired_at__isnull=False)
    # An example that the guideline has since dropped was still shown, and may have been read.
    examples = Example.objects.filter(rule__project=round.project_id, source_mention__isnull=False)

    def in_round(mentions: QuerySet[Any, Any]) -> frozenset[int]:
        return frozenset(round.entries.filter(mention__in=mentions).values_list("mention", flat=True))

    gone = in_round(retired.values("id"))
    shown = in_round(examples.values("source_mention"))
    return Stamp(revision, edition_id, round.entries.count(), gone, shown - gone, deletions)


def current_key(key: str, vocabulary: Vocabulary) -> str:
    """A code that the edition lacks stands for itself."""
    return answer_key(
        found.code if (found := vocabulary.get(code)) else code for code in answer_from_key(key)
    )


class Tally:
    """The numbers are kept in flat arrays, which numpy copies without a loop in Python."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.stamp: Stamp | None = None
        # What other modules have worked out from this round, under names of their choice.
        self.derived: dict[str, Any] = {}
        self._clear()

    def _clear(self) -> None:
        self.mentions: list[RatedMention] = []
        self.mention_rows: dict[int, int] = {}
        self.mention_numbers = array("q")
        self.assignment_numbers = array("q")
        self.sources: dict[str, int] = {}
        self.keys: dict[str, int] = {}
        self.assigned: dict[int, int] = {}
        self._offsets: dict[int, int] = {}

    def _revision_held(self, stamp: Stamp) -> int | None:
        """None if everything must be read again."""
        held = self.stamp
        if held is None or held.revision > stamp.revision or held.deletions != stamp.deletions:
            return None
        return (
            held.revision if (held.edition_id, held.mentions) == (stamp.edition_id, stamp.mentions) else None
        )

    def is_quick(self, round: Round) -> bool:
        """Whether catching up takes few rows. What is left out has no bearing on that."""
        nothing: frozenset[int] = frozenset()
        project, count = round.project, round.entries.count()
        stamp = Stamp(round.revision, project.edition_id, count, nothing, nothing, project.deletions)
        since = self._revision_held(stamp)
        if since is None and stamp.mentions > QUICK_ROWS:
            return False
        return not _changed(round, -1 if since is None else since)[QUICK_ROWS:].exists()

    def catch_up(self, round: Round) -> Stamp:
        """Rows newer than the stamp may be read too. Reading them again next time does no harm."""
        stamp = stamp_of(round)
        since = self._revision_held(stamp)
        if since is None:
            self.stamp = None
            self._clear()
            self._read_mentions(round)
            self._read_assignments(round, stamp, -1)
        elif since < stamp.revision:
            for pk in _changed(round, since).values_list("id", flat=True):
                self._remove(pk)
            self._read_assignments(round, stamp, since)
        self.stamp = stamp
        return stamp

    def _read_mentions(self, round: Round) -> None:
        clusters: dict[str, int] = {}
        rows = round.entries.order_by("mention_id").values_list(
            *("mention", "mention__text", "mention__document", "mention__document__group"),
            *("mention__document__source", "unaided", "repeated"),
        )
        for pk, text, document, group, source, unaided, repeated in rows.iterator(ROWS_AT_A_TIME):
            key = f"group {group}" if group else f"document {document}"
            self.mention_rows[pk] = len(self.mentions)
            self.mentions.append(RatedMention(pk, text, document, key, source, unaided, repeated, {}))
            cluster = clusters.setdefault(key, len(clusters))
            self.mention_numbers.extend(
                (pk, cluster, self.sources.setdefault(source, len(self.sources)), unaided, repeated)
            )

    def _read_assignments(self, round: Round, stamp: Stamp, since: int) -> None:
        vocabulary = catalogue(stamp.edition_id).vocabulary
        resolved: dict[str, str] = {}
        answers = Label.objects.filter(assignment=OuterRef("pk"), state=State.ANSWERED)
        rows = round.assignments.filter(revision__gt=since).values_list(
            *("id", "mention", "annotator", "state", "answer", "active_ms", "flagged"),
            ExpressionWrapper(Q(locked_at__isnull=False), BooleanField()),
            Subquery(answers.order_by("id").values("id")[:1]),
        )
        answered, skipped = State.ANSWERED.value, State.SKIPPED.value
        for pk, mention, user, state, key, ms, flagged, locked, order in rows.iterator(ROWS_AT_A_TIME):
            self._remove(pk)
            row, answer = self.mention_rows[mention], NO_ANSWER
            if state == answered:
                if key not in resolved:
                    resolved[key] = current_key(key, vocabulary)
                answer = self.keys.setdefault(resolved[key], len(self.keys))
                self._set_answers(row, {**self.mentions[row].answers, user: resolved[key]})
            self.assigned[user] = self.assigned.get(user, 0) + 1
            numbers = array("q", (row, user, answer, ms, order or 0, state == skipped, flagged, locked))
            offset = self._offsets.setdefault(pk, len(self.assignment_numbers))
            self.assignment_numbers[offset : offset + len(numbers)] = numbers

    def _remove(self, pk: int) -> None:
        if (offset := self._offsets.get(pk)) is None:
            return
        row, user = self.assignment_numbers[offset : offset + 2]
        if user != NOBODY:
            self.assignment_numbers[offset + 1] = NOBODY
            self.assigned[user] -= 1
            self._set_answers(
                row, {other: a for other, a in self.mentions[row].answers.items() if other != user}
            )

    def _set_answers(self, row: int, answers: dict[int, str]) -> None:
        # A new tuple, because other threads may be reading the old one.
        self.mentions[row] = RatedMention(*self.mentions[row][:-1], answers)


def _changed(round: Round, since: int) -> QuerySet[Assignment]:
    return Assignment.with_withdrawn.filter(round=round, revision__gt=since)


@text_cache(maxsize=ROUNDS_KEPT)
def _kept(round_id: int, created_at: datetime) -> Tally:
    return Tally()


def tally_of(round: Round) -> Tally:
    # An id alone may come again, as after a restore.
    return _kept(round.pk, round.created_at)


@contextmanager
def current_tally(round: Round) -> Iterator[tuple[Tally, Stamp]]:
    """Up to date, and unchanging until the block ends."""
    tally = tally_of(round)
    with tally.lock:
        yield tally, tally.catch_up(round)
