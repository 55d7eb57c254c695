"""Every URL, asked for what it must never give."""

import logging
import re
from html import escape
from io import StringIO

import orjson
import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client
from django.urls import resolve, reverse
from django.utils.module_loading import import_string

from annotation.accounts.models import User
from annotation.accounts.tokens import create_token
from annotation.corpus.members import invite
from annotation.corpus.models import Project, TermList
from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.jobs.registry import Kind, kinds
from annotation.labelling.models import Label
from annotation.releases.releasing import create_release
from annotation.suggestions.term_lists import Shelf
from annotation.vocabularies.importing import import_vocabulary
from annotation.workflows.imports import import_labels
from tests.cast import VOCABULARY
from tests.security.study import as_file, conduct, learn, neighbours, run_jobs
from tests.site.test_every_url import DOOR_OF, answer, is_turned_away
from tests.site.walk import all_urls

WORD = "zqxjv"
QUERIES = {
    **dict.fromkeys(("mentions", "api_mentions", "api_search", "documents"), ("?q=zqx",)),
    **dict.fromkeys(("dashboard", "round_dashboard", "job", "model"), ("?live",)),
    **dict.fromkeys(("pattern", "api_pattern_cases", "draft_rule"), ("?first=T1&second=T2",)),
    "api_cases": [f"?queue={queue}" for queue in ("agreed", "ruled", "flagged", "sent_back")],
}
# Ids that are the same throughout the site. Numbers count within a project.
SHARED = {"slug", "edition_id", "secret", "token_id"}


def pages(client, urls):
    for name, url in urls.items():
        for query in ("", *QUERIES.get(name, ())):
            response = client.get(url + query)
            assert response.status_code < 500, name
            yield name, response


def add_dictionary(project, term, file_name="d.csv"):
    data = f"term,code\n{term},G1\n".encode()
    Shelf.of_project(project).add(kind=TermList.Kind.DICTIONARY, data=data, file_name=file_name, actor=None)


@pytest.fixture
def two_projects(cast):
    """The cast's project is the marked one. The neighbours' has the same steps and other words."""
    other = neighbours(cast, "plain")
    User.objects.filter(memberships__project=cast.project).update(name=WORD)
    Project.objects.filter(slug="study").update(name=WORD)
    cast.project.refresh_from_db()
    cast.round = conduct(cast, WORD, name=WORD, source=WORD, wording=WORD)
    add_dictionary(cast.project, f"{WORD}病", f"{WORD}.csv")
    file = as_file("d1", "[腫瘤]と[zqxj影]")
    enqueue("documents.import", project="other", files=[(file, "d.jsonl")])
    run_jobs()
    other.round = conduct(other, "plain", gold="E1")
    run_jobs()
    return cast, other


def test_nothing_of_one_project_reaches_the_members_of_another(two_projects):
    cast, other = two_projects
    theirs, own = all_urls(cast, cast.round, cast.alice), all_urls(other, other.round, other.alice)
    del own["api_schema"], theirs["api_schema"]
    insider = cast.client(cast.ada)
    assert len({name for name, page in pages(insider, theirs) if WORD in page.text}) > 20

    for person in (other.alice, other.ada):
        client = other.client(person)
        for urls in (own, theirs):
            assert {name for name, page in pages(client, urls) if WORD in page.text.lower()} == set()

    def knows_the_marked_terms(reader, urls):
        """By search, from the dictionary; and by the model, from the gold."""
        line = orjson.loads(as_file("new", f"[{WORD}影]"))
        linked = reader.post(urls["api_link"], {"documents": [line]}, content_type="application/json")
        assert linked.status_code == 200
        return ['"G1"' in page.text for page in (reader.get(urls["api_search"], {"q": WORD}), linked)]

    assert knows_the_marked_terms(insider, theirs) == [True, True]
    assert knows_the_marked_terms(other.client(other.ada), own) == [False, False]


def test_another_projects_ids_open_nothing_under_ones_own_project(two_projects):
    cast, other = two_projects
    theirs, own = all_urls(cast, cast.round, cast.alice), all_urls(other, other.round, other.alice)
    tried = 0
    for name, url in own.items():
        values, foreign = resolve(url).kwargs, resolve(theirs[name]).kwargs
        for key in (key for key in values.keys() - SHARED if key.endswith("_id")):
            swapped = reverse(name, kwargs={**values, key: foreign[key]})
            for person in (other.alice, other.ada):
                response = answer(other.client(person), name, swapped)
                assert 400 <= response.status_code < 500, (name, key)
                assert WORD not in response.text, (name, key)
            tried += 1
    assert tried > 30


def test_markup_in_any_field_stays_text_on_every_page(cast, monkeypatch):
    markup = "\"'><zq>"
    marked = re.sub(r"(?m)^(\w\d),([^,]+),", r"\1,\2<zq>,<zq>", VOCABULARY)
    edition, _ = import_vocabulary(name=markup, data=marked.encode(), file_name=f"{markup}.csv", actor=None)
    Project.objects.update(name=markup, edition=edition)
    cast.project.refresh_from_db()
    User.objects.update(name=markup)
    round = conduct(cast, markup, name=markup, source=markup, wording=markup)
    cast.project.mentions.update(certainty=markup)
    add_dictionary(cast.project, "<zq>", f"{markup}.csv")
    labels = b"document,start,end,annotator,concepts\nd1,3,5,<zq>,T1\n"
    import_labels(project=cast.project, file=(labels, f"{markup}.csv"), actor=None)
    learn(cast, monkeypatch)
    release = create_release(project=cast.project, name="v1", with_text=True, with_names=True, actor=None)
    failed = enqueue("documents.import", project="study", user=cast.ada, files=[(b"{", f"{markup}.jsonl")])
    run_jobs()
    create_token(user=cast.root, name=markup)
    _, invitation = invite(project=cast.project, role="admin", invitee=markup, actor=cast.ada)
    urls = all_urls(cast, round, cast.alice)
    mention = cast.mention(f"{markup}塊")
    ids = {"mention_id": mention.pk, "document_id": mention.document_id}
    ids |= {"release_id": release.pk, "job_id": failed.pk}
    for name, url in urls.items():
        values = resolve(url).kwargs
        urls[name] = reverse(name, kwargs={key: ids.get(key, value) for key, value in values.items()})
    urls["invitation"] = invitation
    del urls["api_schema"]

    shown, raw = set(), set()
    for person in (cast.root, cast.alice):
        client = cast.client(person)
        searches = [(name, client.get(url, {"q": markup})) for name, url in urls.items() if name in QUERIES]
        for name, page in [*pages(client, urls), *searches]:
            if "html" in page.get("Content-Type", ""):
                shown |= {name} if escape("<zq>") in page.text else set()
                raw |= {name} if "<zq" in page.text else set()
    assert raw == set()
    assert len(shown) > 30


@pytest.fixture
def log():
    """All that is logged, as the server would write it."""
    handler = logging.StreamHandler(StringIO())
    options = dict(settings.LOGGING["formatters"]["plain"])
    handler.setFormatter(import_string(options.pop("()"))(**options))
    logging.getLogger().addHandler(handler)
    yield handler.stream
    logging.getLogger().removeHandler(handler)


def fail_with_text(*args, **kwargs):
    try:
        raise KeyError(WORD)
    except KeyError as error:
        raise ValueError(WORD) from error


def test_no_text_reaches_the_log_when_requests_fail(cast, log, monkeypatch):
    urls = all_urls(cast, conduct(cast, WORD), cast.alice)
    del urls["api_schema"]
    client = cast.client(cast.root)
    client.raise_request_exception = False
    for url in urls.values():
        if url != urls["sign_out"]:
            with transaction.atomic():
                client.post(url, f'{{"text": "{WORD}', content_type="application/json")
                transaction.set_rollback(True)
    monkeypatch.setattr("annotation.corpus.access.member_of", fail_with_text)
    failed = [url for url in urls.values() if client.get(url, {"q": WORD}).status_code == 500]
    assert log.getvalue().count("ValueError") >= len(failed) > 50
    assert WORD not in log.getvalue()


def test_no_text_reaches_the_log_or_the_jobs_page_when_jobs_fail(cast, log, monkeypatch):
    enqueue("documents.import", project="study", files=[(f'{{"text": "{WORD}'.encode(), "d.jsonl")])
    run_jobs()
    for name, kind in list(kinds().items()):
        monkeypatch.setitem(kinds(), name, Kind(**{**vars(kind), "handler": fail_with_text}))
        enqueue(name, project="study", files=[(WORD.encode(), "d.txt")])
    run_jobs()
    assert set(Job.objects.values_list("state", flat=True)) == {"failed"}
    assert log.getvalue().count("ValueError") >= len(kinds())
    assert WORD not in log.getvalue() + str(list(Job.objects.values_list("notes")))


@pytest.mark.parametrize("how", ["removed", "deactivated"])
def test_a_person_who_goes_loses_session_and_token_at_once_and_their_labels_stay(cast, how):
    round = conduct(cast, WORD)
    cast.project.members.filter(user=cast.alice).update(role="admin")
    urls = all_urls(cast, round, cast.alice)
    Job.objects.update(created_by=cast.alice)
    token = create_token(user=cast.alice, name="script")
    clients = [cast.client(cast.alice), Client(headers={"Authorization": f"Bearer {token}"})]
    idle = cast.client(cast.alice)
    assert [client.get(urls["api_documents"]).status_code for client in clients] == [200, 200]

    def work():
        return list(Label.objects.values()), list(cast.project.standings.values())

    before, root = work(), cast.client(cast.root)
    if how == "removed":
        root.post(f"/p/study/people/{cast.alice.pk}/", {"remove": ""})
    else:
        root.post(f"/users/{cast.alice.pk}/", {"action": "deactivate"})

    doors = {"anyone", "otto"} if how == "removed" else {"anyone"}
    for client in clients:
        guarded = (name for name in urls if DOOR_OF[name] not in doors)
        assert [name for name in guarded if not is_turned_away(answer(client, name, urls[name]))] == []
    assert work() == before
    root.post(f"/users/{cast.alice.pk}/", {"action": "reactivate"})
    assert is_turned_away(idle.get(urls["project"]))
