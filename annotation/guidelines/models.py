from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Mention, Project


class Rule(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="rules")
    # Never reused, so that "rule 3" means the same in every version.
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=200)
    # Markdown.
    body = models.TextField(blank=True)
    # The fields of `triggers.Triggers`.
    triggers = models.JSONField(default=dict)
    # The guideline version that last changed this rule. An edit must name it.
    changed_in = models.PositiveIntegerField(default=0)
    # Which starter rule this began as, if any.
    starter = models.CharField(max_length=50, blank=True)
    retired_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_rule_per_number")]


class Example(models.Model):
    """Its content never changes, so versions refer to it by id and hold no copy of a patient's text."""

    rule = models.ForeignKey(Rule, models.CASCADE, related_name="examples")
    # Its place in the rule. Empty once only earlier versions have it.
    position = models.PositiveIntegerField(null=True, default=0)
    mention_text = models.TextField()
    context = models.TextField(blank=True)
    # Answer keys. One of the two may be empty.
    accepted = models.TextField(blank=True)
    rejected = models.TextField(blank=True)
    # The mention that the example was taken from, if any.
    source_mention = models.ForeignKey(Mention, models.CASCADE, null=True, related_name="examples")


class Change(models.TextChoices):
    ADDED = "added", _("Rule added")
    EDITED = "edited", _("Rule edited")
    RETIRED = "retired", _("Rule retired")


class Version(models.Model):
    """The whole guideline as it stood after one change."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="guideline_versions")
    number = models.PositiveIntegerField()
    # As `reading.snapshot` gives them.
    rules = models.JSONField()
    change = models.CharField(max_length=20, choices=Change)
    rule_number = models.PositiveIntegerField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_version_per_number")]
