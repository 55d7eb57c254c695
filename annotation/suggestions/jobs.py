from collections.abc import Iterator
from contextlib import suppress

from django.urls import reverse

from annotation.corpus.access import project_named
from annotation.corpus.models import Project, TermList
from annotation.jobs.registry import Outcome, Run, job_kind
from annotation.suggestions.evaluating import Evaluation
from annotation.suggestions.proposing import PROPOSE, propose_in_steps, summary
from annotation.suggestions.refreshing import outdated, plan, rank
from annotation.suggestions.scheduling import (
    RANK,
    REFRESH,
    REPORT,
    pause,
    request_suggestions_soon,
    someone_waits,
)
from annotation.suggestions.splitting import chunks_of, drop_waiting_chunks, hand_out, rank_chunk
from annotation.suggestions.syllabus import Corpus
from annotation.suggestions.term_lists import IMPORT, Shelf
from annotation.suggestions.training import Superseded, Trainer
from annotation.vocabularies.models import Edition
from normalizers.errors import Note, translatable


@job_kind(REFRESH, title=translatable("Compute suggestions"), background=True)
def refresh(run: Run) -> Outcome:
    project = project_named(run.job.project)
    drop_waiting_chunks(project)
    with suppress(Superseded):
        trainer = Trainer(Corpus(project))
        planned = plan(trainer, outdated(trainer))
        if len(chunks := chunks_of(planned)) < 2:
            return _follow(run, rank(trainer, planned))
        for done, chunk in enumerate(chunks):
            run.progress(done, len(chunks))
            hand_out(trainer, chunk)
        return Outcome([Note("The workers share the ranking as {count} jobs.", {"count": len(chunks)})])
    return _start_over(project)


@job_kind(RANK, title=translatable("Compute a share of the suggestions"), background=True)
def rank_share(run: Run) -> Outcome:
    project, args = project_named(run.job.project), run.job.args
    with suppress(Superseded):
        return _follow(run, rank_chunk(project, args["fingerprint"], args["mentions"]))
    return _start_over(project)


def _follow(run: Run, steps: Iterator[tuple[int, int]]) -> Outcome:
    done = 0
    for done, total in steps:
        run.progress(done, total)
        if done < total and someone_waits(run.job):
            pause(run.job)
            break
    return Outcome([Note("Suggestions for {count:,} mentions.", {"count": done})])


def _start_over(project: Project) -> Outcome:
    request_suggestions_soon(project)
    return Outcome([Note("A newer model has taken over.")])


@job_kind(REPORT, title=translatable("Evaluate the methods"), background=True)
def report(run: Run) -> Outcome:
    project = project_named(run.job.project)
    evaluation = Evaluation(project, next((data for data, _ in run.files()), None))
    for done, total in evaluation.predict():
        run.progress(done, total)
        if someone_waits(run.job):
            pause(run.job, evaluation.checkpoint())
            return Outcome()
    evaluation.store()
    return Outcome([Note("The evaluation is ready.")], reverse("model", args=[project.slug]))


@job_kind(IMPORT, title=translatable("Import a dictionary or abbreviation list"))
def import_term_list(run: Run) -> Outcome:
    job = run.job
    if job.project:
        shelf = Shelf.of_project(project_named(job.project))
    else:
        shelf = Shelf(Edition.objects.get(pk=job.args["edition"]))
    [(data, file_name)] = run.files()
    notes = shelf.add(
        kind=TermList.Kind(job.args["kind"]), data=data, file_name=file_name, actor=job.created_by
    )
    return Outcome(notes, shelf.url)


@job_kind(PROPOSE, title=translatable("Propose mentions"), background=True)
def propose(run: Run) -> Outcome:
    job, document_ids = run.job, run.job.args["documents"]
    for done in propose_in_steps(project_named(job.project), document_ids, job.created_by):
        run.progress(done, len(document_ids))
        if done < len(document_ids) and someone_waits(job):
            pause(job)
            return Outcome()
    return Outcome([summary(document_ids)], reverse("documents", args=[job.project]))
