"""Importing files into a project. Each import happens whole or not at all, and twice is as once."""

from collections.abc import Callable, Iterable
from pathlib import PurePath

from django.db import transaction

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.adjudication.rulings import import_gold
from annotation.corpus.documents import add_documents, mention_ids
from annotation.corpus.models import Project
from annotation.labelling.importing import add_labels
from annotation.suggestions.scheduling import request_suggestions
from normalizers.documents import Document
from normalizers.errors import Note
from normalizers.formats import read_documents, read_labels

File = tuple[bytes, str]


def import_documents(
    *,
    project: Project,
    files: Iterable[File],
    actor: User | None,
    on_file_read: Callable[[int], object] = int,
) -> list[Note]:
    # Reading comes first, as annotators' saves wait for the transaction.
    read, notes = [], []
    for number, (data, name) in enumerate(files, 1):
        content = read_documents(data, name)
        _resolve_codes(project, content.documents, name)
        read.append((name, content.documents))
        notes += content.notes
        on_file_read(number)

    counts = {"documents": 0, "mentions": 0}
    gold = 0
    with transaction.atomic():
        for name, documents in read:
            added = add_documents(project=project, documents=documents, file=name)
            counts["documents"] += added.documents
            counts["mentions"] += added.mentions
            gold += _add_gold(project, documents, actor)
        audit("documents.imported", actor=actor, project=project.slug, files=len(read), gold=gold, **counts)
        if counts["mentions"]:
            request_suggestions(project)

    summary = [Note("Added {documents:,} documents and {mentions:,} mentions.", {**counts})]
    if known := sum(len(documents) for _, documents in read) - counts["documents"]:
        summary.append(Note("{count:,} documents were already in the project.", {"count": known}))
    if gold:
        summary.append(Note("{count:,} mentions came with concepts, which are now gold.", {"count": gold}))
    return summary + notes


def _resolve_codes(project: Project, documents: list[Document], file: str) -> None:
    for document in documents:
        for mention in document.mentions:
            if mention.concepts is not None:
                resolve = project.catalogue.vocabulary.resolve
                mention.concepts = resolve(mention.concepts, file=file, line=document.line)
                mention.alternatives = tuple(
                    resolve(a, file=file, line=document.line) for a in mention.alternatives
                )


def _add_gold(project: Project, documents: list[Document], actor: User | None) -> int:
    answered = {(d.id, m.start, m.end): m for d in documents for m in d.mentions if m.concepts is not None}
    if not answered:
        return 0
    ids = mention_ids(project, {name for name, _, _ in answered})
    mentions = {ids[span]: mention for span, mention in answered.items() if span in ids}
    return import_gold(project=project, mentions=mentions, actor=actor)


def import_labels(*, project: Project, file: File, name: str = "", actor: User | None) -> list[Note]:
    data, file_name = file
    rows = read_labels(data, file_name)
    with transaction.atomic():
        request_suggestions(project)
        return add_labels(
            project=project, rows=rows, file=file_name, name=name or PurePath(file_name).stem, actor=actor
        )
