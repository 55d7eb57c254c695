"""A sentence has no row of its own: it is a span of its document, and these rows refer to it by offsets."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Document, Project

MAX_REWRITE_LENGTH = 10_000


class State(models.TextChoices):
    UNWRITTEN = "unwritten", _("Not written")
    WRITTEN = "written", _("To review")
    RELINKED = "relinked", _("Links changed")
    RETURNED = "returned", _("Returned")
    APPROVED = "approved", _("Approved")
    LEFT_OUT = "left_out", _("Left out of the corpus")


AWAITING_REVIEW = (State.WRITTEN, State.RELINKED)


class Action(models.TextChoices):
    """Each is named for the state that it leads to."""

    WRITTEN = "written", _("Written")
    LEFT_OUT = "left_out", _("Left out of the corpus")
    APPROVED = "approved", _("Approved")
    RETURNED = "returned", _("Returned")


class DraftKind(models.TextChoices):
    SUBSTITUTION = "substitution", _("Substitution")
    MODEL = "model", _("Model")


class Layout(models.Model):
    """Where a document's sentences lie. The newest row holds; with none, they are split automatically."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="layouts")
    spans = models.JSONField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class Revision(models.Model):
    """Never changed or deleted: each save and each review of a sentence adds a row."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="revisions")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    action = models.CharField(max_length=20, choices=Action)
    text = models.TextField(blank=True)
    comment = models.TextField(blank=True)
    # [phrases, positive] pairs, as they stood.
    constraints = models.JSONField(default=list)
    # The drafts on offer, by kind: [text, the model's name].
    drafts = models.JSONField(default=dict)
    started_from = models.CharField(max_length=20, choices=DraftKind, blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    guideline_version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)


class DraftModel(models.Model):
    """The sequence-to-sequence model that drafts a project's rewrites."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="draft_model")
    # A name on the Hugging Face Hub, or a folder on the worker's machine.
    name = models.CharField(max_length=500)
    # Holds until the model has loaded once.
    allow_download = models.BooleanField(default=False)


class ModelDraft(models.Model):
    """On offer only while the sentence's constraints and the project's model stay the same."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="model_drafts", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    constraints = models.JSONField(default=list)
    model = models.CharField(max_length=500)
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "start", "end"], name="one_draft_per_span")
        ]
