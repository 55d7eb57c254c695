"""Sharing a large refresh among workers. Each fit is made once and stored, and any worker ranks with it."""

from collections.abc import Iterator

from annotation.corpus.models import Project
from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.jobs.workers import worker_count
from annotation.suggestions.models import TrainedModel
from annotation.suggestions.refreshing import Batch, plan, rank, ranked_by
from annotation.suggestions.scheduling import RANK
from annotation.suggestions.syllabus import Corpus
from annotation.suggestions.training import Superseded, Trainer

# Each chunk reads the corpus and restores a fit, so chunks are few and not small.
SMALLEST_CHUNK = 1000
CHUNKS_PER_WORKER = 3


def chunks_of(planned: list[Batch]) -> list[list[Batch]]:
    """In the plan's order. A lone worker gains nothing from more than one."""
    workers = worker_count()
    if workers < 2:
        return [planned]
    total = sum(len(batch.mention_ids) for batch in planned)
    wanted = max(SMALLEST_CHUNK, total // (workers * CHUNKS_PER_WORKER))
    chunks: list[list[Batch]] = []
    size = wanted
    for batch in planned:
        if size >= wanted:
            chunks.append([])
            size = 0
        chunks[-1].append(batch)
        size += len(batch.mention_ids)
    return chunks


def drop_waiting_chunks(project: Project) -> None:
    """A new plan covers whatever they would have ranked."""
    Job.objects.filter(kind=RANK, project=project.slug, state=Job.State.QUEUED).delete()


def hand_out(trainer: Trainer, chunk: list[Batch]) -> None:
    for batch in chunk:
        trainer.store_fit(batch.withheld)
    mention_ids = sorted(pk for batch in chunk for pk in batch.mention_ids)
    args = {"fingerprint": trainer.model.fingerprint, "mentions": mention_ids}
    enqueue(RANK, args=args, project=trainer.corpus.project.slug)


def rank_chunk(project: Project, fingerprint: str, mention_ids: list[int]) -> Iterator[tuple[int, int]]:
    """What each document is kept apart from is worked out anew, as new documents can tie it to gold."""
    models = TrainedModel.objects.filter(project=project, fingerprint=fingerprint, edition=project.edition_id)
    if (model := models.first()) is None:
        raise Superseded
    trainer = Trainer(Corpus(project), model)
    return rank(trainer, plan(trainer, [set(mention_ids) - ranked_by(model)]))
