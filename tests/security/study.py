"""A study in which every field that people fill in carries a marker."""

from copy import copy

import orjson
from django.db import connection
from django.utils import timezone

from annotation.adjudication.history import add_comment
from annotation.adjudication.reviews import request_review
from annotation.corpus.models import Role
from annotation.corpus.projects import create_project
from annotation.guidelines.rules import ExampleDraft, RuleDraft, save_rule
from annotation.guidelines.triggers import Triggers
from annotation.jobs.models import Job
from annotation.jobs.runner import run_due
from annotation.rewriting.models import ModelDraft
from annotation.rewriting.writing import revise
from annotation.suggestions import evaluating
from annotation.suggestions.scheduling import request_report
from annotation.termmap.scheduling import request_map
from annotation.workflows.imports import import_documents
from normalizers import linking
from tests.adjudication.scenes import rule
from tests.cast import document
from tests.termmap.test_clustering import TERMS


def run_jobs():
    Job.objects.filter(state="queued").update(run_after=timezone.now())
    run_due("test")


def as_file(name, marked, gold=None, **fields):
    plain = document(name, marked)
    mentions = [{"start": m.start, "end": m.end, "concepts": gold} for m in plain.mentions]
    return orjson.dumps({"id": name, "text": plain.text, "mentions": mentions, **fields})


def neighbours(cast, word):
    """The same roles, played by other people in another project on the same vocabulary."""
    other = copy(cast)
    other.project = create_project(slug="other", name=word, edition=cast.project.edition, actor=None)
    roles = {"alice": Role.ANNOTATOR, "bob": Role.ANNOTATOR, "judy": Role.ADJUDICATOR, "ada": Role.ADMIN}
    for name, role in roles.items():
        setattr(other, name, other.join(f"{word}-{name}", role))
    return other


def conduct(cast, word, *, name="marked", source="RR", wording="A rule", gold="G1"):
    """Take a document through every step, with `word` in its text and in all that is said about it."""
    project, judy = cast.project, cast.member(cast.judy)
    project.task = "rewriting"
    project.save()
    agreed, ruled, disputed = f"{word}影", f"{word}塊", f"{word}音"
    sentence = f"昨夜から[{agreed}]と[{ruled}]と[{disputed}]がある。"
    file = as_file(name, sentence, title=word, source=source, group=source)
    import_documents(project=project, files=[(file, f"{wording}.jsonl")], actor=cast.ada)
    stored = project.documents.get(name=name)
    round = cast.open_round(name=wording)
    for person, code in ((cast.alice, "T1"), (cast.bob, "T2")):
        cast.label(round, person, agreed, gold, flagged=True, comment=word)
        for text in (ruled, disputed, "腫瘤") if project.slug == "study" else (ruled, disputed):
            cast.label(round, person, text, code, comment=word if word in text else "")
        for work in round.assignments.filter(annotator=person, state="untouched"):
            cast.label(round, person, work.mention.text, "C1")
        cast.submit(round, person)
    rule(cast, ["T2"], text=ruled, reason=word)
    add_comment(member=judy, mention_id=cast.mention(ruled).pk, text=word)
    request_review(project=project, mention_ids=[cast.mention(agreed).pk], reason=word, actor=cast.judy)
    examples = [
        ExampleDraft(ruled, stored.text, ["T2"], ["T1"], cast.mention(ruled).pk),
        ExampleDraft(disputed, stored.text, ["R2"]),
        ExampleDraft("しこり", "架空のしこりの例。", ["T1"]),
    ]
    draft = RuleDraft(wording, wording, Triggers(words=[wording], sources=[source]), examples)
    save_rule(project=project, actor=cast.ada, draft=draft)
    span = {"document": stored, "start": 0, "end": len(stored.text)}
    revise(member=cast.member(cast.alice), **span, action="written", text=f"{word}がある。")
    ModelDraft.objects.create(**span, model="m", text=word)
    return round


def learn(cast, monkeypatch):
    """Have the worker make a model, suggestions, a report and a term map."""
    monkeypatch.setattr(evaluating, "METHODS", ["exact", linking.DEFAULT_METHOD])
    filler = as_file("terms", "、".join(f"[{term}]" for term in TERMS))
    import_documents(project=cast.project, files=[(filler, "terms.jsonl")], actor=None)
    request_report(project=cast.project, actor=cast.ada)
    request_map(cast.project, topics=2)
    run_jobs()
    assert list(Job.objects.exclude(state="done").values_list("kind", "notes")) == []


def tables_holding(word):
    """Letter case aside, since folding changes it."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            values = (bytes(v) if isinstance(v, memoryview) else v for row in cursor.fetchall() for v in row)
            if any(word.lower() in str(value).lower() for value in values):
                found.add(table)
    return found
