"""The dashboard on a large round: python -m benchmarks.dashboard MASTER_FILE [--mentions N]"""

import argparse
import http.client
import re
import tempfile
import threading
import time
from pathlib import Path

from benchmarks.workbench import report, time_saves
from tests.server import Server

PAGE = "/p/bench/agreement/1/"
KEPT_OPEN = 2000

# Made-up labels: 5,000 concepts with a long tail, 15% of answers astray, ten mentions to a document.
SETUP = """
import random
from django.db import transaction
from django.test import Client
from annotation.accounts.models import User
from annotation.common.db import insert_rows
from annotation.corpus.models import Document, Member, Mention, Project, Role
from annotation.labelling.models import Assignment, Label, Round, RoundMention
from annotation.suggestions.models import Suggestion

chance, project, sessions = random.Random(0), Project.objects.get(), []
codes = [concept.code for concept in chance.sample(project.catalogue.vocabulary.concepts, 5000)]
with transaction.atomic():
    users = [User.objects.create_user(name) for name in ("first", "second", "watcher")]
    for user, role in zip(users, (Role.ANNOTATOR, Role.ANNOTATOR, Role.ADJUDICATOR)):
        Member.objects.create(project=project, user=user, role=role)
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        sessions.append(client.session.session_key)
    rows = ((f"d{{i}}", ("CR", "RR")[i % 2]) for i in range({mentions} // 10))
    insert_rows(Document, ["name", "source"], rows, project=project, text="病" * 10)
    rows = [(pk, i, i + 1) for pk in Document.objects.values_list("id", flat=True) for i in range(10)]
    insert_rows(Mention, ["document", "start", "end"], rows, project=project, text="病")
    mentions = list(Mention.objects.order_by("id").values_list("id", "document"))
    truth = chance.choices(codes, [1 / rank for rank in range(1, 5001)], k=len(mentions))
    round = Round.objects.create(project=project, number=1, name="Benchmark")
    rows = ((pk, chance.random() < 0.1) for pk, _ in mentions)
    insert_rows(RoundMention, ["mention", "unaided"], rows, round=round)
    rows = ((pk, '[{{"code": "%s"}}]' % code) for (pk, _), code in zip(mentions, truth))
    insert_rows(Suggestion, ["mention", "candidates"], rows, edition=project.edition)
    for user in users[:2]:
        rows = (
            (*mention, code if chance.random() < 0.85 else chance.choice(codes), chance.randint(900, 20000))
            for mention, code in zip(mentions, truth)
        )
        fields = ["mention", "document", "answer", "active_ms"]
        insert_rows(Assignment, fields, rows, round=round, annotator=user, state="answered")
    rows = list(Assignment.objects.values_list("id", "answer"))
    insert_rows(Label, ["assignment", "answer"], rows, key="k", state="answered", edition=project.edition)
own = Assignment.objects.filter(annotator=users[0]).values_list("id", flat=True)
result = {{"sessions": sessions, "assignments": list(own[:{kept}]), "code": codes[-1]}}
"""


def fetch(server: Server, session: str, query: str = "") -> tuple[float, str]:
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    started = time.perf_counter()
    connection.request("GET", PAGE + query, headers={"Cookie": f"goi_session={session}"})
    response = connection.getresponse()
    body = response.read().decode()
    if response.status not in (200, 204):
        raise SystemExit(f"The dashboard answered {response.status}.")
    return (time.perf_counter() - started) * 1000, body


def watch(server: Server, session: str, part: str, pause: float, stop: threading.Event) -> None:
    """Ask for a fragment as the page's script does."""
    tag = ""
    while not stop.wait(pause):
        if found := re.search(rf'\?{part}=([^"]+)', fetch(server, session, f"?{part}={tag}")[1]):
            tag = found[1]


def run(server: Server, master: Path, mentions: int) -> None:
    server.goi("import_vocabulary", master, "--name", "master")
    server.goi("create_project", "bench", "--vocabulary", "master")
    made = server.python(SETUP.format(mentions=mentions, kept=KEPT_OPEN))
    annotator, _, watcher = made["sessions"]
    assignments = iter(made["assignments"])
    server.start()

    def saves(count: int) -> list[float]:
        times = []
        for _ in range(count):
            times += time_saves(server, annotator, [next(assignments)], made["code"])
            time.sleep(0.02)
        return times

    saves(3)
    for name, query in (("page", ""), ("headline", "?since="), ("intervals and charts", "?details=")):
        print(f"{'First request: ' + name:<46} {fetch(server, watcher, query)[0]:13.1f} ms", flush=True)
    openings, showings = [], []
    for _ in range(10):
        saves(1)
        openings.append(fetch(server, watcher)[0])
        showings.append(saves(1)[0] + 700 + fetch(server, watcher, "?since=")[0])
    report("Open the page after a save", openings, 300)
    report("Save, a whole 700 ms pause, new headline", showings, 2000)
    report("Save, nobody watching", saves(150), 7)

    stop = threading.Event()
    for part, pause in (("since", 0.7), ("details", 1.0)):
        threading.Thread(target=watch, args=(server, watcher, part, pause, stop)).start()
    try:
        report("Save, dashboard open", saves(150), 7)
    finally:
        stop.set()

    def recompute() -> None:
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        started = time.perf_counter()
        url = "/api/projects/bench/rounds/1/agreement/"
        connection.request("GET", url, headers={"Cookie": f"goi_session={watcher}"})
        status = connection.getresponse().status
        print(
            f"{f'Recompute everything (HTTP {status})':<46} {(time.perf_counter() - started) * 1000:13.1f} ms"
        )

    working = threading.Thread(target=recompute)
    working.start()
    times = saves(2)
    while working.is_alive():
        times += saves(1)
    report("Save, during that", times, 7)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("master", type=Path)
    parser.add_argument("--mentions", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder) / "data")
        try:
            run(server, arguments.master.resolve(), arguments.mentions)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
