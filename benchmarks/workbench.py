"""How long an annotator waits: python -m benchmarks.workbench MASTER_FILE DOCUMENTS.jsonl"""

import argparse
import http.client
import json
import os
import shutil
import statistics
import tempfile
import time
import uuid
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.server import Server, wait_until

SAMPLES = 100
OPENINGS = 11
LONG_DOCUMENT_MENTIONS = 1000

SETUP = """
from django.test import Client
from annotation.accounts.models import User
from annotation.corpus.documents import add_documents
from annotation.corpus.models import Member, Project, Role
from annotation.guidelines.starter import add_starter_rules
from annotation.labelling.rounds import open_round
from normalizers.documents import Document, Mention

project = Project.objects.get()
add_starter_rules(project=project, actor=None, language="ja")
user = User.objects.create_user("annotator")
Member.objects.create(project=project, user=user, role=Role.ANNOTATOR)
texts = list(project.mentions.order_by("id").values_list("text", flat=True))
text, mentions = "", []
for i in range({mentions}):
    name = texts[i % len(texts)]
    mentions.append(Mention(len(text), len(text) + len(name), name))
    text += name + "について経過を確認した。"
add_documents(project=project, documents=[Document("benchmark-long", text, mentions=mentions)])
long = project.mentions.filter(document__name="benchmark-long")
usual, _ = (
    open_round(project=project, name="Benchmark", mentions=chosen, annotators=[user], actor=None)
    for chosen in (project.mentions.exclude(pk__in=long), long)
)
client = Client()
client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
result = {{
    "session": client.session.session_key,
    "texts": texts,
    "assignments": list(usual.assignments.order_by("-id").values_list("id", flat=True)),
    "code": project.catalogue.vocabulary.concepts[0].code,
}}
"""

# Each timing ends in the first task after the frame that shows the change.
PROBES = """
const afterPaint = (then) => requestAnimationFrame(() => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => then(performance.now());
  port2.postMessage(0);
});
const listChanged = (selector) => new Promise((resolve) => {
  const observer = new MutationObserver((changes) => {
    if (!changes.some(({ target }) => target.matches?.(selector))) return;
    observer.disconnect();
    afterPaint(resolve);
  });
  observer.observe(document, { childList: true, subtree: true });
});
window.opened = listChanged("#options");
window.watch = (type) => {
  const started = new Promise((resolve) =>
    addEventListener(type, (event) => resolve(event.timeStamp), { once: true, capture: true }));
  window.elapsed = Promise.all([started, listChanged("#options")]).then(([start, end]) => end - start);
};
"""


def open_screen(browser: Browser, url: str, session: str) -> Page:
    """In a new profile, and so with an empty cache."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, locale="ja-JP")
    context.add_cookies([{"name": "goi_session", "value": session, "domain": "127.0.0.1", "path": "/"}])
    context.add_init_script(PROBES)
    page = context.new_page()
    # Starting the profile's processes is no part of opening the screen.
    page.wait_for_timeout(500)
    page.goto(url)
    return page


def time_openings(browser: Browser, url: str, session: str) -> list[float]:
    times = []
    for _ in range(OPENINGS):
        page = open_screen(browser, url, session)
        times.append(page.evaluate("opened"))
        page.context.close()
    return times


def time_keys(page: Page) -> list[float]:
    times: list[float] = []
    while len(times) < SAMPLES and not page.is_visible("#finished"):
        page.wait_for_timeout(100)
        if page.is_visible("#reviewing"):
            page.keyboard.press("l")
            continue
        key = "1" if page.locator(".option").count() else "n"
        page.evaluate("watch('keydown')")
        page.keyboard.press(key)
        times.append(page.evaluate("elapsed"))
    return times


def time_search(page: Page, texts: list[str]) -> list[float]:
    """Type real mentions, a character at a time."""
    times: list[float] = []
    for text in dict.fromkeys(texts):
        page.keyboard.press("/")
        for character in text:
            page.evaluate("watch('beforeinput')")
            page.keyboard.insert_text(character)
            times.append(page.evaluate("elapsed"))
            page.wait_for_timeout(50)
        page.keyboard.press("Escape")
        if len(times) >= SAMPLES:
            break
    return times


def time_saves(server: Server, session: str, assignments: list[int], code: str) -> list[float]:
    token = uuid.uuid4().hex
    headers = {
        "Content-Type": "application/json",
        "Cookie": f"goi_session={session}; goi_csrf={token}",
        "X-CSRFToken": token,
    }
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    times = []
    for assignment in assignments[: 2 * SAMPLES]:
        label: dict[str, object] = {
            "key": uuid.uuid4().hex,
            "concepts": [code],
            "candidates": [code] * 9,
            "previous": "",
        }
        label |= {"picked_by": "suggestion", "rank": 1, "active_ms": 900, "guideline_version": 1}
        started = time.perf_counter()
        url = f"/api/projects/bench/assignments/{assignment}/labels/"
        connection.request("POST", url, json.dumps(label).encode(), headers)
        response = connection.getresponse()
        body = response.read()
        times.append((time.perf_counter() - started) * 1000)
        if response.status != 200:
            raise SystemExit(f"The save failed: {body!r}")
    return times


def report(name: str, times: list[float], target: int) -> None:
    median, slow = statistics.median(times), statistics.quantiles(times, n=10, method="inclusive")[-1]
    print(
        f"{name:<46} median {median:6.1f} ms  p90 {slow:6.1f}  n {len(times):3}  target {target}", flush=True
    )


def run(server: Server, master: Path, documents: Path) -> None:
    server.goi("import_vocabulary", master, "--name", "master")
    server.goi("create_project", "bench", "--vocabulary", "master")
    server.goi("import_documents", documents, "--project", "bench")
    made = server.python(SETUP.format(mentions=LONG_DOCUMENT_MENTIONS))
    session = made["session"]
    server.start()
    unfinished = (
        "from annotation.jobs.models import Job\nresult = Job.objects.filter(finished_at=None).count()"
    )
    wait_until(lambda: server.python(unfinished) == 0, 600)
    usual, long = (f"{server.url}/p/bench/work/{number}/" for number in (1, 2))

    with sync_playwright() as playwright:
        path = os.environ.get("GOI_CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        report("Open the screen, empty cache", time_openings(browser, usual, session), 300)
        report("  with 1,000 mentions", time_openings(browser, long, session), 300)
        page = open_screen(browser, usual, session)
        report("Keystroke to search results painted", time_search(page, made["texts"]), 40)
        report("Key to next mention painted", time_keys(page), 20)
        page.goto(long)
        report("  with 1,000 mentions", time_keys(page), 20)
        page = open_screen(browser, usual, session)
        resources = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.toJSON())")
        size = sum(entry["decodedBodySize"] for entry in resources if entry["name"].endswith(".js"))
        browser.close()
    report("Save over HTTP", time_saves(server, session, made["assignments"], made["code"]), 7)
    print(f"{'JavaScript, uncompressed':<46} {size / 1e6:.3f} MB  target 0.1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("master", type=Path)
    parser.add_argument("documents", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder) / "data")
        try:
            run(server, arguments.master.resolve(), arguments.documents.resolve())
        finally:
            server.stop()


if __name__ == "__main__":
    main()
