"""Removing what the queue no longer needs."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from annotation.jobs.held import discard_expired
from annotation.jobs.models import Job, JobFile, Worker

FAILED_UPLOADS_KEPT = timedelta(days=3)
JOBS_KEPT = timedelta(days=30)
# The server queues thousands of these a day by itself, and nobody looks at those that went well.
ROUTINE_JOBS_KEPT = timedelta(days=1)
DEAD_WORKERS_KEPT = timedelta(hours=1)


@transaction.atomic
def prune() -> None:
    now = timezone.now()
    discard_expired()
    expired = Job.objects.filter(finished_at__lt=now - FAILED_UPLOADS_KEPT)
    expired.filter(pk__in=JobFile.objects.values("job")).update(can_retry=False)
    JobFile.objects.filter(job__in=expired.filter(can_retry=False)).delete()
    routine = Q(state=Job.State.DONE, created_by=None, finished_at__lt=now - ROUTINE_JOBS_KEPT)
    Job.objects.filter(routine | Q(finished_at__lt=now - JOBS_KEPT)).delete()
    Worker.objects.filter(seen_at__lt=Now() - DEAD_WORKERS_KEPT).delete()
