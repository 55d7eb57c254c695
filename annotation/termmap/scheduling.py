"""Asking for a term map."""

from annotation.accounts.models import User
from annotation.corpus.models import Project
from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.termmap.models import Ngrams

DRAW = "termmap.draw"
DEFAULT_TOPICS = 10


def request_map(
    project: Project,
    *,
    topics: int = DEFAULT_TOPICS,
    ngrams: str = Ngrams.SKIPPY_2,
    number: int | None = None,
    user: User | None = None,
) -> Job:
    """The map serves every round. `number` is the round whose page the finished job leads to."""
    return enqueue(
        DRAW,
        args={"topics": topics, "ngrams": str(ngrams), "number": number},
        project=project.slug,
        user=user,
        # A job's page is open only to the person who started it.
        key=f"{DRAW}:{project.pk}:{topics}:{ngrams}:{number}:{user.pk if user else ''}",
    )
