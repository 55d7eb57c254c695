"""Adding and removing synonym dictionaries and abbreviation lists."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import orjson
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.corpus.models import Project, TermList
from annotation.corpus.terms import term_lists_of
from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.jobs.uploads import Files
from annotation.suggestions.scheduling import request_suggestions
from annotation.vocabularies.catalogue import catalogue
from annotation.vocabularies.models import Edition, Vocabulary
from normalizers.errors import Note
from normalizers.formats import read_abbreviations, read_dictionary

IMPORT = "suggestions.import_term_list"


@dataclass(frozen=True)
class Shelf:
    """The lists of a vocabulary, or one project's own. A dictionary is read against `edition`."""

    edition: Edition
    project: Project | None = None

    @classmethod
    def of_project(cls, project: Project) -> Self:
        return cls(project.edition, project)

    @property
    def url(self) -> str:
        if self.project:
            return reverse("project_term_lists", args=[self.project.slug])
        return reverse("term_lists", args=[self.edition.pk])

    @property
    def own(self) -> QuerySet[TermList]:
        scope = {} if self.project else {"vocabulary": self.edition.vocabulary_id}
        return TermList.objects.filter(project=self.project, **scope).defer("packed").order_by("id")

    @property
    def in_use(self) -> QuerySet[TermList]:
        """A project also uses its vocabulary's."""
        return term_lists_of(self.project) if self.project else self.own

    @property
    def _slug(self) -> str:
        return self.project.slug if self.project else ""

    def queue(self, *, kind: str, file: Files, actor: User) -> Job:
        args = {"kind": kind, "edition": self.edition.pk}
        return enqueue(IMPORT, args=args, project=self._slug, files=file, user=actor)

    def add(self, *, kind: TermList.Kind, data: bytes, file_name: str, actor: User | None) -> list[Note]:
        entries, notes = self._read(kind, data, file_name)
        content = orjson.dumps(entries)
        checksum, packed = hashlib.sha256(content).hexdigest(), zlib.compress(content, 1)
        with transaction.atomic():
            # Two imports of one file take turns here.
            vocabulary = Vocabulary.objects.select_for_update(no_key=True).get(pk=self.edition.vocabulary_id)
            if self.own.filter(kind=kind, checksum=checksum).exists():
                return [*notes, Note("This list was already there; nothing changed.")]
            added = TermList.objects.create(
                vocabulary=vocabulary,
                project=self.project,
                kind=kind,
                name=file_name[-255:],
                entry_count=len(entries),
                checksum=checksum,
                packed=packed,
            )
            self._announce("imported", added, actor)
        return notes

    @transaction.atomic
    def remove(self, *, list_id: int, actor: User | None) -> None:
        term_list = get_object_or_404(self.own, pk=list_id)
        self._announce("removed", term_list, actor)
        self.own.filter(pk=list_id).delete()

    def _read(self, kind: TermList.Kind, data: bytes, file_name: str) -> tuple[Sequence[Any], list[Note]]:
        if kind == TermList.Kind.ABBREVIATIONS:
            pairs = read_abbreviations(data, file_name)
            counts = {"count": len({short for short, _ in pairs}), "senses": len(pairs)}
            return pairs, [Note("{count:,} abbreviations with {senses:,} long forms.", {**counts})]
        read = read_dictionary(data, file_name, catalogue(self.edition.pk).vocabulary)
        entries = list(dict.fromkeys(read.entries))
        counts = {"count": len(entries), "concepts": len({code for _, answer in entries for code in answer})}
        return entries, [Note("{count:,} terms for {concepts:,} concepts.", {**counts}), *read.notes]

    def _announce(self, change: str, term_list: TermList, actor: User | None) -> None:
        audit(
            f"{term_list.kind}.{change}",
            actor=actor,
            project=self._slug,
            vocabulary=self.edition.vocabulary.name,
            name=term_list.name,
            entries=term_list.entry_count,
        )
        users = Project.objects.filter(edition__vocabulary=self.edition.vocabulary_id)
        for project in [self.project] if self.project else users:
            request_suggestions(project)
