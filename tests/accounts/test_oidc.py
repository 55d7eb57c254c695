from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from django.test import Client

from annotation.accounts.models import AuditEvent, Identity, User
from annotation.accounts.people import set_active
from annotation.corpus.members import invite
from tests.accounts.provider import CLIENT_ID, CLIENT_SECRET, OTHER_KEY, Provider


@pytest.fixture
def provider(settings):
    with Provider() as provider:
        settings.OIDC_ISSUER = provider.url
        settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
        yield provider
        provider.shutdown()


def way_back(client, query=""):
    there = urlsplit(client.get(f"/oidc/start/{query}").url)
    connection = HTTPConnection(there.netloc)
    connection.request("GET", f"{there.path}?{there.query}")
    with connection.getresponse() as response:
        return response.headers["Location"]


def signed_in(client=None, query=""):
    client = client or Client()
    client.get(way_back(client, query))
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def test_it_is_off_until_an_issuer_is_set(cast, client):
    assert "/oidc/" not in client.get("/sign-in/").text
    assert client.get("/oidc/start/").status_code == client.get("/oidc/callback/").status_code == 404


def test_a_new_person_has_no_project_until_invited(cast, client, provider):
    _, invitation = invite(project=cast.project, role="annotator", invitee="", actor=cast.ada)
    assert client.get(way_back(client, f"?next={invitation}")).url == invitation
    user = Identity.objects.get().user
    assert (user.username, user.name, user.has_usable_password()) == ("hanako", "山田 花子", False)
    assert AuditEvent.objects.get(action="user.signed_in").detail == {"means": "oidc"}
    assert client.get("/p/study/").status_code == 404
    client.post(invitation)
    assert client.get("/p/study/").status_code == 200
    assert client.get(way_back(client, "?next=//elsewhere.invalid/")).url == "/"


def test_people_are_known_by_issuer_and_subject_alone(cast, provider):
    User.objects.filter(username="root").update(email="root@example.invalid")
    Identity.objects.create(user=cast.root, issuer="https://earlier.invalid", subject="1001")
    provider.claims |= {"preferred_username": "Root", "email": "root@example.invalid"}
    user = signed_in()
    assert (user.username, user.is_superuser) == ("Root-2", False)
    provider.claims["preferred_username"] = "renamed"
    assert signed_in() == user
    set_active(user=user, active=False, actor=None)
    assert signed_in() is None


def test_an_account_is_connected_only_when_its_owner_asks(cast, provider):
    assert signed_in(cast.client(cast.bob)).username == "hanako"
    assert signed_in(cast.client(cast.bob), "?connect") == cast.bob
    assert not cast.bob.identities.exists()
    provider.claims["sub"] = "1002"
    signed_in(cast.client(cast.bob), "?connect")
    assert signed_in() == cast.bob


@pytest.mark.parametrize(
    "wrong",
    [{"iss": "other"}, {"aud": "other"}, {"azp": "other"}, {"exp": 1}, {"nonce": "old"}, {"sub": ""}, "key"],
)
def test_a_token_that_is_not_right_signs_nobody_in(cast, provider, wrong):
    if wrong == "key":
        provider.key = OTHER_KEY
    else:
        provider.claims |= wrong
    assert signed_in() is None
    assert not Identity.objects.exists()


def test_the_way_back_works_once_and_only_in_the_browser_that_left(cast, client, provider):
    back = way_back(client)
    assert [each.get(back).status_code for each in (Client(), client, client)] == [403, 302, 403]


@pytest.mark.slow
def test_a_browser_gets_there_and_back_under_the_content_security_policy(server, visit, provider):
    server.add_cast()
    server.env |= {
        "GOI_OIDC_ISSUER": provider.url,
        "GOI_OIDC_CLIENT_ID": CLIENT_ID,
        "GOI_OIDC_CLIENT_SECRET": CLIENT_SECRET,
    }
    server.start()
    page = visit(f"{server.url}/account/")
    page.get_by_role("link", name="Sign in through your organisation").click()
    page.get_by_text("This account is connected").wait_for()
