from django.conf import settings
from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Job(models.Model):
    """The truth about a piece of background work. The broker's message only wakes a worker."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    kind = models.CharField(max_length=50)
    args = models.JSONField(default=dict)
    # The project's slug; empty for a job of the whole site.
    project = models.CharField(max_length=50, blank=True, db_index=True)
    # Jobs with one key wait as one job, and never run side by side.
    key = models.CharField(max_length=100, blank=True)
    priority = models.SmallIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    run_after = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=100, blank=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    # What is being counted, marked with `translatable`.
    stage = models.CharField(max_length=100, blank=True)
    progressed_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    # Counts and remarks when done, the cause when failed: each a `normalizers.errors.Note` as a dict.
    notes = models.JSONField(default=list)
    result_url = models.CharField(max_length=300, blank=True)
    # It failed, and whatever it needs to run again is still stored.
    can_retry = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["key"], condition=Q(state="queued"), name="queued_job_key")]
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=Q(state="running") & ~Q(key=""), name="one_running_job_per_key"
            )
        ]

    def this_attempt(self) -> QuerySet["Job"]:
        """Empty once the job has been handed to another worker, which then has the last word."""
        return Job.objects.filter(
            pk=self.pk, state=Job.State.RUNNING, attempts=self.attempts, worker=self.worker
        )


class JobFile(models.Model):
    """An upload. It travels through the database, so workers need no shared disk."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    content = models.BinaryField()


class HeldFile(models.Model):
    """A file of an upload that awaits its uploader's choices."""

    key = models.CharField(max_length=32, db_index=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # The project's slug.
    project = models.CharField(max_length=50)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    name = models.CharField(max_length=255)
    content = models.BinaryField()


class Worker(models.Model):
    """One lane of a worker."""

    name = models.CharField(max_length=100, unique=True)
    seen_at = models.DateTimeField()
    is_second_lane = models.BooleanField(default=False)


class SecretKey(models.Model):
    """At most one row. See `secret_key`."""

    value = models.TextField()
