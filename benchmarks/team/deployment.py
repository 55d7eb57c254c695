"""Goi's two set-ups, and the ways to break them. Only processes started here are ever signalled."""

import os
import secrets
import sqlite3
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg

from tests.server import GOI, ROOT, Server, wait_until
from tests.services import Postgres, Redis

START_SECONDS = 180


def kill_tree(pid: int) -> None:
    """kill -9 a process and its descendants."""
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        # Stopped first, so that it cannot start a child that the list would miss.
        root.suspend()
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def kill(process: subprocess.Popen[bytes] | None) -> None:
    if process and process.poll() is None:
        kill_tree(process.pid)
        process.wait()


class OneMachine:
    """`goi serve` with its own worker, on SQLite and the filesystem broker."""

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self.server = Server(folder / "data")
        self.server.env["GOI_SECRET_KEY"] = secrets.token_hex(32)
        self.options: list[str] = []
        self.faults: dict[str, Callable[[], None]] = {"web": self.kill_web, "worker": self.kill_worker}
        cleanup.callback(lambda: kill(self.server.process))

    def connect(self) -> Any:
        return sqlite3.connect(self.server.data_dir / "goi.sqlite3", timeout=60, isolation_level=None)

    def rows(self, sql: str) -> list[Any]:
        """Straight from the database, so that no fault in Goi's own reading can hide a loss."""
        with closing(self.connect()) as database:
            return list(database.execute(sql))

    def start(self) -> None:
        self.server.start(*self.options)

    def kill_web(self) -> None:
        kill(self.server.process)
        self.server.start(*self.options)

    def kill_worker(self) -> None:
        """`goi serve` starts the next one."""

        def leaders() -> list[int]:
            # Of the server's children, only a worker leads a session.
            with suppress(ProcessLookupError, psutil.NoSuchProcess):
                children = psutil.Process(self.server.process.pid).children()
                alive = [child.pid for child in children if child.status() != psutil.STATUS_ZOMBIE]
                return [pid for pid in alive if os.getsid(pid) == pid]
            return []

        kill_tree(wait_until(leaders, START_SECONDS)[0])


class ScaledOut(OneMachine):
    """Two web processes and two workers on PostgreSQL and Redis. They share no folder."""

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self.postgres = Postgres(durable=True).start()
        cleanup.callback(self.postgres.close)
        self.redis = Redis().start()
        cleanup.callback(self.redis.stop)
        super().__init__(folder, cleanup)
        self.server.env |= {"DATABASE_URL": self.postgres.new_database(), "REDIS_URL": self.redis.url}
        self.options = ["--no-worker", "--web-processes", "2"]
        self.faults |= {"redis": self.kill_redis, "postgres": self.crash_postgres}
        self.folder = folder
        self.workers: dict[int, subprocess.Popen[bytes]] = {}
        cleanup.callback(lambda: [kill(worker) for worker in self.workers.values()])

    def connect(self) -> Any:
        return psycopg.connect(self.server.env["DATABASE_URL"], autocommit=True)

    def start(self) -> None:
        for number in range(2):
            self.start_worker(number)
        super().start()

    def start_worker(self, number: int) -> None:
        env = {**self.server.env, "GOI_DATA_DIR": str(self.folder / f"worker-{number}")}
        with (self.folder / f"worker-{number}.log").open("a") as log:
            self.workers[number] = subprocess.Popen(
                [*GOI, "worker"], env=env, cwd=ROOT, stdout=log, stderr=log, start_new_session=True
            )

    def kill_worker(self) -> None:
        """One that is running a job, if any is."""
        names = self.rows("SELECT worker FROM jobs_job WHERE state = 'running' ORDER BY priority")
        owners = {
            str(process.pid): number
            for number, worker in self.workers.items()
            if worker.poll() is None
            for process in [psutil.Process(worker.pid), *psutil.Process(worker.pid).children(recursive=True)]
        }
        busy = (owners.get(name.rpartition(":")[2]) for (name,) in names)
        number = next((number for number in busy if number is not None), 0)
        kill(self.workers[number])
        self.start_worker(number)

    def kill_redis(self) -> None:
        """It comes back empty."""
        self.redis.stop()
        self.redis.start()

    def crash_postgres(self) -> None:
        self.postgres.stop()
        self.postgres.start()


SETUPS = {"sqlite": OneMachine, "postgres": ScaledOut}


@contextmanager
def deployed(setup: str) -> Iterator[OneMachine]:
    """Not yet started. Leaving the block ends its processes and removes its files."""
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="goi-team-"))
        yield SETUPS[setup](Path(folder), cleanup)
