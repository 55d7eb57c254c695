from django.urls import reverse

from annotation.corpus.access import project_named
from annotation.jobs.registry import Outcome, Run, job_kind
from annotation.workflows.imports import import_documents, import_labels
from normalizers.errors import translatable
from normalizers.formats.raw_layout import Choices


@job_kind("documents.import", title=translatable("Import documents"))
def run_documents_import(run: Run) -> Outcome:
    notes = import_documents(
        project=project_named(run.job.project),
        files=run.files(),
        actor=run.job.created_by,
        choices=Choices(**run.job.args.get("choices", {})),
        propose="by worker" if run.job.args.get("propose", True) else "no",
        progress=run.progress,
    )
    return Outcome(notes, reverse("project", args=[run.job.project]))


@job_kind("labels.import", title=translatable("Import labels"))
def run_labels_import(run: Run) -> Outcome:
    [file] = run.files()
    project = project_named(run.job.project)
    notes = import_labels(project=project, file=file, name=run.job.args["name"], actor=run.job.created_by)
    return Outcome(notes, reverse("dashboard", args=[project.slug]))
