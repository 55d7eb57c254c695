"""Schemathesis sends each operation what its schema allows, and what it forbids. None may answer 500."""

import os

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.urls import resolve
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from annotation.accounts.tokens import create_token
from tests.site.walk import all_urls

EXAMPLES = int(os.environ.get("GOI_FUZZ_ROUNDS", "6"))


@pytest.fixture
def one_connection():
    """As Django's own test client does, so that requests see the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.slow
def test_no_operation_answers_with_a_server_error(cast, one_connection, settings):
    settings.ALLOWED_HOSTS = ["*"]
    finished = cast.open_round(mentions=cast.project.mentions.filter(document__name="d1"))
    for person, answer in ((cast.alice, "T1"), (cast.bob, "T2")):
        cast.label(finished, person, "腫瘤", answer)
        cast.submit(finished, person)
    urls = all_urls(cast, finished, cast.alice).values()
    known = {
        name: value
        for url in urls
        if "/study/" in url or "/jobs/" in url
        for name, value in resolve(url).kwargs.items()
    }
    headers = {
        user: {"Authorization": f"Bearer {create_token(user=user, name='t')}"}
        for user in (cast.root, cast.alice)
    }
    schema = schemathesis.openapi.from_wsgi(
        "/api/schema/", get_wsgi_application(), headers=headers[cast.root]
    )
    statuses, failures = set(), {}

    for operation in (result.ok() for result in schema.get_all_operations()):
        caller = cast.alice if "/work/" in operation.path or "/assignments/" in operation.path else cast.root

        def send(case, use_known_ids, operation=operation, caller=caller):
            names = case.path_parameters or {}
            case.path_parameters = {
                n: known.get(n, 1) if use_known_ids or n == "slug" else v for n, v in names.items()
            }
            with transaction.atomic():
                status = case.call(headers=headers[caller]).status_code
                transaction.set_rollback(True)
            statuses.add(status)
            if status >= 500:
                failures[operation.label] = (case.path_parameters, case.query, case.body)

        cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])
        fuzz(send, cases)

    assert failures == {}
    assert {200, 400, 404} <= statuses


def fuzz(send, cases):
    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.sampled_from([True, True, False]))
    def run(case, use_known_ids):
        send(case, use_known_ids)

    run()
