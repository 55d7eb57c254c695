import pytest
from django.test import Client
from django.utils import timezone

from annotation.accounts.models import AuditEvent, User
from annotation.corpus.members import change_role, invite
from annotation.corpus.models import Invitation
from annotation.labelling.models import Label

PEOPLE, API = "/p/study/people/", "/api/projects/study"
NEWCOMER = {"username": "nao", "password": "cedar-lamp-77", "password_again": "cedar-lamp-77"}


def link(cast, role="annotator"):
    return invite(project=cast.project, role=role, actor=cast.ada)[1]


def test_an_invitation_is_shown_once_and_admits_one_newcomer(cast, client):
    ada = cast.client(cast.ada)
    url = ada.post(PEOPLE, {"role": "adjudicator", "invitee": "Dr Nao"}).context["secret"]
    page = ada.get(PEOPLE).text
    assert "Dr Nao" in page
    assert url not in page
    assert "Join Study" in client.get(url).text
    assert "is taken" in client.post(url, {**NEWCOMER, "username": "ALICE"}).text
    assert client.post(url, NEWCOMER).url == "/p/study/"
    assert "Adjudicator" in client.get("/").text
    assert "already been used" in Client().post(url, {**NEWCOMER, "username": "second"}).text
    assert not User.objects.filter(username="second").exists()
    assert "Dr Nao" not in ada.get(PEOPLE).text


@pytest.mark.parametrize(
    ("person", "offered", "expected"),
    [("otto", "annotator", "annotator"), ("alice", "admin", "admin"), ("judy", "annotator", "adjudicator")],
)
def test_accepting_while_signed_in_never_lowers_a_role(cast, person, offered, expected):
    user = getattr(cast, person)
    assert cast.client(user).post(link(cast, offered)).status_code == 302
    assert cast.member(user).role == expected


def test_expired_and_revoked_invitations_say_so(cast, client):
    path = link(cast)
    Invitation.objects.update(expires_at=timezone.now())
    assert "expired" in client.post(path, NEWCOMER).text
    path = link(cast)
    cast.client(cast.ada).post(f"{PEOPLE}invitations/{Invitation.objects.latest('id').pk}/revoke/")
    assert "withdrawn" in client.post(path, NEWCOMER).text


def test_a_removed_admin_cannot_return_by_their_own_invitation(cast):
    path = link(cast, "admin")
    change_role(member=cast.member(cast.judy), role="admin", actor=None)
    cast.client(cast.judy).post(f"{PEOPLE}{cast.ada.pk}/", {"remove": "1"})
    assert cast.client(cast.ada).post(path).status_code == 410


def test_removal_ends_access_at_once_and_keeps_labels(cast):
    cast.label(cast.open_round(), cast.alice, "肺癌", "C1")
    alice, search = cast.client(cast.alice), f"{API}/concepts/?q=a"
    assert alice.get(search).status_code == 200
    cast.client(cast.ada).post(f"{PEOPLE}{cast.alice.pk}/", {"remove": "1"})
    assert alice.get(search).status_code == 404
    assert Label.objects.count() == 1
    assert AuditEvent.objects.get(action="member.removed").actor == cast.ada


@pytest.mark.parametrize("change", [{"remove": "1"}, {"role": "annotator"}])
def test_the_last_admin_stays(cast, change):
    ada, own = cast.client(cast.ada), f"{PEOPLE}{cast.ada.pk}/"
    assert "only admin" in ada.post(own, change, follow=True).text
    ada.post(f"{PEOPLE}{cast.judy.pk}/", {"role": "admin"})
    assert ada.post(own, change).url == "/"
    assert cast.project.members.get(role="admin").user == cast.judy


def test_the_api_manages_members_and_invitations(cast):
    ada, json = cast.client(cast.ada), {"content_type": "application/json"}
    made = ada.post(f"{API}/invitations/", {"role": "admin"}, **json).json()
    url = made.pop("url")
    assert ada.get(f"{API}/invitations/").json() == [made]
    assert Client().get(url).status_code == 200
    assert ada.delete(f"{API}/invitations/{made['id']}/").status_code == 204
    assert Client().get(url).status_code == 410
    assert ada.put(f"{API}/members/{cast.bob.pk}/", {"role": "king"}, **json).status_code == 400
    assert ada.put(f"{API}/members/{cast.bob.pk}/", {"role": "adjudicator"}, **json).status_code == 200
    assert ada.delete(f"{API}/members/{cast.ada.pk}/").status_code == 409
    assert ada.delete(f"{API}/members/{cast.alice.pk}/").status_code == 204
    roles = {member["username"]: member["role"] for member in ada.get(f"{API}/members/").json()}
    assert roles == {"bob": "adjudicator", "judy": "adjudicator", "ada": "admin"}


def test_only_admins_manage_people(cast):
    link(cast)
    invitation = Invitation.objects.get().pk
    requests = [
        *((method, path) for method in ("GET", "POST") for path in (PEOPLE, f"{API}/invitations/")),
        ("POST", f"{PEOPLE}{cast.bob.pk}/"),
        ("POST", f"{PEOPLE}invitations/{invitation}/revoke/"),
        ("GET", f"{API}/members/"),
        ("DELETE", f"{API}/members/{cast.bob.pk}/"),
        ("DELETE", f"{API}/invitations/{invitation}/"),
    ]
    for user, status in ((cast.judy, 403), (cast.otto, 404)):
        assert {cast.client(user).generic(*request).status_code for request in requests} == {status}
