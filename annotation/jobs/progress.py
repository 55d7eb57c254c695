"""A job's progress. Inside a transaction nobody would see a write to its row.

On PostgreSQL it then takes a connection of its own. SQLite has one writer and one host, so it takes a file.
"""

import json
import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from annotation.jobs.models import Job

LONGEST_WAIT_SECONDS = 1


def _file(job: Job) -> Path:
    return Path(settings.DATA_DIR) / "progress" / f"{job.pk}-{job.attempts}.json"


def record_progress(job: Job, done: int, total: int, stage: str) -> None:
    if not connection.in_atomic_block:
        job.this_attempt().update(done=done, total=total, stage=stage, progressed_at=timezone.now())
    elif connection.vendor == "sqlite":
        _record_in_file(job, done, total, stage)
    else:
        writer = threading.Thread(target=_record_aside, args=[job, done, total, stage], daemon=True)
        writer.start()
        writer.join(LONGEST_WAIT_SECONDS)


def _record_aside(job: Job, done: int, total: int, stage: str) -> None:
    """Each thread has its own connection."""
    with suppress(Error):
        record_progress(job, done, total, stage)
    connection.close()


def _record_in_file(job: Job, done: int, total: int, stage: str) -> None:
    # Progress is not worth failing a job for.
    with suppress(OSError):
        draft = _file(job).with_suffix(".new")
        draft.parent.mkdir(exist_ok=True)
        draft.write_text(json.dumps([done, total, stage, timezone.now().timestamp()]))
        draft.replace(_file(job))


def load_progress(job: Job) -> None:
    """Bring a running job's fields up to date with its file, where that is newer."""
    with suppress(OSError):
        done, total, stage, timestamp = json.loads(_file(job).read_text())
        written_at = datetime.fromtimestamp(timestamp, UTC)
        if job.progressed_at is None or written_at > job.progressed_at:
            job.done, job.total, job.stage, job.progressed_at = done, total, stage, written_at


def discard_progress(job: Job) -> None:
    with suppress(OSError):
        _file(job).unlink()
