"""Simulated people, who speak to a deployment's server as the screens do."""

import http.client
import json
import random
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from urllib3 import encode_multipart_formdata

from tests.server import Server

API = "/api/projects/bench"
# The same as the labelling screen's.
TIMEOUT_SECONDS, FIRST_RETRY_SECONDS = 30, 0.5
# Shorter than the screen's 8 s, so that every fault meets saves in flight.
LAST_RETRY_SECONDS = 1
PATIENCE_SECONDS = 300
NO_ANSWER = 0


def populate(server: Server, master: Path, **options: int) -> Any:
    call = f"populate(master={str(master.resolve())!r}, **{options!r})"
    return server.python(f"from benchmarks.team.data import populate\nresult = {call}")


class Browser:
    def __init__(self, server: Server, session: str, closing: threading.Event) -> None:
        token = secrets.token_hex(16)
        self.headers = {"Cookie": f"goi_session={session}; goi_csrf={token}", "X-CSRFToken": token}
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=TIMEOUT_SECONDS)
        self.closing = closing
        self.statuses: Counter[int] = Counter()

    def request(
        self, path: str, body: bytes | None = None, kind: str = "application/json"
    ) -> tuple[int, str]:
        try:
            method = "GET" if body is None else "POST"
            self.connection.request(method, path, body, {**self.headers, "Content-Type": kind})
            response = self.connection.getresponse()
            status, text = response.status, response.read().decode()
        except (OSError, http.client.HTTPException):
            self.connection.close()
            status, text = NO_ANSWER, ""
        self.statuses[status] += 1
        return status, text

    def deliver(self, path: str, body: bytes, kind: str = "application/json") -> Any:
        """Send the same request until the server confirms it."""
        pause, deadline = FIRST_RETRY_SECONDS, time.monotonic() + PATIENCE_SECONDS
        while True:
            status, text = self.request(path, body, kind)
            if 200 <= status < 300:
                return json.loads(text)
            if 300 <= status < 500 or time.monotonic() > deadline or self.closing.wait(pause):
                raise RuntimeError(f"{path} ended in HTTP {status}: {text[:200]}")
            pause = min(2 * pause, LAST_RETRY_SECONDS)

    def upload(self, what: str, name: str, content: str, **fields: str) -> int:
        """Queue an import, and return its job's id."""
        body, kind = encode_multipart_formdata({"file": (name, content.encode()), **fields})
        return int(self.deliver(f"{API}/imports/{what}/", body, kind)["id"])


@dataclass
class Receipts:
    """What the server has confirmed to one annotator, in order."""

    # Assignment, key and answer.
    labels: list[tuple[int, str, str]] = field(default_factory=list)
    submitted: list[int] = field(default_factory=list)


class Annotator:
    """Labels each mention, sometimes twice, and submits each document. The last one is revised for ever."""

    def __init__(self, browser: Browser, work: list[Any], codes: list[str], seed: str) -> None:
        self.browser, self.codes, self.chance = browser, codes, random.Random(seed)
        self.receipts = Receipts()
        self._newest: dict[int, str] = {}
        self._steps = self._plan(work)

    def _plan(self, work: list[Any]) -> Iterator[tuple[int, str]]:
        # People are not all at the end of a document in the same second.
        work[0][1] = work[0][1][self.chance.randrange(len(work[0][1])) :]
        for (document, mentions), (following, _) in pairwise(work):
            for mention in mentions:
                yield from [mention] * (2 if self.chance.random() < 0.1 else 1)
            self.browser.deliver(f"{API}/rounds/1/work/{document}/submit/", b"{}")
            self.receipts.submitted += [assignment for assignment, _ in mentions]
            self.browser.request(f"{API}/rounds/1/work/{following}/")
        while True:
            yield from work[-1][1]

    def label(self, stop: threading.Event, pause: float, until: float) -> list[float]:
        """Save every `pause` seconds. A wait is counted, in ms, from when its save was due."""
        waits, due = [], time.monotonic() + self.chance.random() * pause
        while max(due, time.monotonic()) < until:
            assignment, code = next(self._steps)
            stop.wait(max(0, due - time.monotonic()))
            self._save(assignment, code if self.chance.random() < 0.85 else self.chance.choice(self.codes))
            waits.append((time.monotonic() - due) * 1000)
            due += pause
            if stop.is_set():
                break
        return waits

    def _save(self, assignment: int, code: str) -> None:
        key = f"{self.chance.getrandbits(128):032x}"
        label = {"key": key, "concepts": [code], "previous": self._newest.get(assignment, "")}
        shown = {"candidates": [code] * 9, "picked_by": "suggestion", "rank": 1, "active_ms": 900}
        self.browser.deliver(f"{API}/assignments/{assignment}/labels/", json.dumps(label | shown).encode())
        self._newest[assignment] = key
        self.receipts.labels.append((assignment, key, code))


class Team:
    def __init__(self, server: Server, made: Any, seed: int) -> None:
        self.server, self.made = server, made
        self.closing = threading.Event()
        self.browsers: list[Browser] = []
        self.admin = self.browser(made["admin"])
        self.annotators = [
            Annotator(self.browser(person["session"]), person["work"], made["codes"], f"{seed}-{number}")
            for number, person in enumerate(made["annotators"])
        ]

    def browser(self, session: str) -> Browser:
        self.browsers.append(Browser(self.server, session, self.closing))
        return self.browsers[-1]

    def statuses(self) -> Counter[int]:
        return sum((browser.statuses.copy() for browser in self.browsers), Counter())

    @contextmanager
    def running(self, tasks: Iterable[Callable[[threading.Event], Any]]) -> Iterator[list[Future[Any]]]:
        """Each task gets a thread, and an event that is set when the block ends. Their errors are raised."""
        stop, listed = threading.Event(), list(tasks)
        with ThreadPoolExecutor(len(listed)) as pool:
            futures = [pool.submit(task, stop) for task in listed]
            try:
                yield futures
            except BaseException:
                self.closing.set()
                raise
            finally:
                stop.set()
        for future in futures:
            future.result()
