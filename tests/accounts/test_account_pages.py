import pytest
from django.test import Client

from annotation.accounts.models import ApiToken, AuditEvent, User
from annotation.accounts.tokens import create_token


def call_api(secret):
    return Client().get("/api/projects/", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_a_token_is_shown_once_and_works_until_its_owner_revokes_it(cast):
    client = cast.client(cast.alice)
    response = client.post("/account/", {"action": "token", "purpose": "script"})
    secret = response.context["secret"]
    assert secret in response.text
    assert "messages" not in response.cookies
    assert secret not in client.get("/account/").text
    assert secret not in str([dict(client.session), *AuditEvent.objects.values(), *ApiToken.objects.values()])
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert cast.client(cast.bob).post(revoke).status_code == 404
    assert call_api(secret) == 200
    client.post(revoke)
    assert call_api(secret) == 401


def test_changing_the_password_needs_the_current_one_and_keeps_only_this_session(cast):
    cast.alice.set_password("plum-river-42")
    cast.alice.save()
    here, elsewhere = cast.client(cast.alice), cast.client(cast.alice)
    change = {"action": "password", "password": "cedar-lamp-77", "password_again": "cedar-lamp-77"}
    assert "not your current" in here.post("/account/", {**change, "current_password": "no"}).text
    here.post("/account/", {**change, "current_password": "plum-river-42"})
    assert User.objects.get(username="alice").check_password("cedar-lamp-77")
    assert [c.get("/account/").status_code for c in (here, elsewhere)] == [200, 302]


def test_a_display_name_stays_text(cast):
    cast.client(cast.alice).post("/account/", {"action": "rename", "name": '<b>"有栖"'})
    page = cast.client(cast.root).post("/users/", {"reset": "alice"}).text
    assert "link for &lt;b&gt;&quot;有栖" in page
    assert "<b>" not in page


def test_only_a_site_admin_manages_accounts(cast):
    assert Client().get("/users/").status_code == 302
    client = cast.client(cast.ada)
    assert client.get("/users/").status_code == 403
    assert client.post("/users/", {"reset": "root"}).status_code == 403
    assert client.post(f"/users/{cast.ada.pk}/", {"action": "grant"}).status_code == 403


def test_placeholders_are_neither_listed_nor_changeable(cast):
    placeholder = User.objects.create_user("study/A", is_active=False)
    client = cast.client(cast.root)
    assert "study/A" not in client.get("/users/").text
    assert client.post("/users/", {"reset": "study/A"}).status_code == 404
    assert client.post(f"/users/{placeholder.pk}/", {"action": "reactivate"}).status_code == 404


def test_deactivation_stops_sessions_tokens_and_links(cast):
    root, alice = cast.client(cast.root), cast.client(cast.alice)
    token = create_token(user=cast.alice, name="script")
    link = root.post("/users/", {"reset": "alice"}).context["secret"]
    root.post(f"/users/{cast.alice.pk}/", {"action": "deactivate"})
    assert (alice.get("/").status_code, call_api(token), Client().get(link).status_code) == (302, 401, 410)
    root.post(f"/users/{cast.alice.pk}/", {"action": "reactivate"})
    assert call_api(token) == 200


@pytest.mark.parametrize("action", ["deactivate", "withdraw"])
def test_the_last_site_admin_stays(cast, action):
    client, own = cast.client(cast.root), f"/users/{cast.root.pk}/"
    assert "only site admin" in client.post(own, {"action": action}, follow=True).text
    client.post(f"/users/{cast.ada.pk}/", {"action": "grant"})
    client.post(own, {"action": action})
    assert User.objects.get(is_superuser=True, is_active=True) == cast.ada
