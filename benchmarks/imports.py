"""Importing documents inside a running server: python -m benchmarks.imports [--large N]"""

import argparse
import http.client
import json
import random
import statistics
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any

from tests.server import Server

SMALL = 2000
REPEATS = 5
BOUNDARY = "goi-benchmark"
CSRF = "b" * 32
TERMS = ("腫瘤", "肺癌", "黄疸", "肝障害", "胸水")
FILLER = "右左上下葉に認めるがなしと考えられ経過観察前回比較増大縮小、。"
# Suggestions are a job of their own, and the worker is to be otherwise idle: a stand-in holds their key.
SETUP = """
from annotation.corpus.models import Member, Project
from annotation.jobs.models import Job, Worker
for number in range({count}):
    project = Project.objects.create(slug=f"p{{number}}", name="Benchmark", edition=cast.project.edition)
    Member.objects.create(project=project, user=cast.ada, role="admin")
    Job.objects.create(key=f"suggestions:{{project.pk}}", state="running", worker="x")
Job.objects.filter(state="queued").delete()
Worker.objects.create(name="x", seen_at="2100-01-01T00:00Z")
"""


def documents(count: int) -> bytes:
    """Each has 550 characters and five mentions."""
    pick = random.Random(0)
    lines = []
    for number in range(count):
        text, mentions = "", []
        for term in TERMS:
            text += "".join(pick.choices(FILLER, k=110 - len(term)))
            mentions.append({"start": len(text), "end": len(text) + len(term)})
            text += term
        record = {"id": f"d{number}", "text": text, "mentions": mentions}
        lines.append(json.dumps(record, ensure_ascii=False, separators=(",", ":")))
    return "\n".join(lines).encode()


def call(server: Server, session: str, path: str, body: bytes | None = None) -> Any:
    headers = {
        "Cookie": f"goi_session={session}; goi_csrf={CSRF}",
        "X-CSRFToken": CSRF,
        "Content-Type": f"multipart/form-data; boundary={BOUNDARY}",
        "Accept-Language": "en",
    }
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("POST" if body else "GET", path, body, headers)
    response = connection.getresponse()
    assert response.status < 300, response.read()
    return json.load(response)


def run_import(
    server: Server, session: str, slug: str, data: bytes, poll: float
) -> tuple[float, Counter[str]]:
    """Seconds from the request to the job's end, and how many distinct steps of each stage were seen."""
    head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="a.jsonl"\r\n\r\n'
    body = head.encode() + data + f"\r\n--{BOUNDARY}--\r\n".encode()
    started = time.time()
    job = call(server, session, f"/api/projects/{slug}/imports/documents/", body)
    seen = set()
    while not job["finished_at"]:
        time.sleep(poll)
        job = call(server, session, job["url"])
        seen.add((job["stage"], job["done"]))
    assert job["state"] == "done", job["notes"]
    finished = datetime.fromisoformat(job["finished_at"]).timestamp()
    return finished - started, Counter(stage for stage, _ in seen if stage)


def peak_megabytes(session_id: int) -> list[int]:
    """Of each of the server's processes. Linux only."""
    peaks = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if int((process / "stat").read_text().rpartition(")")[2].split()[3]) == session_id:
                peaks.append(int((process / "status").read_text().split("VmHWM:")[1].split()[0]) // 1024)
        except (OSError, IndexError):
            continue
    return sorted(peaks, reverse=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", type=int, default=100_000, help="0 to leave the large import out")
    large = parser.parse_args().large
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder) / "data")
        session = server.add_cast(SETUP.format(count=REPEATS + 2))["ada"]
        try:
            server.start()
            data = documents(SMALL)
            first, *times = (run_import(server, session, f"p{n}", data, 0.3)[0] for n in range(REPEATS + 1))
            print(
                f"{SMALL:,} documents: median {statistics.median(times):.3f} s, best {min(times):.3f} s; "
                f"{first:.3f} s for the first, as the server starts",
                flush=True,
            )
            if large:
                data = documents(large)
                seconds, stages = run_import(server, session, f"p{REPEATS + 1}", data, 0.4)
                print(f"{large:,} documents ({len(data) / 2**20:.0f} MB): {seconds:.1f} s")
                print(f"Steps of progress seen: {dict(stages)}")
                print(f"Peak memory of each process, MB: {peak_megabytes(server.process.pid)}")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
