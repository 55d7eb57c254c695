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


class EditionContent(models.Model):
    """An edition's concepts, packed by `normalizers.vocabulary.Vocabulary.to_bytes`.

    Every look-up is answered from memory, and one row is written without holding up annotators' saves.
    """

    edition = models.OneToOneField(Edition, models.CASCADE, primary_key=True, related_name="content")
    packed = models.BinaryField()
