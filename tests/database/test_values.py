"""Values that one database takes and the other does not."""

import re

import pytest
from django.db import connection, transaction

from annotation.accounts.audit import audit
from annotation.common.db import insert_rows
from annotation.corpus.models import Document
from annotation.corpus.projects import create_project
from annotation.rewriting.drafting import choose_model
from annotation.vocabularies.importing import import_vocabulary
from normalizers.errors import InputError
from tests.cast import VOCABULARY
from tests.site.walk import all_urls

PARAMETERS = [
    *("action", "after", "all", "code", "document", "first", "format", "limit", "map", "mention", "name"),
    *("next", "offset", "page", "password", "q", "reset", "round", "second", "since", "source", "upload"),
    "username",
]
HUGE = "9" * 30


@pytest.mark.parametrize("value", ["a\0b", HUGE], ids=["nul", "huge"])
def test_no_url_fails_on_a_nul_character_or_a_huge_number(cast, value):
    urls = all_urls(cast, cast.open_round(), cast.alice)
    fields = dict.fromkeys(PARAMETERS, value)
    client, failed = cast.client(cast.root), set()
    client.raise_request_exception = False
    for name, url in urls.items():
        if name in ("sign_out", "api_schema"):
            continue
        odd_url = re.sub(r"(?<=/)(\d+|unknown)(?=/)", value.replace("\0", "%00"), url)
        for send, target in {
            (client.get, url),
            (client.post, url),
            (client.get, odd_url),
            (client.post, odd_url),
        }:
            with transaction.atomic():
                if send(target, fields).status_code >= 500:
                    failed.add((send.__name__, target))
                transaction.set_rollback(True)
    assert failed == set()


def test_rows_inserted_in_bulk_come_back_as_they_were(cast):
    texts = ["", "\\N", "\\.", "a\tb\r\nc\\", "%s '\"", "𠮷\U000e0100"]
    insert_rows(Document, ["name", "text"], enumerate(texts), project=cast.project, title="\\N\t")
    stored = Document.objects.filter(title="\\N\t").order_by("id")
    assert list(stored.values_list("text", flat=True)) == texts


def test_no_name_is_stored_that_postgresql_would_have_no_room_for(cast):
    edition, _ = import_vocabulary(
        name="v", data=VOCABULARY.encode(), file_name="x" * 300 + ".csv", actor=None
    )
    assert edition.label == "x" * 255
    with pytest.raises(InputError, match="longer than 200"):
        create_project(slug="long", name="x" * 201, edition=edition, actor=None)
    project = create_project(slug="plain", edition=edition, task="rewriting", actor=None)
    with pytest.raises(InputError, match="longer than 500"):
        choose_model(project=project, name="x" * 501, actor=None)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs GOI_TEST_DATABASE=postgres")
def test_what_postgresql_cannot_hold_is_refused_as_bad_input(cast):
    for attempt in (
        lambda: Document.objects.filter(name="\0").exists(),
        lambda: Document.objects.update(source="x" * 201),
        lambda: Document.objects.update(spans_version=2**31),
        lambda: audit("test", actor=None, name="\0"),
        lambda: insert_rows(Document, ["name"], [("\0",)], project=cast.project),
        lambda: insert_rows(Document, ["name"], [("x" * 201,)], project=cast.project),
    ):
        with pytest.raises(InputError, match="too long or holds a NUL"), transaction.atomic():
            attempt()


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs GOI_TEST_DATABASE=postgres")
def test_queries_are_planned_with_the_rows_just_inserted_in_bulk(cast):
    insert_rows(Document, ["name"], ((str(i),) for i in range(2000)), project=cast.project, source="new")
    assert " rows=2000 " in Document.objects.filter(source="new").explain()
