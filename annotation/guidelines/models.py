from django.conf import settings
from django.db import models

from annotation.corpus.models import Mention, Project


class Rule(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="rules")
    # Never reused, so that "rule 3" means the same in every version.
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=200)
    # Markdown.
    body = models.TextField(blank=True)
    triggers = models.JSONField(default=dict)
    retired_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_rule_per_number")]


class Example(models.Model):
    rule = models.ForeignKey(Rule, models.CASCADE, related_name="examples")
    mention_text = models.TextField()
    context = models.TextField(blank=True)
    accepted = models.TextField(blank=True)
    rejected = models.TextField(blank=True)
    # The mention that the example was taken from, if any.
    source_mention = models.ForeignKey(Mention, models.CASCADE, null=True, related_name="examples")


class Version(models.Model):
    """The whole guideline as it stood after one change."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="guideline_versions")
    number = models.PositiveIntegerField()
    rules = models.JSONField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_version_per_number")]
