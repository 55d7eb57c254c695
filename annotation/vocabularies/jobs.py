from django.urls import reverse

from annotation.jobs.registry import Outcome, Run, job_kind
from annotation.vocabularies.importing import import_vocabulary
from normalizers.errors import translatable


@job_kind("vocabularies.import", title=translatable("Import a vocabulary"))
def run_import(run: Run) -> Outcome:
    [(data, file_name)] = run.files()
    edition, notes = import_vocabulary(
        name=run.job.args["name"], data=data, file_name=file_name, actor=run.job.created_by
    )
    return Outcome(notes, reverse("edition", args=[edition.pk]))
