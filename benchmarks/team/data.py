"""Made-up people, documents and labels. This runs inside Goi, on the deployment's database."""

import random
from collections import defaultdict
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from annotation.accounts.models import User
from annotation.common.db import insert_rows
from annotation.corpus.documents import add_documents
from annotation.corpus.models import Member, Project, Role
from annotation.corpus.projects import create_project
from annotation.labelling.models import Assignment, Label, Round, RoundMention
from annotation.labelling.rounds import open_round
from annotation.vocabularies.importing import import_vocabulary
from normalizers.documents import Document, Mention

ANNOTATORS = 50
OPEN_DOCUMENTS = 100
MENTIONS_PER_DOCUMENT = 10
PRELOADED_PER_MENTION = 10


def _join(project: Project, name: str, role: Role) -> tuple[User, str]:
    user = User.objects.create_user(name)
    Member.objects.create(project=project, user=user, role=role)
    client = Client()
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return user, str(client.session.session_key)


def _add(project: Project, source: str, count: int, names: list[str], chance: random.Random) -> None:
    documents = []
    for number in range(count):
        text, mentions = "", []
        for name in chance.choices(names, k=MENTIONS_PER_DOCUMENT):
            mentions.append(Mention(len(text), len(text) + len(name), name))
            text += name + "を認めた。"
        documents.append(Document(f"{source}-{number}", text, source, mentions=mentions))
    add_documents(project=project, documents=documents)


def _preload(round: Round, users: list[User], code_of: dict[str, str], chance: random.Random) -> None:
    """Submitted work in the round that is being labelled and watched, with 15% of answers astray."""
    mentions = round.project.mentions.filter(document__source="earlier")
    rows = list(mentions.order_by("id").values_list("id", "document", "text"))
    insert_rows(RoundMention, ["mention"], ((row[0],) for row in rows), round=round)
    codes = list(code_of.values())
    answers = (
        (
            mention,
            document,
            users[(document + seat) % len(users)].pk,
            code_of[text] if chance.random() < 0.85 else chance.choice(codes),
        )
        for mention, document, text in rows
        for seat in range(PRELOADED_PER_MENTION)
    )
    fields = ["mention", "document", "annotator", "answer"]
    shared = {"state": "answered", "active_ms": 900}
    insert_rows(Assignment, fields, answers, round=round, label_key="k", locked_at=timezone.now(), **shared)
    stored = list(round.assignments.locked().values_list("id", "answer"))
    insert_rows(Label, ["assignment", "answer"], stored, key="k", edition=round.project.edition, **shared)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


@transaction.atomic
def populate(*, master: str, seed: int, per_mention: int, preload: int = 0) -> dict[str, Any]:
    chance, path = random.Random(seed), Path(master)
    edition, _ = import_vocabulary(name="master", data=path.read_bytes(), file_name=path.name, actor=None)
    project = create_project(slug="bench", name="Benchmark", edition=edition, actor=None)
    concepts = project.catalogue.vocabulary.concepts
    # The prefix keeps a mention from being its concept's name, which would leave nothing to learn.
    code_of = {
        chance.choice(["右", "左", "軽度の", "術後"]) + concept.name: concept.code
        for concept in chance.sample(concepts, min(5000, len(concepts)))
    }
    names = list(code_of)
    people = [_join(project, f"annotator-{number}", Role.ANNOTATOR) for number in range(ANNOTATORS)]
    users = [user for user, _ in people]

    _add(project, "open", OPEN_DOCUMENTS, names, chance)
    mentions = project.mentions.all()
    round = open_round(
        project=project, name="Main", mentions=mentions, annotators=users, actor=None, per_mention=per_mention
    )
    work: dict[int, dict[int, list[tuple[int, str]]]] = defaultdict(lambda: defaultdict(list))
    assignments = round.assignments.order_by("document", "mention")
    for user, document, pk, text in assignments.values_list("annotator", "document", "id", "mention__text"):
        work[user][document].append((pk, code_of[text]))

    if preload:
        _add(project, "earlier", preload // PRELOADED_PER_MENTION // MENTIONS_PER_DOCUMENT, names, chance)
        _preload(round, users, code_of, chance)

    spans = project.mentions.filter(document__source="open").order_by("id")
    return {
        "admin": _join(project, "admin", Role.ADMIN)[1],
        "annotators": [{"session": session, "work": list(work[user.pk].items())} for user, session in people],
        "codes": list(code_of.values()),
        "names": names,
        "spans": list(spans.values_list("document__name", "start", "end")),
    }
