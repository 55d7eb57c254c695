"""Crashes while 50 annotators save: python -m benchmarks.faults sqlite|postgres [--faults N] [--seed N]"""

import argparse
import json
import random
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from benchmarks.team.checks import Import, problems
from benchmarks.team.deployment import SETUPS, OneMachine, deployed
from benchmarks.team.people import NO_ANSWER, Receipts, Team, populate
from tests.server import ROOT

# More than an import stores in one step, so that a crash can fall between two.
DOCUMENTS_PER_IMPORT = 2100
MENTIONS_PER_LABEL_IMPORT = 500
RESUMING_SECONDS = 120
AIMING_SECONDS = 3
SETTLING_SECONDS = 600
UNFINISHED = "SELECT id FROM jobs_job WHERE finished_at IS NULL"
RUNNING = "SELECT id FROM jobs_job WHERE state = 'running'"


@dataclass
class Trial:
    receipts: list[Receipts]
    imports: list[Import] = field(default_factory=list)
    faults: Counter[str] = field(default_factory=Counter)
    statuses: Counter[int] = field(default_factory=Counter)

    def problems(self, site: OneMachine) -> list[str]:
        unexplained = {code: count for code, count in self.statuses.items() if code >= 400 and code != 503}
        found = [f"{count} requests ended in HTTP {code}." for code, count in unexplained.items()]
        return found + problems(site, self.receipts, self.imports)


def within(seconds: float, condition: Callable[[], object], pause: float = 0.05) -> None:
    """Wait for the condition, and go on without it once the time is up."""
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(pause)


def import_documents(team: Team, name: str) -> Import:
    marked = range(0, DOCUMENTS_PER_IMPORT, 50)
    mention = {"start": 0, "end": 2, "text": "咳嗽"}
    documents = (
        {"id": f"{name}-{i}", "source": name, "text": "咳嗽が続く。", "mentions": [mention] * (i in marked)}
        for i in range(DOCUMENTS_PER_IMPORT)
    )
    job = team.admin.upload("documents", "d.jsonl", "\n".join(map(json.dumps, documents)), propose="false")
    return Import(name, job, (DOCUMENTS_PER_IMPORT, len(marked), 0, 0))


def import_labels(team: Team, name: str) -> Import:
    rows = [
        f"{document},{start},{end},{name}-{person},{team.made['codes'][0]}"
        for document, start, end in team.made["spans"][:MENTIONS_PER_LABEL_IMPORT]
        for person in "ab"
    ]
    table = "\n".join(["document,start,end,annotator,concepts", *rows])
    return Import(name, team.admin.upload("labels", f"{name}.csv", table), (0, 0, len(rows), len(rows)))


def run(site: OneMachine, faults: int, seed: int, minutes: float = 30) -> Trial:
    chance = random.Random(seed)
    made = populate(site.server, ROOT / "fixtures" / "vocabulary.tsv", seed=seed, per_mention=10)
    site.start()
    team = Team(site.server, made, seed)
    trial = Trial([annotator.receipts for annotator in team.annotators])
    kinds = [list(site.faults)[number % len(site.faults)] for number in range(faults)]
    chance.shuffle(kinds)
    last_fault = time.monotonic() + 60 * minutes
    until = last_fault + SETTLING_SECONDS

    def confirmed() -> int:
        return sum(len(receipts.labels) for receipts in trial.receipts)

    def await_saves() -> None:
        """A fault counts only if Goi was working again before it."""
        goal = confirmed() + len(team.annotators)
        within(RESUMING_SECONDS, lambda: confirmed() >= goal or any(f.done() for f in working))
        if confirmed() < goal:
            errors = [future.exception() for future in working if future.done()]
            raise RuntimeError(f"Saving did not resume. {errors}\n{site.server.log.read_text()[-3000:]}")

    with team.running(partial(a.label, pause=1, until=until) for a in team.annotators) as working:
        for number, kind in enumerate(kinds, 1):
            if time.monotonic() > last_fault:
                break
            await_saves()
            send = import_documents if number % 2 else import_labels
            trial.imports.append(send(team, f"import-{number}"))
            within(AIMING_SECONDS, lambda: site.rows(RUNNING))
            time.sleep(chance.uniform(0, 0.3))
            site.faults[kind]()
            trial.faults[kind] += 1
            print(f"Fault {number}/{faults}: {kind}; {confirmed():,} labels confirmed", flush=True)
        await_saves()
    within(SETTLING_SECONDS, lambda: not site.rows(UNFINISHED), pause=0.5)
    trial.statuses = team.statuses()
    return trial


def report(site: OneMachine, trial: Trial) -> None:
    print(f"Faults: {dict(trial.faults)}")
    print(f"Labels confirmed: {sum(len(receipts.labels) for receipts in trial.receipts):,}")
    print(f"Requests that got no answer: {trial.statuses[NO_ANSWER]:,}; HTTP 503: {trial.statuses[503]:,}")
    print(f"Imports: {len(trial.imports)}")
    for kind, state, count, repeated in site.rows(
        "SELECT kind, state, COUNT(*), COUNT(CASE WHEN attempts > 1 THEN 1 END)"
        " FROM jobs_job GROUP BY kind, state ORDER BY kind, state"
    ):
        print(f"Jobs {kind} {state}: {count}, of which {repeated} were cut short and run again")
    for job, notes in site.rows("SELECT id, notes FROM jobs_job WHERE state = 'failed'"):
        print(f"Job {job} failed: {notes}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("setup", choices=SETUPS)
    parser.add_argument("--faults", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--minutes", type=float, default=30, help="start no fault after this (%(default)s)")
    arguments = parser.parse_args()
    with deployed(arguments.setup) as site:
        trial = run(site, arguments.faults, arguments.seed, arguments.minutes)
        report(site, trial)
        found = trial.problems(site)
    if found:
        raise SystemExit("\n".join([f"{len(found)} problems:", *found[:50]]))
    print("No problems.")


if __name__ == "__main__":
    main()
