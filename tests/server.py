"""A real `goi serve` in a child process, on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import textwrap
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GOI = [sys.executable, str(ROOT / "manage.py")]
# How the variables begin that point Goi, Celery and libpq at the caller's own servers.
SERVICE_VARIABLES = ("DATABASE_URL", "REDIS_URL", "CELERY_", "PG")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


class Server:
    def __init__(self, data_dir):
        self.data_dir = Path(data_dir)
        self.data_dir.mkdir(parents=True, exist_ok=True)
        self.log = self.data_dir.with_suffix(".log")
        self.process = None
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(SERVICE_VARIABLES)}
        self.env["GOI_DATA_DIR"] = str(self.data_dir)

    def goi(self, *args, check=True):
        """Run a command on this server's data folder."""
        result = subprocess.run(
            [*GOI, *map(str, args)], env=self.env, cwd=ROOT, capture_output=True, text=True
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    def python(self, code):
        """Run code against this server's database, and return what it leaves in `result`."""
        script = (
            "from annotation.common.commands import migrate_if_needed\nmigrate_if_needed()\nresult = None\n"
            f"{textwrap.dedent(code)}\nimport json\nprint(json.dumps(result))"
        )
        return json.loads(self.goi("shell", "--no-imports", "-c", script).stdout)

    def add_cast(self, then=""):
        """Store `tests.cast.Cast` as `cast`, run `then`, and return each person's session by username."""
        return self.python(
            f"from tests.cast import *\ncast = Cast()\n{textwrap.dedent(then)}\n"
            "result = {u.username: cast.client(u).session.session_key for u in User.objects.all()}"
        )

    def start(self, *options):
        with self.log.open("w") as log:
            command = [*GOI, "serve", "--port", str(self.port), *options]
            self.process = subprocess.Popen(
                command, env=self.env, stdout=log, stderr=log, start_new_session=True
            )
        wait_until(self.answers)
        return self

    def answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            return opener.open(f"{self.url}/static/common/icon.svg", timeout=10).status == 200
        except OSError:
            return False

    def stop(self):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
            try:
                self.process.wait(15)
            except subprocess.TimeoutExpired:
                os.killpg(self.process.pid, signal.SIGKILL)
                raise
