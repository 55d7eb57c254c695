from django.db import models

from annotation.corpus.models import Mention
from annotation.vocabularies.models import Edition


class Suggestion(models.Model):
    """A mention's ranked candidates, computed ahead so that the screen never waits for a model."""

    mention = models.OneToOneField(Mention, models.CASCADE, primary_key=True, related_name="suggestion")
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+", db_index=False)
    # Best first, each {"code", "score"}.
    candidates = models.JSONField()
