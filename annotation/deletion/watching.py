"""Each web process drops its cached text soon after a deletion, whichever process made that.

No answer waits for this: the caches' keys change with the deletion itself.
"""

import threading
import time
from contextlib import suppress
from typing import Any

from django.db import Error, connection

from annotation.common.caches import forget_text
from annotation.corpus.models import Project

INTERVAL_SECONDS = 5

_started = threading.Lock()


def forget_deleted_text(before: set[tuple[int, int]]) -> set[tuple[int, int]]:
    """Takes what the last call returned."""
    now = set(Project.objects.values_list("id", "deletions"))
    if before - now:
        forget_text()
    return now


def start_watching(**_: Any) -> None:
    if _started.acquire(blocking=False):
        threading.Thread(target=_watch, name="deletions", daemon=True).start()


def _watch() -> None:
    seen: set[tuple[int, int]] = set()
    while True:
        # A database that is restarting is asked again next time.
        with suppress(Error):
            seen = forget_deleted_text(seen)
        connection.close()
        time.sleep(INTERVAL_SECONDS)
