import pytest

from annotation.jobs.registry import Kind, Outcome, kinds


@pytest.fixture
def handle(db, monkeypatch):
    """Register a function as the handler of the job kind "test"."""

    def register(handler):
        monkeypatch.setitem(kinds(), "test", Kind(handler, "A test job", background=False))

    register(lambda run: Outcome())
    return register
