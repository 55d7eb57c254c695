from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Document, Mention, Project
from annotation.vocabularies.models import Edition


class Round(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=200)
    # Set for labels made elsewhere: a checksum of them, so that a second import adds nothing.
    import_checksum = models.CharField(max_length=64, blank=True)
    seed = models.PositiveIntegerField(default=0)
    # What was asked for when the round opened. None stands for every mention, and for every annotator.
    per_source = models.PositiveIntegerField(null=True)
    per_mention = models.PositiveIntegerField(null=True)
    overlap = models.FloatField(default=1.0)
    unaided_share = models.FloatField(default=0.0)
    shows_suggestions = models.BooleanField(default=True)
    # Goes up with every change to the round's assignments, so a dashboard can ask what is new.
    revision = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_round_per_number")]

    def __str__(self) -> str:
        return self.name


class RoundMention(models.Model):
    """The round's mentions, frozen when it opens. Only an edit of spans adds to them."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="entries", db_index=False)
    mention = models.ForeignKey(Mention, models.CASCADE, related_name="round_entries")
    # Drawn at random to be shown without suggestions, to every annotator alike.
    unaided = models.BooleanField(default=False)
    # It was in an earlier round too, so its annotators may remember it.
    repeated = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "mention"], name="one_entry_per_mention")]


class State(models.TextChoices):
    UNTOUCHED = "untouched", _("Untouched")
    SKIPPED = "skipped", _("Skipped")
    ANSWERED = "answered", _("Answered")


class NilReason(models.TextChoices):
    NO_CONCEPT = "no_concept", _("No fitting concept")
    NOT_CONDITION = "not_condition", _("Not a condition")


class Verdict(models.Model):
    """What an annotator says of a mention."""

    state = models.CharField(max_length=10, choices=State, default=State.UNTOUCHED)
    # `normalizers.documents.answer_key` of the concepts' own codes; empty unless answered.
    answer = models.TextField(blank=True)
    nil_reason = models.CharField(max_length=20, choices=NilReason, blank=True)
    flagged = models.BooleanField(default=False)
    comment = models.TextField(blank=True)

    class Meta:
        abstract = True


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def open(self) -> "AssignmentQuerySet":
        return self.filter(locked_at=None, round__closed_at=None)

    def not_left(self) -> "AssignmentQuerySet":
        """Without the work of those who left the round, but with what an edit of spans withdrew."""
        return self.filter(models.Q(withdrawn_at=None) | models.Q(span_retired=True))

    def locked(self) -> "AssignmentQuerySet":
        return self.filter(locked_at__isnull=False)


class CurrentAssignments(models.Manager["Assignment"]):
    def get_queryset(self) -> AssignmentQuerySet:
        return AssignmentQuerySet(self.model, using=self._db).filter(withdrawn_at=None)

    def open(self) -> AssignmentQuerySet:
        return self.get_queryset().open()

    def locked(self) -> AssignmentQuerySet:
        return self.get_queryset().locked()


class Assignment(Verdict):
    """One person's work on one mention in one round. Its verdict repeats that of its newest label."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="assignments", db_index=False)
    mention = models.ForeignKey(Mention, models.CASCADE, related_name="assignments")
    document = models.ForeignKey(Document, models.CASCADE, related_name="assignments")
    annotator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    # The `key` of the newest label.
    label_key = models.CharField(max_length=64, blank=True)
    # The sum over its labels.
    active_ms = models.PositiveBigIntegerField(default=0)
    locked_at = models.DateTimeField(null=True)
    # Set when its annotator left the round, or its mention was retired, before it was submitted.
    # Its labels stay, but count nowhere.
    withdrawn_at = models.DateTimeField(null=True)
    # Its mention was retired while the round was open and its annotator still in it.
    span_retired = models.BooleanField(default=False, db_default=False)
    # An edit of spans gave it, or gave it back, so its annotator may not have been shown it.
    amended = models.BooleanField(default=False, db_default=False)
    # The round's revision when this row last changed.
    revision = models.PositiveBigIntegerField(default=0)

    # The default, so `round.assignments` hides withdrawn work too. A join across the relation does not.
    objects = CurrentAssignments()
    with_withdrawn = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "mention", "annotator"], name="one_assignment_each")
        ]
        indexes = [
            models.Index(
                fields=["annotator", "round", "locked_at", "document", "withdrawn_at"], name="assignment_work"
            ),
            models.Index(fields=["round", "revision"], name="assignment_changes"),
        ]


class Pick(models.TextChoices):
    SUGGESTION = "suggestion"
    SEARCH = "search"
    BROWSE = "browse"
    UNDO = "undo"
    API = "api"
    IMPORT = "import"


class Label(Verdict):
    """Never changed or deleted: a change of mind adds a row."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="labels", db_index=False)
    # Chosen by the sender, so that a save sent twice is stored once.
    key = models.CharField(max_length=64)
    # The sender had not seen the label that this one replaced.
    stale = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    active_ms = models.PositiveIntegerField(default=0)
    guideline_version = models.PositiveIntegerField(default=0)
    edition = models.ForeignKey(Edition, models.PROTECT, related_name="+", db_index=False)
    # The codes of the suggestions on screen, in order.
    candidates = models.JSONField(default=list)
    # Empty for NIL and skip, which pick nothing.
    picked_by = models.CharField(max_length=20, choices=Pick, blank=True)
    # The pick's place, from 1, in the list that it came from.
    rank = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "key"], name="one_label_per_key")]


class Exposure(models.Model):
    """This person has seen others' answers in the round, or has left it, and so can get no work in it."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="exposures")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "user"], name="one_exposure_each")]
