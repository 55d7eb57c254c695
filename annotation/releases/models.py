from django.conf import settings
from django.db import models
from django.db.models import QuerySet

from annotation.corpus.models import Document, Project
from annotation.exports.subsets import Subset

NAME_LENGTH = 60


class Release(models.Model):
    """Never changed once made."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    name = models.CharField(max_length=NAME_LENGTH)
    subset = models.CharField(max_length=10, choices=Subset)
    seed = models.PositiveIntegerField()
    # Percentages for training, development and test.
    shares = models.JSONField()
    with_text = models.BooleanField()
    with_names = models.BooleanField()
    language = models.CharField(max_length=10)
    document_count = models.PositiveIntegerField()
    mention_count = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField()

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_per_name")]

    @property
    def file_name(self) -> str:
        return f"{self.project.slug}-{self.name}.zip"


class Archive(models.Model):
    """A release's bulk, apart from it so that a list of releases reads none."""

    release = models.OneToOneField(Release, models.CASCADE, primary_key=True, related_name="archive")
    # The body of the zip's card.html.
    card = models.TextField()
    content = models.BinaryField()


class HeldDocument(models.Model):
    """The release holds this document's text, or a passage or mention from it."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="held")
    # By name, so that the record outlasts the document.
    name = models.CharField(max_length=200, db_index=True)


def releases_holding(document: Document) -> QuerySet[Release]:
    return Release.objects.filter(project=document.project_id, held__name=document.name)
