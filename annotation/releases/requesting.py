"""Asking the worker for a release."""

from django.db import transaction

from annotation.accounts.models import User
from annotation.common.errors import Refusal
from annotation.corpus.models import Mention, Project
from annotation.exports.subsets import STATUSES, Subset
from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.labelling.blindness import Sight
from annotation.releases.options import Options

CREATE = "releases.create"


def check_request(project: Project, options: Options, actor: User | None) -> None:
    Sight(project, actor).require_everything()
    if project.releases.filter(name__iexact=options.name).exists():
        raise _taken(options.name)
    mentions = Mention.objects.current().filter(project=project)
    if options.subset != Subset.ALL:
        mentions = mentions.filter(standing__status__in=STATUSES[options.subset])
    if not mentions.exists():
        raise Refusal("This set has no mentions yet, so there is nothing to release.")


def pending_jobs(project: Project) -> list[Job]:
    return list(Job.objects.filter(kind=CREATE, project=project.slug, finished_at=None).order_by("id"))


@transaction.atomic
def request_release(*, project: Project, options: Options, actor: User) -> Job:
    project.lock()
    check_request(project, options, actor)
    if any(job.args["name"].lower() == options.name.lower() for job in pending_jobs(project)):
        raise _taken(options.name)
    return enqueue(CREATE, args=vars(options), project=project.slug, user=actor)


def _taken(name: str) -> Refusal:
    return Refusal("There is already a release named {name}. A release never changes.", name=name)
