from django.urls import reverse

from annotation.corpus.access import project_named
from annotation.jobs.registry import Outcome, Run, job_kind
from annotation.releases.releasing import create_release
from annotation.releases.requesting import CREATE
from normalizers.errors import Note, translatable


@job_kind(CREATE, title=translatable("Make a release"))
def create(run: Run) -> Outcome:
    job = run.job
    project = project_named(job.project)
    # An earlier attempt may have stored it and then been cut off.
    release = project.releases.filter(name=job.args["name"], created_by=job.created_by).first()
    release = release or create_release(
        project=project, actor=job.created_by, progress=run.progress, **job.args
    )
    note = Note("Release {name} is ready.", {"name": release.name})
    return Outcome([note], reverse("releases", args=[project.slug]))
