from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Mention, Project
from annotation.guidelines.models import Rule
from annotation.vocabularies.models import Edition
from normalizers.errors import Note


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
    SENT_BACK = "sent_back", _("Sent back")
    FLAGGED = "flagged", _("Flagged")
    INCONSISTENT = "inconsistent", _("Inconsistent gold")
    AUDIT = "audit", _("Audit sample")
    RULED = "ruled", _("Ruled")
    AGREED = "agreed", _("Agreed")


# Each mention draws one of the lots, and the lowest tenth of them make the audit sample.
LOTS = 1_000_000
AUDIT_LOTS = LOTS // 10

QUEUE_OF: dict[str, Queue] = {
    Status.DISPUTED: Queue.DISPUTED,
    Status.SINGLE: Queue.UNCONFIRMED,
    Status.INCOMPLETE: Queue.UNCONFIRMED,
    Status.RULED: Queue.RULED,
    Status.AGREED: Queue.AGREED,
}


class Batch(models.Model):
    """Rulings made together on one pattern of disagreement, which can be undone together."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="ruling_batches")
    # The pattern's two answer keys, in sorted order.
    first = models.TextField()
    second = models.TextField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class RulingQuerySet(models.QuerySet["Ruling"]):
    def upheld(self) -> "RulingQuerySet":
        """Those that an adjudicator made and nobody has undone, whether replaced since or not."""
        return self.filter(imported_as="", undoes=None, undone_by=None)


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
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="rulings")

    objects = RulingQuerySet.as_manager()


class ReviewQuerySet(models.QuerySet["Review"]):
    def pending(self) -> "ReviewQuerySet":
        since = Ruling.objects.upheld().filter(mention=OuterRef("mention"), pk__gt=OuterRef("newest_ruling"))
        return self.filter(~Exists(since))


class Review(models.Model):
    """A request to look at a mention again. Any later ruling answers it, unless that is undone."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="reviews")
    mention = models.ForeignKey(Mention, models.CASCADE, related_name="reviews")
    # Someone's own words, or the fields of a `Note`.
    reason = models.JSONField()
    # Answer keys to offer to the adjudicator.
    proposals = models.JSONField(default=list)
    # The id of the newest ruling at the time; 0 before the first.
    newest_ruling = models.PositiveBigIntegerField(default=0)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ReviewQuerySet.as_manager()

    @property
    def explanation(self) -> str:
        """The reason, in the reader's language."""
        return self.reason if isinstance(self.reason, str) else Note(**self.reason).render(gettext)


class Comment(models.Model):
    mention = models.ForeignKey(Mention, models.CASCADE, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)


class OpenFlag(models.Model):
    """A mention with a submitted flag that nobody has ruled on since. Derived, as a standing is."""

    mention = models.OneToOneField(Mention, models.CASCADE, primary_key=True, related_name="open_flag")
    project = models.ForeignKey(Project, models.CASCADE, related_name="open_flags")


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
    # For a dispute: the keys of the answers at odds, sorted, one to a line.
    sides = models.TextField(blank=True)
    # A hash of the folded text, which mentions of one surface form share.
    form = models.BigIntegerField(default=0)
    # Its place in the seeded draw for the audit sample.
    lot = models.PositiveIntegerField(default=0)

    objects = StandingQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["project", "status", "lot", "mention"], name="standing_by_status"),
            models.Index(fields=["project", "form", "answers", "status", "mention"], name="standing_by_form"),
        ]
