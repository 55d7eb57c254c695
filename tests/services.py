"""Real PostgreSQL and Redis servers on loopback, each with a throwaway folder."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest
import redis

from tests.server import wait_until


def required(program, *folders):
    path = shutil.which(program, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}")
    return Path(path)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    """Without `durable` it skips syncing to disk, which only a test of crashes needs."""

    def __init__(self, *, durable=False):
        self.programs = required(
            "initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        ).parent
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="goi-postgres-")), free_port()
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync={'on' if durable else 'off'}"
        # Servers usually sort as a dictionary does, where SQLite goes by code point.
        locale = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en-US"]
        self.run("initdb", "--username=goi", "--auth=trust", "--no-sync", *locale)

    def run(self, program, *args):
        command = [self.programs / program, "-D", self.folder / "data", *args]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self.run("pg_ctl", "start", "--wait", "-o", self.options, "-l", self.folder / "log")
        return self

    def stop(self):
        """At once, as in a crash."""
        self.run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def new_database(self):
        name, server = f"goi_{uuid.uuid4().hex}", f"postgres://goi@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


class Redis:
    def __init__(self):
        self.program, self.port = required("redis-server"), free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=tempfile.gettempdir(), stdout=subprocess.DEVNULL)
        wait_until(self.answers)
        return self

    def answers(self):
        try:
            return redis.Redis.from_url(self.url).ping()
        except redis.ConnectionError:
            return False

    def stop(self):
        """At once, as in a crash."""
        self.process.kill()
        self.process.wait()
