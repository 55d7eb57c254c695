import orjson
import pytest
from django.utils import timezone

from annotation.corpus.projects import create_project
from annotation.jobs.models import Job
from annotation.jobs.runner import run_due
from annotation.suggestions.models import Suggestion
from annotation.workflows.imports import import_documents
from tests.cast import document


def work():
    """Do every queued job now, as a worker would once each is due."""
    Job.objects.filter(state="queued").update(run_after=timezone.now())
    run_due("test")
    assert list(Job.objects.exclude(state="done").values_list("kind", "notes")) == []


def add(project, name, marked, gold=None, **fields):
    """Import a document with one [mention]. `gold` is its acceptable codes."""
    plain = document(name, marked)
    [found] = plain.mentions
    mention = {"start": found.start, "end": found.end}
    if gold:
        mention |= {"concepts": gold[:1], "alternatives": [[code] for code in gold[1:]]}
    line = orjson.dumps({"id": name, "text": plain.text, "mentions": [mention], **fields})
    import_documents(project=project, files=[(line, "d.jsonl")], actor=None)
    return project.mentions.get(document__name=name)


def suggested(mention):
    return Suggestion.objects.get(mention=mention).candidates


def first(mention):
    return next((candidate["code"] for candidate in suggested(mention)), None)


@pytest.fixture
def other_project(cast):
    return create_project(slug="other", name="Other", edition=cast.project.edition, actor=None)
