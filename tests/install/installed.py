"""Installs Goi into a clean environment outside the checkout, and does the main job over HTTP.

python -m tests.install.installed wheel|git
"""

import http.cookiejar
import json
import re
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin

from tests.server import ROOT, Server, wait_until

UV = Path(sys.executable).with_name("uv")
API = "/api/projects/demo"


class Installed(Server):
    def start(self, goi):
        for name in ("PYTHONPATH", "DJANGO_SETTINGS_MODULE", "GOI_PUBLIC_URL"):
            self.env.pop(name, None)
        command = [goi, "serve", "--demo", "--port", str(self.port)]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, env=self.env, cwd=self.data_dir, stdout=log, stderr=log, start_new_session=True
            )
        # A new environment compiles each module as it is first imported.
        wait_until(self.answers, 300)


class Visitor:
    """Signs in by link. Any status but success raises."""

    def __init__(self, link):
        self.link, self.cookies = link, http.cookiejar.CookieJar()
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.cookies)
        )
        self.text(link)
        self.text(link, {})

    def text(self, path, body=None):
        headers = {"X-CSRFToken": {cookie.name: cookie.value for cookie in self.cookies}.get("goi_csrf", "")}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            urljoin(self.link, path), data, headers | {"Content-Type": "application/json"}
        )
        with self.opener.open(request, timeout=120) as response:
            return response.read().decode()

    def api(self, path, body=None):
        return json.loads(self.text(API + path, body))

    def page(self, path):
        """Load a page, its static files and what those import. Returns the page and the files' paths."""
        html, loaded = self.text(path), set()
        waiting = set(re.findall(r'(?:src|href)="(/static/[^"]+)"', html))
        while waiting:
            loaded.add(file := waiting.pop())
            imports = re.findall(r'(?:from|import) "(\.[^"]+)"', self.text(file))
            waiting |= {urljoin(file, name) for name in imports} - loaded
        return html, loaded


def install(source, folder):
    if source == "wheel":
        subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
        [package] = folder.glob("*.whl")
    else:
        package = f"goi @ git+{ROOT.as_uri()}"
    venv = folder / "venv"
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, venv], cwd=folder, check=True)
    pins = ["--constraint", ROOT / "requirements.txt"]
    subprocess.run(
        [UV, "pip", "install", "--quiet", "--python", venv, *pins, package], cwd=folder, check=True
    )
    return venv


def check_files(venv):
    [packages] = venv.glob("lib/*/site-packages")
    listing = ["git", "ls-tree", "-r", "--name-only", "HEAD", "annotation", "normalizers"]
    committed = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    assert any(name.endswith(".npz") for name in committed)
    missing = [name for name in committed if not (packages / name).exists()]
    assert not missing, missing


def check_main_job(server):
    links = dict(re.findall(r"(.+): (http\S+/link/\S+)", server.log.read_text()))
    annotator, admin = Visitor(links["Annotator A"]), Visitor(links["Admin"])
    html, files = annotator.page("/p/demo/work/2/")
    assert "ガイドライン" in html
    assert "/static/common/dom.js" in files

    work = "/rounds/2/work/"
    waiting = [row["id"] for row in annotator.api(work)["documents"] if not row["submitted"]]

    def suggested():
        for document_id in waiting:
            for advice in annotator.api(f"{work}{document_id}/")["advice"]:
                if advice["candidates"]:
                    return document_id, advice["assignment"], advice["candidates"][0]["code"]
        return None

    document_id, assignment, code = wait_until(suggested, 300)
    annotator.api(f"/assignments/{assignment}/labels/", {"key": "installed", "concepts": [code]})
    mentions = annotator.api(f"{work}{document_id}/")["mentions"]
    assert [m["verdict"]["concepts"] for m in mentions if m["assignment"] == assignment] == [[code]]

    assert "一致率" in admin.page("/p/demo/agreement/1/")[0]
    assert 0 < admin.api("/rounds/1/agreement/")["overall"]["accuracy"] < 1
    gold = admin.text(f"{API}/export/", {"subset": "gold", "format": "jsonl"}).splitlines()
    assert any(mention["concepts"] for line in gold for mention in json.loads(line)["mentions"])
    assert "Traceback" not in server.log.read_text()


def check_privacy(top):
    for path in (top, *top.rglob("*")):
        # The broker's files come and go.
        with suppress(FileNotFoundError):
            assert not path.stat().st_mode & 0o077, f"others can read {path}"


def main(source):
    with tempfile.TemporaryDirectory(prefix="goi-install-") as folder:
        venv = install(source, Path(folder))
        check_files(venv)
        server = Installed(Path(folder) / "data")
        try:
            server.start(venv / "bin" / "goi")
            check_main_job(server)
            check_privacy(server.data_dir / "demo")
        except BaseException:
            print(server.log.read_text(), file=sys.stderr)
            raise
        finally:
            server.stop()
    print(f"Installed from {source}, the demo does the main job.")


if __name__ == "__main__":
    main(*sys.argv[1:])
