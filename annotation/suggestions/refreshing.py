"""Deciding which mentions to rank again, and in what order, and storing their suggestions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import orjson
from django.db import transaction

from annotation.common.db import batches, insert_rows
from annotation.corpus.models import Mention, Project
from annotation.labelling.models import Assignment
from annotation.suggestions.models import Suggestion, TrainedModel
from annotation.suggestions.stored import CANDIDATES_SHOWN, as_data
from annotation.suggestions.syllabus import Corpus
from annotation.suggestions.training import Trainer
from normalizers.documents import Document

# Each person's next documents always have the newest model's suggestions.
DOCUMENTS_AHEAD = 200
MENTIONS_PER_WRITE = 1000


class Batch(NamedTuple):
    """Documents that one fit may rank, and those of their mentions that need it."""

    withheld: frozenset[int]
    documents: list[Document]
    mention_ids: set[int]


def refresh_suggestions(project: Project) -> Iterator[tuple[int, int]]:
    """Retrain if need be, and rank, all in this process."""
    trainer = Trainer(Corpus(project))
    return rank(trainer, plan(trainer, outdated(trainer)))


def plan(trainer: Trainer, tiers: list[set[int]]) -> list[Batch]:
    corpus, planned = trainer.corpus, []
    for tier in tiers:
        by_withheld = defaultdict(list)
        for document in corpus.documents:
            if not tier.isdisjoint(corpus.mention_ids[document.id]):
                by_withheld[trainer.lessons.withheld_from(document)].append(document)
        # The fit on everything comes first: it may still be in memory.
        for withheld in sorted(by_withheld, key=sorted):
            for documents in _batches(by_withheld[withheld]):
                wanted = tier.intersection(pk for d in documents for pk in corpus.mention_ids[d.id])
                planned.append(Batch(withheld, documents, wanted))
    return planned


def rank(trainer: Trainer, planned: list[Batch]) -> Iterator[tuple[int, int]]:
    """Yields the mentions done and their total wherever it is safe to stop."""
    done, total = 0, sum(len(batch.mention_ids) for batch in planned)
    for withheld, documents, wanted in planned:
        yield done, total
        predicted = trainer.linker(withheld).predict(documents, CANDIDATES_SHOWN, explain=True)
        rows = {
            mention_id: as_data(prediction)
            for document, predictions in zip(documents, predicted, strict=True)
            for mention_id, prediction in zip(
                trainer.corpus.mention_ids[document.id], predictions, strict=True
            )
            if mention_id in wanted
        }
        for mention_ids in batches(rows, MENTIONS_PER_WRITE):
            _store(trainer, {pk: rows[pk] for pk in mention_ids})
        done += len(rows)
    yield done, total


def ranked_by(model: TrainedModel) -> set[int]:
    stored = Suggestion.objects.filter(mention__project=model.pk, edition=model.edition_id)
    return set(stored.filter(version=model.version).values_list("mention", flat=True))


def outdated(trainer: Trainer) -> list[set[int]]:
    """Ids of the mentions to rank: people's next documents, the other open work, and those in no round."""
    corpus, model = trainer.corpus, trainer.model
    project = corpus.project
    ahead: set[int] = set()
    later: set[int] = set()
    queues: dict[tuple[int, int], set[int]] = defaultdict(set)
    work = Assignment.objects.open().filter(round__project=project).order_by("document")
    for round_id, person, document, mention in work.values_list("round", "annotator", "document", "mention"):
        queue = queues[round_id, person]
        queue.add(document)
        (ahead if len(queue) <= DOCUMENTS_AHEAD else later).add(mention)
    unassigned = Mention.objects.current().filter(project=project, round_entries=None)
    stored = Suggestion.objects.filter(mention__project=project, edition=project.edition_id)
    versions = dict(stored.values_list("mention", "version"))
    return [
        {pk for pk in mentions if versions.get(pk, 0) < version and pk in corpus.mentions}
        for mentions, version in (
            (ahead, model.version),
            (later - ahead, model.sweep_version),
            (set(unassigned.values_list("id", flat=True)), model.sweep_version),
        )
    ]


def _batches(documents: list[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.mentions)
        if size >= MENTIONS_PER_WRITE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _store(trainer: Trainer, suggestions: dict[int, dict[str, object]]) -> None:
    rows = {
        pk: (pk, orjson.dumps(data["candidates"]).decode(), data["nil"], orjson.dumps(data["parts"]).decode())
        for pk, data in suggestions.items()
    }
    with transaction.atomic():
        trainer.hold_model()
        Suggestion.objects.filter(mention__in=rows).delete()
        still_there = Mention.objects.filter(pk__in=rows).values_list("id", flat=True)
        insert_rows(
            Suggestion,
            ["mention", "candidates", "nil", "parts"],
            [rows[pk] for pk in still_there],
            edition_id=trainer.model.edition_id,
            version=trainer.model.version,
        )
