import signal
import threading
from typing import Any

from annotation.common.commands import GoiCommand
from annotation.site.processes import WorkerKeeper


class Command(GoiCommand):
    help = "Run a worker alone until Ctrl-C."

    def handle(self, **_: Any) -> None:
        stopped = threading.Event()
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: stopped.set())
        self.say("The worker is starting. Ctrl-C stops it.")
        with WorkerKeeper():
            stopped.wait()
