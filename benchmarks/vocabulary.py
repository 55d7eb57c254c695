"""A large vocabulary in a running server: python -m benchmarks.vocabulary MASTER_FILE [--concepts N]

The concepts are synthetic: the master's names behind made-up qualifiers. Memory is read from /proc (Linux).
"""

import argparse
import http.client
import json
import random
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from normalizers.formats import read_vocabulary, write_table
from normalizers.vocabulary import Concept
from tests.server import Server

SEED = 5
NAMES_TYPED = 40
KANA = "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモラリルレロ"
# Any value will do, as long as cookie and header agree.
CSRF = "benchmark".ljust(32, "0")


def synthetic_rows(master: list[Concept], count: int) -> Iterator[tuple[str, ...]]:
    """Each concept has two synonyms, a reading and an ICD-10 code."""
    chance = random.Random(SEED)
    for number in range(count):
        base, word = master[number % len(master)], "".join(chance.choices(KANA, k=4))
        synonyms = f"{base.name}（{word}）|{word}性{base.name}"
        reading = word + "ガタ" + "".join(base.readings[:1])
        yield f"S{number:07}", f"{word}型{base.name}", synonyms, reading, "|".join(base.icd10)


def queries(master: list[Concept]) -> list[str]:
    """Names key by key, with a typo and as two words; readings, codes, and words that match nothing."""
    chance = random.Random(SEED)
    typed = ["c3", "C34", "k", "S00123", "S0499999", "性 型", "癌 骨折", "ゑゐゑ", "qzx", "鰯"]
    for concept in chance.sample(master, NAMES_TYPED):
        name = concept.name
        typed += [name[:length] for length in range(1, min(len(name), 8) + 1)]
        typed += [f"{name[:2]}鰯{name[3:]}", f"{name[-2:]} {name[:2]}", *concept.readings[:1]]
    return typed


class Client:
    def __init__(self, server: Server, session: str) -> None:
        self._port = server.port
        self._headers = {"Cookie": f"goi_session={session}; goi_csrf={CSRF}", "X-CSRFToken": CSRF}

    def ask(self, path: str, form: dict[str, Any] | None = None) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=600)
        if form is None:
            connection.request("GET", path, headers=self._headers)
        else:
            headers = {**self._headers, "Content-Type": MULTIPART_CONTENT}
            connection.request("POST", path, encode_multipart(BOUNDARY, form), headers)
        response = connection.getresponse()
        body = response.read()
        assert response.status < 400, body
        return json.loads(body) if path.startswith("/api/") else body

    def search_ms(self, slug: str, query: str) -> float:
        started = time.perf_counter()
        self.ask(f"/api/projects/{slug}/concepts/?{urlencode({'q': query})}")
        return 1000 * (time.perf_counter() - started)


def peak_megabytes(pid: int) -> list[int]:
    """Of this process and every one below it."""
    folder = Path(f"/proc/{pid}")
    peak = re.findall(r"VmHWM:\s+(\d+)", (folder / "status").read_text())
    children = [int(child) for task in folder.glob("task/*/children") for child in task.read_text().split()]
    return [int(size) // 1024 for size in peak] + [size for pid in children for size in peak_megabytes(pid)]


def summary(times: list[float]) -> str:
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"median {statistics.median(times):.0f}, p95 {p95:.0f}, worst {max(times):.0f} ms (n={len(times)})"


def measure(server: Server, client: Client, master: list[Concept], count: int) -> None:
    table = write_table(["code", "name", "synonyms", "reading", "icd10"], synthetic_rows(master, count))
    client.search_ms("study", "肺癌")
    started, steps = time.perf_counter(), set()
    job = client.ask("/api/vocabularies/", {"name": "large", "file": SimpleUploadedFile("large.csv", table)})
    while not job["finished_at"]:
        time.sleep(0.5)
        job = client.ask(job["url"])
        steps.add(job["done"])
    imported = time.perf_counter()
    assert job["state"] == "done", job
    print(f"import of {len(table) >> 20} MB: {imported - started:.1f} s, {len(steps)} steps of progress seen")
    print(*job["notes"], flush=True)

    edition = client.ask("/api/vocabularies/")[-1]["id"]
    client.ask("/projects/new/", {"slug": "large", "name": "Large", "edition": edition})
    meanwhile = [client.search_ms("study", "肺癌")]
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.search_ms, "large", "肺癌")
        while not first.done() or len(meanwhile) < 2:
            meanwhile.append(client.search_ms("study", "肺癌"))
            time.sleep(0.1)
        first.result()
    print(f"searchable {time.perf_counter() - imported:.1f} s after the import")
    print(f"search in another edition meanwhile: {summary(meanwhile)}")
    timed = sorted((client.search_ms("large", query), query) for query in queries(master))
    print(f"search: {summary([ms for ms, _ in timed])}; slowest: {[query for _, query in timed[-5:]]}")
    print(f"peak MB of the server's processes: {sorted(peak_megabytes(server.process.pid), reverse=True)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("master", type=Path)
    parser.add_argument("--concepts", type=int, default=500_000)
    args = parser.parse_args()
    # Only for Django's multipart encoder; the server has its own settings.
    settings.configure()
    master = read_vocabulary(args.master.read_bytes(), args.master.name).vocabulary.concepts
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder) / "data")
        session = server.add_cast()["root"]
        try:
            measure(server.start(), Client(server, session), master, args.concepts)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
