from annotation.corpus.models import Project
from annotation.jobs.queue import enqueue


def request_suggestions(project: Project) -> None:
    enqueue("suggestions.refresh", project=project.slug, key=f"suggestions:{project.pk}")
