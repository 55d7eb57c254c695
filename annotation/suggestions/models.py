from django.db import models

from annotation.corpus.models import Document, Mention, Project
from annotation.vocabularies.models import Edition


class Suggestion(models.Model):
    """A mention's ranked candidates, computed ahead so that the screen never waits for a model."""

    mention = models.OneToOneField(Mention, models.CASCADE, primary_key=True, related_name="suggestion")
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+", db_index=False)
    # The version of the project's model that ranked them.
    version = models.PositiveIntegerField(default=0)
    # These three are as `stored.as_data` gives them.
    candidates = models.JSONField()
    nil = models.FloatField(null=True)
    parts = models.JSONField(default=list)


class TrainedModel(models.Model):
    """A project's newest model: what it learned from, and its weights."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+", db_index=False)
    version = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64)
    trained_at = models.DateTimeField()
    fit_seconds = models.FloatField()
    # The last version that called for all waiting mentions to be ranked again, and its number of lessons.
    sweep_version = models.PositiveIntegerField()
    sweep_size = models.PositiveIntegerField()
    # The fields of `syllabus.Syllabus`.
    syllabus = models.JSONField()


class Weights(models.Model):
    """`Linker.weights` of one fit of the model."""

    model = models.ForeignKey(TrainedModel, models.CASCADE, related_name="weights")
    # The fold that the fit left out; empty for the fit on everything.
    fold = models.PositiveSmallIntegerField(null=True)
    data = models.BinaryField()


class Report(models.Model):
    """A project's newest evaluation. Read it with `report.stored_report`."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    # When the evaluation read the gold. Empty until the first has finished.
    computed_at = models.DateTimeField(null=True)
    gold_changed_at = models.DateTimeField(null=True)
    content = models.JSONField(default=dict)


class Proposal(models.Model):
    """The document's mentions were proposed by the worker rather than marked by people."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="proposal")
