"""The state of the queue as a whole, for the health check and the status page."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, ExpressionWrapper, Min, Q
from django.db.models.fields import BooleanField
from django.utils import timezone

from annotation.jobs.models import Job, Worker
from annotation.jobs.runner import ready_jobs
from annotation.jobs.workers import live_lanes, worker_count


@dataclass(frozen=True)
class Figures:
    workers: int
    queued: int
    running: int
    failed: int
    oldest_queued_seconds: int


def figures() -> Figures:
    """A job that is delayed on purpose counts as queued only once its time has come."""
    queue = ready_jobs().aggregate(count=Count("id"), since=Min("run_after"))
    states = Job.objects.exclude(state=Job.State.DONE).aggregate(
        running=Count("id", filter=Q(state=Job.State.RUNNING)),
        failed=Count("id", filter=Q(state=Job.State.FAILED)),
    )
    waited = (timezone.now() - queue["since"]).total_seconds() if queue["since"] else 0
    return Figures(worker_count(), queue["count"], oldest_queued_seconds=max(0, int(waited)), **states)


def lanes() -> list[dict[str, Any]]:
    alive = ExpressionWrapper(Q(pk__in=live_lanes().values("pk")), BooleanField())
    rows = Worker.objects.annotate(alive=alive).order_by("-alive", "name")
    return [dict(row) for row in rows.values("name", "seen_at", "is_second_lane", "alive")]
