"""Which workers are alive. Beats are timed by the database's clock, as hosts' clocks differ."""

from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now

from annotation.jobs.models import Worker

WORKER_SILENCE = timedelta(seconds=15)


def beat(name: str, *, is_second_lane: bool = False) -> None:
    Worker.objects.bulk_create(
        [Worker(name=name, seen_at=Now(), is_second_lane=is_second_lane)],
        update_conflicts=True,
        unique_fields=["name"],
        update_fields=["seen_at"],
    )


def forget_worker(worker_id: str) -> None:
    """For a worker known to be dead: its jobs need not wait for the silence to be noticed."""
    Worker.objects.filter(name__startswith=f"{worker_id}:").delete()


def live_lanes() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=Now() - WORKER_SILENCE)


def worker_count() -> int:
    return live_lanes().filter(is_second_lane=False).count()
