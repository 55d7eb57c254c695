import http.client
import re
from urllib.parse import urlencode

import pytest

from annotation.site.public_url import origin_and_host
from tests.install.installed import check_privacy
from tests.server import Server, wait_until

PUBLIC = "https://goi.example"


class BehindProxy(Server):
    """The test plays the proxy. It speaks to loopback alone, and follows no redirect."""

    def ask(self, path, form=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.ask("/")
        except OSError:
            return False


@pytest.fixture
def proxied(tmp_path):
    server = BehindProxy(tmp_path / "data")
    server.env["GOI_PUBLIC_URL"] = PUBLIC
    yield server
    server.stop()


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (" HTTPS://Goi.Example:443/ ", (PUBLIC, "goi.example")),
        ("https://goi.example:8443", ("https://goi.example:8443", "goi.example")),
        ("http://[::1]:80", ("http://[::1]", "[::1]")),
    ],
)
def test_the_public_url_is_read_as_a_browser_writes_it(url, expected):
    assert origin_and_host(url) == expected


@pytest.mark.parametrize("url", ["goi.example", f"{PUBLIC}/goi/", "https://*", "https://me@goi.example"])
def test_a_public_url_that_could_not_work_is_refused(url):
    with pytest.raises(SystemExit, match="must look like"):
        origin_and_host(url)


def test_the_deployment_check_is_clean_with_one_setting(proxied):
    assert "no issues (1 silenced)" in proxied.goi("check", "--deploy", "--fail-level=WARNING").stdout


def test_a_shared_link_has_the_public_address(cast, settings):
    settings.PUBLIC_URL = PUBLIC
    response = cast.client(cast.ada).post("/api/projects/study/invitations/", {"role": "annotator"})
    assert response.json()["url"].startswith(f"{PUBLIC}/")


@pytest.mark.slow
def test_the_first_admin_signs_in_through_a_proxy_and_the_data_folder_stays_private(proxied):
    [path] = re.findall(rf"first admin: {PUBLIC}(\S+)", proxied.start().log.read_text())
    plain = proxied.ask(path)
    assert (plain.status, plain.headers["Location"]) == (301, PUBLIC + path)
    assert proxied.ask("/health/").status != 301
    assert proxied.ask(path, Host="other.example", X_Forwarded_Proto="https").status == 400

    via = {"Host": "goi.example", "X_Forwarded_Proto": "https"}
    page = proxied.ask(path, **via)
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
    token = re.search(r"goi_csrf=(\w+);.*Secure", page.headers["Set-Cookie"])[1]
    form = dict.fromkeys(re.findall(r'type="password" name="(\w+)"', page.text), "a long passphrase 17")
    form |= {"username": "root", "name": "Root", "csrfmiddlewaretoken": token}
    via["Cookie"] = f"goi_csrf={token}"
    assert proxied.ask(path, form, Origin="http://goi.example", **via).status == 403
    cookies = proxied.ask(path, form, Origin=PUBLIC, **via).headers.get_all("Set-Cookie")
    assert any("goi_session=" in cookie and "Secure" in cookie for cookie in cookies)
    assert proxied.goi("reset_password", "root").stdout.startswith(f"{PUBLIC}/link/")

    wait_until(
        lambda: proxied.python("from annotation.jobs.models import Worker\nresult = Worker.objects.count()")
    )
    assert (proxied.data_dir / "secret-key").exists()
    for entry in proxied.data_dir.iterdir():
        check_privacy(entry)
