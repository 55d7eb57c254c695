from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Mention, Project
from annotation.guidelines.models import Rule
from annotation.vocabularies.models import Edition


class Status(models.TextChoices):
    AGREED = "agreed", _("Agreed")
    RULED = "ruled", _("Ruled")
    DISPUTED = "disputed", _("Disputed")
    SINGLE = "single", _("Single answer")
    INCOMPLETE = "incomplete", _("Incomplete")


GOLD_STATUSES = (Status.AGREED, Status.RULED)


class Queue(models.TextChoices):
    DISPUTED = "disputed", _("Disputed")
    UNCONFIRMED = "unconfirmed", _("Single or skipped")
    RULED = "ruled", _("Ruled")
    AGREED = "agreed", _("Agreed")


QUEUE_OF: dict[str, Queue] = {
    Status.DISPUTED: Queue.DISPUTED,
    Status.SINGLE: Queue.UNCONFIRMED,
    Status.INCOMPLETE: Queue.UNCONFIRMED,
    Status.RULED: Queue.RULED,
    Status.AGREED: Queue.AGREED,
}


class Ruling(models.Model):
    """Never changed or deleted: undoing one adds a row."""

    mention = models.ForeignKey(Mention, models.CASCADE, related_name="rulings")
    # Answer keys, the preferred one first. Empty when the row only withdraws the ruling in force.
    answers = models.JSONField(default=list)
    nil_reason = models.CharField(max_length=20, blank=True)
    # Ids of the rounds whose answers this ruling settles.
    rounds = models.JSONField(default=list)
    # For gold that came in a file: the status that it had there.
    imported_as = models.CharField(max_length=20, choices=Status, blank=True)
    rule = models.ForeignKey(Rule, models.SET_NULL, null=True, related_name="+")
    reason = models.TextField(blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    guideline_version = models.PositiveIntegerField(default=0)
    edition = models.ForeignKey(Edition, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class StandingQuerySet(models.QuerySet["Standing"]):
    def gold(self) -> "StandingQuerySet":
        return self.filter(status__in=GOLD_STATUSES)


class Standing(models.Model):
    """Where a mention stands, derived from its locked answers and rulings. With no row it is incomplete.

    An incomplete mention has a row only if a round has finished with it, as when someone skipped it.
    """

    mention = models.OneToOneField(Mention, models.CASCADE, primary_key=True, related_name="standing")
    project = models.ForeignKey(Project, models.CASCADE, related_name="standings", db_index=False)
    status = models.CharField(max_length=20, choices=Status)
    # The acceptable answers' keys, the preferred one first, one to a line. Empty unless the status is gold.
    answers = models.TextField(blank=True)
    nil_reason = models.CharField(max_length=20, blank=True)
    ruling = models.ForeignKey(Ruling, models.SET_NULL, null=True, related_name="+")

    objects = StandingQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["project", "status"], name="standing_by_status")]
