"""Comparing what the server confirmed with what its database holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.team.deployment import OneMachine
from benchmarks.team.people import Receipts

IN_WORKED_ROUND = "JOIN labelling_round r ON r.id = a.round_id WHERE r.number = 1"


@dataclass(frozen=True)
class Import:
    name: str
    job: int
    # What it adds: documents, mentions, assignments and labels.
    whole: tuple[int, int, int, int]


def label_problems(site: OneMachine, receipts: list[Receipts]) -> Iterator[str]:
    confirmed = [label for receipt in receipts for label in receipt.labels]
    stored = site.rows(
        "SELECT l.assignment_id, l.key, l.answer, l.stale, l.active_ms FROM labelling_label l"
        f" JOIN labelling_assignment a ON a.id = l.assignment_id {IN_WORKED_ROUND} ORDER BY l.id"
    )
    copies = Counter(row[:3] for row in stored)
    for label in confirmed:
        if (count := copies.pop(label, 0)) != 1:
            yield f"Label {label[1]} was confirmed, and is stored {count} times."
    yield from (f"Label {key} is stored with an answer that was never confirmed." for _, key, _ in copies)
    yield from (f"Label {row[1]} was stored out of order." for row in stored if row[3])

    newest: dict[int, tuple[str, str, str, int]] = defaultdict(lambda: ("untouched", "", "", 0))
    for assignment, key, answer, _, active_ms in stored:
        newest[assignment] = "answered", key, answer, newest[assignment][3] + active_ms
    submitted = {assignment for receipt in receipts for assignment in receipt.submitted}
    for assignment, locked, *verdict in site.rows(
        "SELECT a.id, a.locked_at IS NOT NULL, a.state, a.label_key, a.answer, a.active_ms"
        f" FROM labelling_assignment a {IN_WORKED_ROUND}"
    ):
        if tuple(verdict) != newest[assignment]:
            yield f"Assignment {assignment} does not repeat its newest label."
        if assignment in submitted and not locked:
            yield f"Assignment {assignment} was submitted, and is not locked."


def job_problems(site: OneMachine) -> Iterator[str]:
    for job, kind, state, notes in site.rows("SELECT id, kind, state, CAST(notes AS TEXT) FROM jobs_job"):
        if state not in ("done", "failed"):
            yield f"Job {job} ({kind}) is still {state}."
        elif state == "failed" and notes == "[]":
            yield f"Job {job} ({kind}) failed without a cause."


def import_problems(site: OneMachine, imports: list[Import]) -> Iterator[str]:
    of_rounds = "labelling_assignment a JOIN labelling_round r ON r.id = a.round_id"
    counts = [
        dict(site.rows(f"SELECT {name}, COUNT(*) FROM {tables} GROUP BY {name}"))
        for name, tables in (
            ("source", "corpus_document"),
            ("d.source", "corpus_mention m JOIN corpus_document d ON d.id = m.document_id"),
            ("r.name", of_rounds),
            ("r.name", f"{of_rounds} JOIN labelling_label l ON l.assignment_id = a.id"),
        )
    ]
    states = dict(site.rows("SELECT id, state FROM jobs_job"))
    for sent in imports:
        found = tuple(count.get(sent.name, 0) for count in counts)
        if sent.job not in states:
            yield f"The job of import {sent.name} is gone."
        elif found != sent.whole and (any(found) or states[sent.job] == "done"):
            yield f"Import {sent.name} left {found} rows of {sent.whole}."


def problems(site: OneMachine, receipts: list[Receipts], imports: list[Import]) -> list[str]:
    return [*label_problems(site, receipts), *job_problems(site), *import_problems(site, imports)]
