"""What a project's model learns from, and which of it each document must be kept apart from."""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import orjson

from annotation.corpus.documents import plain_documents
from annotation.corpus.models import Project
from annotation.corpus.terms import abbreviations_in, term_lists_of, terms_in
from annotation.guidelines.models import Example
from normalizers import linking
from normalizers.documents import Document, Mention, answer_from_key
from normalizers.folds import families, fold_of, ties

FOLDS = 5


@dataclass(frozen=True)
class Syllabus:
    """It names its material by id, so a stored model holds no copy of a patient's text."""

    method: str
    edition: int
    term_lists: list[str]
    # Answer keys by mention id, as `Standing.answers` has them.
    gold: list[tuple[int, str]]
    examples: list[int]
    # By name, the fold of each document that gold or an example comes from.
    folds: dict[str, int]

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(orjson.dumps(self, option=orjson.OPT_SORT_KEYS)).hexdigest()

    @property
    def size(self) -> int:
        return len(self.gold) + len(self.examples)


class Corpus:
    """A project's documents, without answers."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.documents, self.mentions = plain_documents(project)
        ids = {id(mention): mention_id for mention_id, mention in self.mentions.items()}
        self.mention_ids = {d.id: [ids[id(mention)] for mention in d.mentions] for d in self.documents}
        self.document_of = {pk: d for d in self.documents for pk in self.mention_ids[d.id]}
        # Documents of one group, and copies of one text, have the same head.
        self.heads = {
            d.id: self.documents[head]
            for d, head in zip(self.documents, families(self.documents), strict=True)
        }

    def syllabus(self) -> Syllabus:
        """Everything that there is to learn from now."""
        project = self.project
        standings = project.standings.gold().order_by("mention").values_list("mention", "answers")
        # An answer with a retired code teaches nothing that could still be suggested.
        retired_in = cache(project.catalogue.retired_in)
        gold = [(pk, keys) for pk, keys in standings if pk in self.mentions and not retired_in(keys)]
        in_force = Example.objects.filter(
            rule__project=project, rule__retired_at=None, position__isnull=False
        )
        rows = (
            in_force.exclude(accepted="")
            .order_by("id")
            .values_list("id", "source_mention__document__name", "accepted")
        )
        examples = {
            pk: name for pk, name, key in rows if (name is None or name in self.heads) and not retired_in(key)
        }
        sources = {self.document_of[pk].id for pk, _ in gold}.union(filter(None, examples.values()))
        return Syllabus(
            method=linking.DEFAULT_METHOD,
            edition=project.edition_id,
            term_lists=list(term_lists_of(project).values_list("checksum", flat=True)),
            gold=gold,
            examples=list(examples),
            folds={name: fold_of(self.heads[name], FOLDS) for name in sources},
        )


def answered(mention: Mention, keys: str) -> Mention:
    """A copy that accepts these answer keys, which are one to a line."""
    concepts, *alternatives = map(answer_from_key, keys.split("\n"))
    return replace(mention, concepts=concepts, alternatives=tuple(alternatives))


class Lessons:
    """A syllabus's material, as a linker takes it. What has since been deleted is left out."""

    def __init__(self, corpus: Corpus, syllabus: Syllabus) -> None:
        self.vocabulary = corpus.project.catalogue.vocabulary
        self.abbreviations = abbreviations_in(syllabus.term_lists)
        self._folds = syllabus.folds
        entries = terms_in(syllabus.term_lists, self.vocabulary)
        # These come from none of the project's documents.
        self.general = [Document.of_term(f"term {i}", *entry) for i, entry in enumerate(entries)]
        self._sourced = _gold_documents(corpus, syllabus)
        examples = Example.objects.filter(pk__in=syllabus.examples).order_by("id")
        for example in examples.values(
            *("id", "mention_text", "context", "accepted"),
            *("source_mention__document__name", "source_mention__document__group"),
        ):
            is_sourced = example["source_mention__document__name"] is not None
            (self._sourced if is_sourced else self.general).append(_example_document(example))

        family_folds = defaultdict(set)
        for name in syllabus.folds.keys() & corpus.heads.keys():
            family_folds[corpus.heads[name].id].add(syllabus.folds[name])
        # Hashes, so that a cached model keeps no second copy of the corpus.
        self._folds_by_tie = {
            hash(tie): folds
            for document in corpus.documents
            if (folds := family_folds.get(corpus.heads[document.id].id))
            for tie in ties(document)
        }

    def withheld_from(self, document: Document) -> frozenset[int]:
        """The folds that hold lessons from this document, a copy of it or its group. Mostly none, or one."""
        return frozenset(fold for tie in ties(document) for fold in self._folds_by_tie.get(hash(tie), ()))

    def outside(self, folds: Collection[int]) -> list[Document]:
        """The lessons that come from the project's documents in other folds."""
        return [document for document in self._sourced if self._folds[document.id] not in folds]


def _gold_documents(corpus: Corpus, syllabus: Syllabus) -> list[Document]:
    gold = dict(syllabus.gold)
    documents = []
    for document in corpus.documents:
        ids = corpus.mention_ids[document.id]
        if not gold.keys().isdisjoint(ids):
            # The unanswered mentions stay, as context.
            mentions = [
                answered(corpus.mentions[pk], gold[pk]) if pk in gold else corpus.mentions[pk] for pk in ids
            ]
            documents.append(replace(document, mentions=mentions))
    return documents


def _example_document(example: Any) -> Document:
    text = example["mention_text"]
    context = example["context"] if text in example["context"] else text
    start = context.index(text)
    return Document(
        example["source_mention__document__name"] or f"example {example['id']}",
        context,
        group=example["source_mention__document__group"] or "",
        mentions=[answered(Mention(start, start + len(text), text), example["accepted"])],
    )
