"""The web server and the worker that `goi serve` and `goi worker` keep running."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from annotation.jobs.children import exit_with_parent, new_worker_id

logger = logging.getLogger(__name__)

WEB_THREADS = 4
RESTART_PAUSE_SECONDS = 1


def _work(worker_id: str) -> None:
    # Ctrl-C reaches the whole process group, and stopping the worker is the parent's task.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.setsid()
        # Annotators' requests come before background work.
        os.nice(10)
    exit_with_parent()
    import django

    django.setup()
    from annotation.jobs.celery import run_worker

    os.environ["C_FORCE_ROOT"] = "1"
    run_worker(worker_id)


class WorkerKeeper:
    """Runs a Celery worker in a child process, and starts another whenever it dies."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep, daemon=True)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def _keep(self) -> None:
        from django.db import connection

        from annotation.jobs.workers import forget_worker

        # The first pause also lets the web process load before the worker competes for a core.
        while not self._stopping.wait(RESTART_PAUSE_SECONDS):
            worker_id = new_worker_id()
            context = multiprocessing.get_context("spawn")
            worker = context.Process(target=_work, args=[worker_id], name="goi-worker")
            worker.start()
            # Not `join`, which waits on a pipe that the second lane may hold open.
            while worker.is_alive() and not self._stopping.wait(0.1):
                pass
            if not self._stopping.is_set():
                logger.warning("The worker stopped. Starting another.")
            # A job cut short runs again, so nothing is gained by waiting for it.
            worker.kill()
            if worker.pid and hasattr(os, "killpg"):
                # Its second lane is in its process group.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(worker.pid, signal.SIGKILL)
            worker.join()
            try:
                forget_worker(worker_id)
            except Exception:
                logger.warning("The worker's record could not be removed.", exc_info=True)
            connection.close()


def _load_application() -> Callable[..., Any]:
    from django.core.wsgi import get_wsgi_application
    from django.urls import reverse

    exit_with_parent()
    application = get_wsgi_application()
    # Imports every view, which the first visitor would otherwise wait for.
    reverse("home")
    threading.Thread(target=_warm_up, daemon=True).start()
    return application


def _warm_up() -> None:
    """Build the search indexes now, so that no annotator's first keystroke waits for one."""
    from django.db import connection

    from annotation.corpus.models import Project
    from annotation.vocabularies.catalogue import EDITIONS_KEPT, catalogue

    for edition_id in (
        Project.objects.order_by("-edition").values_list("edition", flat=True).distinct()[:EDITIONS_KEPT]
    ):
        catalogue(edition_id).index.search("-")
    connection.close()


def serve_web(address: str, port: int, processes: int) -> None:
    """Serve until Ctrl-C. There is no access log, as a URL can hold a search for a patient's words."""
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces
    from granian.log import LogLevels

    server = Granian(
        "goi",
        address=address,
        port=port,
        workers=processes,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        blocking_threads=WEB_THREADS,
        respawn_failed_workers=True,
        workers_kill_timeout=3,
        log_level=LogLevels.error,
    )
    server.serve(target_loader=_load_application, wrap_loader=False)
