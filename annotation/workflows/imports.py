"""Importing files into a project. Each import happens whole or not at all, and twice is as once."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import PurePath
from typing import Literal, cast

from django.db import transaction
from django.utils.functional import SimpleLazyObject

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.adjudication.rulings import import_gold
from annotation.corpus.documents import add_documents, mention_ids
from annotation.corpus.models import Project
from annotation.labelling.importing import add_labels
from annotation.suggestions.proposing import propose_mentions, request_mentions
from annotation.suggestions.scheduling import request_suggestions
from normalizers.documents import Document
from normalizers.errors import Note, translatable
from normalizers.formats import DocumentsFile, read_labels
from normalizers.formats.collect import watching
from normalizers.formats.raw_files import File, read_upload
from normalizers.formats.raw_layout import Choices
from normalizers.vocabulary import Vocabulary

READING = translatable("Reading documents")
STORING = translatable("Storing documents")
DOCUMENTS_PER_STEP = 2000

# Done, total (0 while unknown) and stage.
Progress = Callable[[int, int, str], object]


def import_documents(
    *,
    project: Project,
    files: Iterable[File],
    actor: User | None,
    choices: Choices | None = None,
    propose: Literal["by worker", "now", "no"] = "by worker",
    progress: Progress = lambda *_: None,
) -> list[Note]:
    # Reading comes first, as annotators' saves wait for the transaction.
    numbers = count(1)
    # Lazy, because most files need no vocabulary, and loading one takes longer than a small import.
    vocabulary = cast(Vocabulary, SimpleLazyObject(lambda: project.catalogue.vocabulary))
    with watching(lambda: progress(next(numbers), 0, READING)):
        read = read_upload(files, choices or Choices(), vocabulary)
    notes = [note for _, content in read for note in content.notes]
    for name, content in read:
        _resolve_codes(project, content.documents, name)
    total = sum(len(content.documents) for _, content in read)

    counts = {"documents": 0, "mentions": 0}
    done = gold = 0
    bare: list[int] = []
    with transaction.atomic():
        for step in _steps(read):
            progress(done, total, STORING)
            documents = [document for document, _ in step]
            added = add_documents(project=project, documents=documents, files=[name for _, name in step])
            counts["documents"] += added.documents
            counts["mentions"] += added.mentions
            bare += added.without_mentions
            gold += _add_gold(project, documents, actor)
            done += len(step)
        audit("documents.imported", actor=actor, project=project.slug, files=len(read), gold=gold, **counts)
        if counts["mentions"]:
            request_suggestions(project)
        if bare and propose == "by worker":
            request_mentions(project, bare, actor)

    summary = [Note("Added {documents:,} documents and {mentions:,} mentions.", {**counts})]
    if known := total - counts["documents"]:
        summary.append(Note("{count:,} documents were already in the project.", {"count": known}))
    if gold:
        summary.append(Note("{count:,} mentions came with concepts, which are now gold.", {"count": gold}))
    if bare and propose == "by worker":
        summary.append(Note("The worker is proposing mentions in {count:,} documents.", {"count": len(bare)}))
    elif bare and propose == "now":
        summary += propose_mentions(project=project, document_ids=bare, actor=actor)
    return summary + notes


def _steps(read: list[tuple[str, DocumentsFile]]) -> Iterator[list[tuple[Document, str]]]:
    """Documents with their files' names. Many small files share a step, but no id is in one twice."""
    step: dict[str, tuple[Document, str]] = {}
    for name, content in read:
        for document in content.documents:
            if document.id in step or len(step) == DOCUMENTS_PER_STEP:
                yield list(step.values())
                step = {}
            step[document.id] = document, name
    yield list(step.values())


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
        # Before the job's row, as in every other change, or the two could deadlock.
        project.lock()
        request_suggestions(project)
        return add_labels(
            project=project, rows=rows, file=file_name, name=name or PurePath(file_name).stem, actor=actor
        )
