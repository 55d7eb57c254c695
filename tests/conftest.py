import os
import shutil

import pytest
from django.conf import settings
from django.utils import translation

from annotation.vocabularies.catalogue import load_catalogue
from tests.cast import Cast
from tests.server import Server
from tests.services import Postgres, Redis


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db", "server"} & {*item.fixturenames} or item.get_closest_marker(
            "django_db"
        ):
            item.add_marker("database")


@pytest.fixture(autouse=True)
def _forget_editions():
    # Ids repeat from one test's database to the next.
    load_catalogue.cache_clear()


@pytest.fixture(autouse=True)
def _forget_language():
    # A request leaves its language active in the thread.
    translation.deactivate()


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture(scope="session")
def postgres():
    """A running PostgreSQL that tests share. A test that stops one makes its own."""
    service = Postgres().start()
    yield service
    service.close()


@pytest.fixture
def redis_server():
    """A running, empty Redis."""
    service = Redis().start()
    yield service
    service.stop()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Each process of xdist has its own data folder or PostgreSQL, so the databases need no suffix."""
    if settings.TEST_DATABASE == "postgres":
        settings.DATABASES["default"].update(HOST="127.0.0.1", PORT=request.getfixturevalue("postgres").port)


@pytest.fixture
def server(request, tmp_path):
    """A real `goi serve`, not yet started, on its own data folder and database."""
    server = Server(tmp_path / "data")
    if settings.TEST_DATABASE == "postgres":
        server.env["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    yield server
    server.stop()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    # A busy machine is slow, not wrong.
    expect.set_options(timeout=20_000)
    path = os.environ.get("GOI_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH or in GOI_CHROMIUM")
    # Playwright keeps an event loop running, which Django mistakes for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser):
    """Open a URL in a fresh browser profile. The test fails on any script error or blocked resource."""
    contexts, errors = [], []

    def visit(url, *, session=None, locale="en-US"):
        context = browser.new_context(locale=locale, viewport={"width": 1366, "height": 768})
        contexts.append(context)
        context.set_default_timeout(20_000)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and errors.append(line.text)
        )
        if session:
            context.add_cookies(
                [{"name": "goi_session", "value": session, "domain": "127.0.0.1", "path": "/"}]
            )
        page = context.new_page()
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
