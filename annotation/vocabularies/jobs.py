from django.urls import reverse

from annotation.jobs.registry import Outcome, Run, job_kind
from annotation.vocabularies.importing import import_icd10_titles, import_vocabulary
from annotation.vocabularies.models import Edition
from normalizers.errors import translatable


@job_kind("vocabularies.import", title=translatable("Import a vocabulary"))
def run_import(run: Run) -> Outcome:
    [(data, file_name)] = run.files()
    edition, notes = import_vocabulary(
        name=run.job.args["name"],
        data=data,
        file_name=file_name,
        actor=run.job.created_by,
        progress=run.progress,
    )
    return Outcome(notes, reverse("edition", args=[edition.pk]))


@job_kind("vocabularies.import_icd10_titles", title=translatable("Import ICD-10 titles"))
def run_titles_import(run: Run) -> Outcome:
    [(data, file_name)] = run.files()
    edition = Edition.objects.get(pk=run.job.args["edition"])
    notes = import_icd10_titles(
        vocabulary=edition.vocabulary, data=data, file_name=file_name, actor=run.job.created_by
    )
    return Outcome(notes, reverse("edition", args=[edition.pk]))
