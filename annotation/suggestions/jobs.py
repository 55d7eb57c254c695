from django.urls import reverse

from annotation.corpus.access import project_named
from annotation.corpus.models import TermList
from annotation.jobs.registry import Outcome, Run, job_kind
from annotation.suggestions.evaluating import Evaluation
from annotation.suggestions.proposing import PROPOSE, propose_in_steps, summary
from annotation.suggestions.refreshing import refresh_suggestions
from annotation.suggestions.scheduling import REFRESH, REPORT, pause, someone_waits
from annotation.suggestions.term_lists import IMPORT, Shelf
from annotation.vocabularies.models import Edition
from normalizers.errors import Note, translatable


@job_kind(REFRESH, title=translatable("Compute suggestions"), background=True)
def refresh(run: Run) -> Outcome:
    done = 0
    for done, total in refresh_suggestions(project_named(run.job.project)):
        run.progress(done, total)
        if done < total and someone_waits(run.job):
            pause(run.job)
            break
    return Outcome([Note("Suggestions for {count:,} mentions.", {"count": done})])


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
