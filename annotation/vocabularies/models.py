from django.db import models


class Vocabulary(models.Model):
    name = models.CharField(max_length=100, unique=True)

    def __str__(self) -> str:
        return self.name


class Edition(models.Model):
    """One imported state of a vocabulary. It never changes, so a code keeps its meaning within it."""

    vocabulary = models.ForeignKey(Vocabulary, models.PROTECT, related_name="editions")
    label = models.CharField(max_length=255)
    # SHA-256 of the concepts, whatever form the file had.
    checksum = models.CharField(max_length=64)
    concept_count = models.PositiveIntegerField()
    name_count = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["vocabulary", "checksum"], name="one_edition_per_content")
        ]

    def __str__(self) -> str:
        return f"{self.vocabulary.name} ({self.label})"

    def newer(self) -> "models.QuerySet[Edition]":
        """The vocabulary's editions that were imported after this one, in that order."""
        return Edition.objects.filter(vocabulary=self.vocabulary_id, pk__gt=self.pk).order_by("id")


class EditionContent(models.Model):
    """An edition's concepts, packed by `normalizers.vocabulary.Vocabulary.to_bytes`.

    Every look-up is answered from memory, and one row is written without holding up annotators' saves.
    """

    edition = models.OneToOneField(Edition, models.CASCADE, primary_key=True, related_name="content")
    packed = models.BinaryField()


class Icd10Titles(models.Model):
    """Names for the levels of ICD-10, for every edition of a vocabulary."""

    vocabulary = models.OneToOneField(
        Vocabulary, models.CASCADE, primary_key=True, related_name="icd10_titles"
    )
    # SHA-256 of `packed`. Each process keeps its copy under it.
    checksum = models.CharField(max_length=64)
    title_count = models.PositiveIntegerField()
    # A JSON object of titles by code.
    packed = models.BinaryField()
