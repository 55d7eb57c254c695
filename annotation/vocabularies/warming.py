"""Building an edition's search index in the web process before anybody types."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from django.db import connection, transaction
from django.urls import resolve

from annotation.jobs.models import Job
from annotation.vocabularies.catalogue import catalogue
from annotation.vocabularies.serving import current

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.25
# An import that takes longer is warmed by its first use.
LONGEST_WAIT_SECONDS = 1800


def warm(edition_id: int) -> None:
    _in_background(lambda: edition_id)


def warm_when_imported(job: Job) -> None:
    """The worker is another process, so this one watches the job's row."""
    _in_background(lambda: _imported_edition(job.pk))


def project_saved(*, instance: Any, **_: Any) -> None:
    warm(instance.edition_id)


def _imported_edition(job_id: int) -> int | None:
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    job = Job.objects.filter(pk=job_id)
    while job.filter(finished_at=None).exists() and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    url = job.filter(state=Job.State.DONE).values_list("result_url", flat=True).first()
    return resolve(url).kwargs["edition_id"] if url else None


def _in_background(find_edition: Callable[[], int | None]) -> None:
    def build() -> None:
        try:
            if edition_id := find_edition():
                catalogue(edition_id).index.search("-")
        except Exception:
            logger.warning("An edition could not be loaded ahead of its use.", exc_info=True)
        finally:
            connection.close()

    # A command or the worker would build an index that no request can use.
    if current.is_request:
        transaction.on_commit(threading.Thread(target=build, name="warm-edition", daemon=True).start)
