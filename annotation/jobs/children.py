"""What child processes need before Django is set up, so no model is imported here."""

import multiprocessing
import os
import secrets
import socket
import threading


def exit_with_parent() -> None:
    """An orphan would hold the port or keep taking jobs after its parent was killed."""
    parent = multiprocessing.parent_process()

    def watch() -> None:
        if parent:
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def new_worker_id() -> str:
    """Containers can have equal host names and pids."""
    return f"{socket.gethostname()[:60]}:{secrets.token_hex(4)}"


def lane_name(worker_id: str, pid: int | None) -> str:
    return f"{worker_id}:{pid}"


def run_second_lane(worker_id: str) -> None:
    exit_with_parent()
    import django

    django.setup()
    from annotation.jobs.lanes import work_until_idle

    work_until_idle(lane_name(worker_id, os.getpid()))
