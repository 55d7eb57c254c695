"""50 annotators save while dashboards poll and the model retrains: python -m benchmarks.load MASTER_FILE"""

import argparse
import json
import random
import re
import statistics
import threading
import time
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.dashboard import PAGE
from benchmarks.team.deployment import SETUPS, OneMachine, deployed
from benchmarks.team.people import Team, populate

TARGET_MS = 50
DASHBOARDS = 3
# The dashboard's two fragments, with the pauses that its script makes.
FRAGMENTS = (("since", 0.7), ("details", 1.0))
FIRST_GOLD = 1000
WARM_UP_SECONDS = 3
RAMP = (1.5, 2, 3, 4, 5, 6, 8, 10, 14, 20)
REFRESHES = "SELECT id FROM jobs_job WHERE kind = 'suggestions.refresh' AND state = 'running'"
IMPORTS = "SELECT id FROM jobs_job WHERE kind = 'documents.import' AND finished_at IS NULL"


def watch(team: Team, part: str, pause: float, stop: threading.Event) -> None:
    browser, tag = team.browser(team.made["admin"]), ""
    while not stop.wait(pause):
        if found := re.search(rf'\?{part}=([^"]+)', browser.request(f"{PAGE}?{part}={tag}")[1]):
            tag = found[1]


def keep_training(site: OneMachine, team: Team, training: list[bool], stop: threading.Event) -> None:
    """Import new gold whenever the model has caught up, and sample whether a worker is on it."""
    chance, numbers, amount = random.Random(0), count(), FIRST_GOLD
    examples = list(zip(team.made["names"], team.made["codes"], strict=True))
    while not stop.wait(0.25):
        training.append(bool(site.rows(REFRESHES)))
        # An import would pause the job that is running, so it waits for its end.
        if training[-1] or site.rows(IMPORTS):
            continue
        documents = (
            {
                "id": f"gold-{next(numbers)}",
                "text": name,
                "mentions": [{"start": 0, "end": len(name), "text": name, "concepts": [code]}],
            }
            for name, code in chance.choices(examples, k=amount)
        )
        team.admin.upload("documents", "gold.jsonl", "\n".join(map(json.dumps, documents)))
        amount = 1


def label(team: Team, rate: float, seconds: float) -> list[float]:
    until = time.monotonic() + seconds
    with team.running(partial(a.label, pause=1 / rate, until=until) for a in team.annotators) as working:
        return [wait for future in working for wait in future.result()]


def measure(site: OneMachine, team: Team, rate: float, seconds: float, training: list[bool]) -> bool:
    """Print one line, and say whether this rate per annotator was held."""

    def counts() -> tuple[int, int]:
        errors = sum(n for status, n in team.statuses().items() if not 200 <= status < 300)
        return errors, site.rows("SELECT COALESCE(MAX(version), 0) FROM suggestions_trainedmodel")[0][0]

    before = counts()
    training.clear()
    waits = label(team, rate, seconds)
    errors, fits = (after - earlier for after, earlier in zip(counts(), before, strict=True))
    offered, cuts = rate * len(team.annotators), statistics.quantiles(waits, n=100, method="inclusive")
    held = not errors and cuts[94] < TARGET_MS and len(waits) >= 0.97 * offered * seconds
    print(
        f"{offered:4.0f} saves/s: {len(waits)} saved, {errors} errors; median {cuts[49]:.1f} ms, "
        f"p95 {cuts[94]:.1f}, p99 {cuts[98]:.1f}, max {max(waits):.0f}; "
        f"model job running {statistics.fmean(training or [0]):.0%} of the time, {fits} new models; "
        f"{'held' if held else 'NOT held'} (no errors, p95 under {TARGET_MS} ms)",
        flush=True,
    )
    return held


def run(site: OneMachine, master: Path, seconds: float, ramp: bool, preload: int) -> None:
    made = populate(site.server, master, seed=0, per_mention=2, preload=preload)
    print(f"Labels at the start: {site.rows('SELECT COUNT(*) FROM labelling_label')[0][0]:,}", flush=True)
    site.start()
    team = Team(site.server, made, 0)
    # A process's first request for these loads code and counts the round, which is no part of steady work.
    for part, _ in FRAGMENTS:
        started = time.perf_counter()
        status, _ = team.admin.request(f"{PAGE}?{part}=")
        print(
            f"First request for the dashboard's ?{part}: HTTP {status}, {time.perf_counter() - started:.1f} s"
        )
    training: list[bool] = []
    watchers = [partial(watch, team, *fragment) for fragment in FRAGMENTS * DASHBOARDS]
    with team.running([*watchers, partial(keep_training, site, team, training)]):
        label(team, 1, WARM_UP_SECONDS)
        highest = 0.0
        for rate in (1, *RAMP) if ramp else (1,):
            if not measure(site, team, rate, seconds, training):
                break
            highest = rate * len(team.annotators)
    if ramp:
        print(f"Highest rate held: {highest:.0f} saves/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("master", type=Path)
    parser.add_argument("--setup", choices=SETUPS, default="sqlite")
    parser.add_argument("--seconds", type=float, default=20, help="to measure at each rate (%(default)s)")
    parser.add_argument("--ramp", action="store_true", help="raise the rate until it is not held")
    parser.add_argument("--preload", type=int, default=0, metavar="LABELS", help="already in the round")
    arguments = parser.parse_args()
    with deployed(arguments.setup) as site:
        run(site, arguments.master, arguments.seconds, arguments.ramp, arguments.preload)


if __name__ == "__main__":
    main()
