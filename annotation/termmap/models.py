from typing import Any

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Document, Project


class Ngrams(models.TextChoices):
    SKIPPY_2 = "skippy-2", _("Skippy, up to 2 characters")
    SKIPPY_3 = "skippy-3", _("Skippy, up to 3 characters")
    CONTIGUOUS_1 = "contiguous-1", _("Single characters")
    CONTIGUOUS_2 = "contiguous-2", _("Contiguous, up to 2 characters")
    CONTIGUOUS_3 = "contiguous-3", _("Contiguous, up to 3 characters")


class TermMap(models.Model):
    """Drawn from the mentions' text alone, so one layout serves every round and reveals no answer."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="term_maps")
    topics = models.PositiveSmallIntegerField()
    ngrams = models.CharField(max_length=20, choices=Ngrams)
    drawn_at = models.DateTimeField(auto_now=True)
    # [folded form, x, y, topic, branch] for each point. Topics and branches count from 0.
    points = models.JSONField()
    topic_ngrams = models.JSONField()
    # See `normalizers.clustering.Dendrogram`.
    joins = models.JSONField()
    # An n-gram was kept if it occurs in this many surface forms.
    fewest = models.PositiveIntegerField()
    most = models.PositiveIntegerField()
    relaxed = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "topics", "ngrams"], name="one_map_per_setting")
        ]


@receiver(post_delete, sender=Document)
def _forget_deleted_text(instance: Document, **kwargs: Any) -> None:
    TermMap.objects.filter(project=instance.project_id).delete()
