from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.deletion.deleting import delete_document
from tests.adjudication.scenes import play, rule
from tests.security.study import conduct, neighbours

API = "/api/projects/study/audit/"


def events(cast, reader, url=API, **query):
    return [(e["actor"], e["action"]) for e in cast.client(reader).get(url, query).json()["results"]]


def test_the_log_covers_sign_ins_roles_imports_rulings_exports_and_deletions(cast, client):
    cast.bob.set_password("a long password")
    cast.bob.save()
    client.post("/sign-in/", {"username": "bob", "password": "a long password"})
    conduct(cast, "zqxjv")
    admin = cast.client(cast.ada)
    admin.post(f"/p/study/people/{cast.bob.pk}/", {"role": "adjudicator"})
    admin.post("/p/study/export/", {"subset": "gold", "format": "jsonl"})
    delete_document(document=cast.project.documents.get(name="d1"), actor=cast.ada)
    neighbours(cast, "elsewhere")
    in_project = {
        *(("ada", "member.role_changed"), ("ada", "documents.imported"), ("judy", "ruling.made")),
        *(("ada", "export"), ("ada", "document.deleted")),
    }
    assert set(events(cast, cast.ada)) >= in_project
    assert ("bob", "user.signed_in") not in events(cast, cast.ada)
    assert events(cast, cast.ada, project="other") == []
    assert set(events(cast, cast.root, "/api/audit/")) >= {*in_project, ("bob", "user.signed_in")}
    page = cast.client(cast.root).get("/audit/").text
    assert "document.deleted" in page and "zqxjv" not in page


def test_the_log_is_filtered_and_paged(cast):
    for number in range(120):
        audit("export", actor=cast.judy, project="study", number=number)
    client, today = cast.client(cast.ada), timezone.localdate()
    assert events(cast, cast.ada, action="project.created") == [(None, "project.created")]
    last = client.get(API, {"actor": "Judy", "since": today, "limit": 5, "offset": 118}).json()
    assert (last["count"], [e["detail"]["number"] for e in last["results"]]) == (120, [1, 0])
    assert events(cast, cast.ada, until="2000-01-01") == []
    assert len(client.get("/p/study/audit/", {"action": "export", "page": 2}).context["page"]) == 20
    for bad in ({"since": "0001-01-01"}, {"until": "soon"}, {"actor": "\0"}):
        assert client.get(API, bad).status_code == 400
        assert client.get("/p/study/audit/", bad).context["form"].errors


def test_an_admin_with_open_work_learns_nothing_of_rulings(cast):
    play(cast, "T1", "T2")
    cast.join("boss", "admin")
    cast.project.members.create(user=cast.root, role="admin")
    round = cast.open_round(cast.ada, cast.root, mentions=cast.project.mentions.filter(text="胃癌"))

    def seen():
        pages = ((cast.ada, API), (cast.root, "/api/audit/"))
        return [cast.client(reader).get(url).json() for reader, url in pages]

    before = seen()
    rule(cast, ["T1"])
    assert seen() == before
    assert "ruling.made" not in cast.client(cast.ada).get("/p/study/audit/").text
    cast.label(round, cast.ada, "胃癌", "C4")
    cast.submit(round, cast.ada)
    assert ("judy", "ruling.made") in events(cast, cast.ada)
