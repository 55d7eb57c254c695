import logging
from datetime import timedelta
from io import StringIO

import pytest
from axes.models import AccessAttempt
from django.core.management import CommandError, call_command
from django.db import IntegrityError
from django.test import Client
from django.utils import timezone

from annotation.accounts import links
from annotation.accounts.models import AuditEvent, SignInLink, User
from annotation.accounts.people import create_account
from annotation.common.errors import Refusal

pytestmark = pytest.mark.django_db

PASSWORD = "plum-river-42"
NEW_PASSWORD = {"password": "cedar-lamp-77", "password_again": "cedar-lamp-77"}


@pytest.fixture
def mika():
    return create_account(username="Mika", name="", password=PASSWORD)


def sign_in(client, username="Mika", password=PASSWORD, query=""):
    return client.post(f"/sign-in/{query}", {"username": username, "password": password})


def signed_in(client):
    return client.get("/account/").status_code == 200


@pytest.mark.parametrize("typed", ["Mika", "MIKA", "ｍｉｋａ"])
def test_signing_in_forgives_case_and_width_and_is_audited(client, mika, typed):
    assert sign_in(client, typed).url == "/"
    assert AuditEvent.objects.get(action="user.signed_in").actor == mika
    client.post("/sign-out/")
    assert not signed_in(client)


def test_usernames_are_unique_regardless_of_case(mika):
    create_account(username="Émile", name="", password=PASSWORD)
    for username in ("mika", "éMILE"):
        with pytest.raises(Refusal, match="taken"):
            create_account(username=username, name="", password=PASSWORD)
    with pytest.raises(IntegrityError):
        User.objects.create_user("MIKA")


def test_a_placeholder_cannot_sign_in_even_with_a_password(client):
    User.objects.create_user("study/A", password=PASSWORD)
    assert "is wrong" in sign_in(client, "study/A").text
    assert not signed_in(client)


def test_ten_failures_in_any_spelling_lock_the_account_until_a_reset(client, mika):
    for typed in ["mika", "MIKA"] * 5:
        sign_in(client, typed, "wrong")
    response = sign_in(client)
    assert response.status_code == 429
    assert "Too many attempts" in response.text
    Client().post(links.create_reset_link(user=mika, actor=None), NEW_PASSWORD)
    assert sign_in(client, password=NEW_PASSWORD["password"]).status_code == 302


def test_a_failed_attempt_does_not_store_the_link_it_was_heading_for(client, mika):
    sign_in(client, password="wrong", query="?next=/invitation/private/")
    assert "private" not in str(AccessAttempt.objects.values().get())


def test_the_first_admin_link_is_used_up_by_a_valid_post_only(client):
    path = links.create_link(purpose=SignInLink.Purpose.FIRST_ADMIN)
    assert client.get(path).status_code == 200
    assert "too short" in client.post(path, {"username": "a", "password": "x", "password_again": "x"}).text
    assert "differ" in client.post(path, {"username": "a", **NEW_PASSWORD, "password_again": "y"}).text
    assert client.post(path, {"username": "a/b", **NEW_PASSWORD}).context["form"].has_error("username")
    assert client.post(path, {"username": "root", **NEW_PASSWORD}).url == "/"
    assert signed_in(client)
    assert "already been used" in Client().post(path, {"username": "again", **NEW_PASSWORD}).text
    assert list(User.objects.values_list("username", "is_superuser")) == [("root", True)]


def test_the_first_admin_link_is_void_once_there_is_an_admin(client):
    path = links.create_link(purpose=SignInLink.Purpose.FIRST_ADMIN)
    User.objects.create_user("root", is_superuser=True)
    assert "already has an admin" in client.post(path, {"username": "late", **NEW_PASSWORD}).text
    assert User.objects.count() == 1


def test_a_reset_link_from_the_command_works_once_and_ends_other_sessions(client, mika):
    sign_in(client)
    out = StringIO()
    call_command("reset_password", "mika", stdout=out, stderr=StringIO())
    url, other = out.getvalue().strip(), Client()
    assert other.post(url, NEW_PASSWORD).status_code == 302
    assert signed_in(other)
    assert not signed_in(client)
    assert Client().post(url, NEW_PASSWORD).status_code == 410
    with pytest.raises(CommandError, match="no account"):
        call_command("reset_password", "nobody")


def test_demo_links_switch_roles_until_they_expire(client, cast):
    paths = {u: links.create_link(purpose=SignInLink.Purpose.DEMO, user=u) for u in (cast.alice, cast.judy)}
    client.get(paths[cast.alice])
    assert not signed_in(client)
    for user in (cast.alice, cast.judy, cast.alice):
        assert client.post(paths[user], follow=True).context["user"] == user
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert "expired" in client.post(paths[cast.judy]).text
    assert "incomplete" in client.get("/link/unknown/").text


def test_a_server_error_does_not_log_the_link(mika, monkeypatch, caplog):
    path = links.create_reset_link(user=mika, actor=None)
    monkeypatch.setattr(links, "usable_link", lambda secret: 1 / 0)
    with caplog.at_level(logging.ERROR):
        assert Client(raise_request_exception=False).get(path).status_code == 500
    assert caplog.messages == ["Internal Server Error: /link/…/"]
