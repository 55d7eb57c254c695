"""Kinds of job, by name, so that an app can start another's job without importing it.

An app declares its kinds in its own `jobs.py`.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

from django.utils.module_loading import autodiscover_modules

from annotation.jobs.models import Job
from annotation.jobs.progress import record_progress
from normalizers.errors import Note

PROGRESS_INTERVAL_SECONDS = 0.3


class Run:
    """What a handler gets: its job's row, its files, and a way to report progress."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported_at = 0.0

    def files(self) -> Iterator[tuple[bytes, str]]:
        for file in self.job.files.order_by("id").iterator(chunk_size=1):
            yield bytes(file.content), file.name

    def progress(self, done: int, total: int, stage: str = "") -> None:
        """`total` is 0 while unknown."""
        if time.monotonic() - self._reported_at >= PROGRESS_INTERVAL_SECONDS:
            self._reported_at = time.monotonic()
            record_progress(self.job, done, total, stage)


@dataclass(frozen=True)
class Outcome:
    notes: list[Note] = field(default_factory=list)
    url: str = ""


# A handler may run twice, so it must do no harm the second time.
Handler = Callable[[Run], Outcome]


@dataclass(frozen=True)
class Kind:
    handler: Handler
    # Marked with `translatable`, and translated where it is shown.
    title: str
    # Nobody is waiting on the page for it, so it gives way to jobs that someone is.
    background: bool


_kinds: dict[str, Kind] = {}


def job_kind(name: str, *, title: str, background: bool = False) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _kinds[name] = Kind(handler, title, background)
        return handler

    return register


@cache
def kinds() -> dict[str, Kind]:
    autodiscover_modules("jobs")
    return _kinds
