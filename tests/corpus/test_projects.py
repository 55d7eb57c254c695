from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from annotation.corpus.models import Project


def test_home_lists_only_ones_own_projects(cast):
    assert "Study" in cast.client(cast.alice).get("/").text
    assert "Study" in cast.client(cast.root).get("/").text
    assert "not in a project yet" in cast.client(cast.otto).get("/").text
    assert cast.client(cast.otto).get("/api/projects/").json() == []
    [listed] = cast.client(cast.judy).get("/api/projects/").json()
    assert (listed["slug"], listed["role"], listed["edition"]["vocabulary"]) == (
        "study",
        "adjudicator",
        "master",
    )


def test_a_new_site_tells_its_admin_what_to_do_first(admin_client):
    assert "1. Import a vocabulary" in admin_client.get("/").text
    assert "Every project needs one" in admin_client.get("/projects/new/").text


def test_a_site_admin_creates_a_project(cast):
    root, form = cast.client(cast.root), {"name": "肺癌", "edition": cast.project.edition_id}
    assert cast.client(cast.ada).post("/projects/new/", {**form, "slug": "lung"}).status_code == 403
    assert "already a project" in root.post("/projects/new/", {**form, "slug": "STUDY"}).text
    assert "1 to 50 Latin" in root.post("/projects/new/", {**form, "slug": "肺"}).text
    assert root.post("/projects/new/", {**form, "slug": "lung"}).url == "/p/lung/"
    assert Project.objects.get(slug="lung").members.get().user == cast.root


def test_the_api_and_the_command_create_projects(cast):
    body = {"slug": "lung", "vocabulary": "master"}
    assert cast.client(cast.ada).post("/api/projects/", body).status_code == 403
    assert cast.client(cast.root).post("/api/projects/", body).status_code == 201
    call_command("create_project", "liver", vocabulary="master", stdout=StringIO())
    with pytest.raises(CommandError, match="no vocabulary named other"):
        call_command("create_project", "skin", vocabulary="other")
    assert {project.slug for project in Project.objects.all()} == {"study", "lung", "liver"}
