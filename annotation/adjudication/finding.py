"""Finding mentions by text, whatever its width, case or kana. The database cannot fold, so memory does."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

import orjson
from django.db import connection
from django.db.models import Max
from django.db.models.expressions import RawSQL

from annotation.common.caches import text_cache
from annotation.corpus.models import Mention, Project
from normalizers.folding import fold, fold_many

PROJECTS_KEPT = 4


def id_set(ids: Iterable[int]) -> RawSQL:
    """For `__in`: any number of ids as one parameter."""
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [orjson.dumps(sorted(ids)).decode()])
    return RawSQL("SELECT unnest(%s::bigint[])", [list(ids)])


def mentions_matching(project: Project, query: str) -> RawSQL:
    """For `__in`: the mentions whose text holds `query`, and those of the document with that id."""
    newest = project.mentions.aggregate(newest=Max("id"))["newest"]
    spelt, plain = fold(query), fold(query, spellings=False)
    found = set(
        Mention.objects.filter(document__project=project, document__name=query).values_list("id", flat=True)
    )
    if plain:
        for spelt_form, plain_form, ids in _forms(project.pk, project.created_at, newest, project.deletions):
            # Folding spellings can swallow part of a word, as it does the タン of タンパク.
            if spelt in spelt_form or plain in plain_form:
                found.update(ids)
    return id_set(found)


@text_cache(maxsize=PROJECTS_KEPT)
def _forms(
    project_id: int, created_at: datetime, newest: int | None, deletions: int
) -> list[tuple[str, str, list[int]]]:
    """A mention never changes, so this holds until one comes or goes. A restore may reuse an id."""
    ids = defaultdict(list)
    for pk, text in Mention.objects.filter(project=project_id).values_list("id", "text"):
        ids[text].append(pk)
    return list(zip(fold_many(ids), fold_many(ids, spellings=False), ids.values(), strict=True))
