from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from annotation.vocabularies.catalogue import Catalogue, catalogue
from annotation.vocabularies.models import Edition, Vocabulary


class Project(models.Model):
    class Task(models.TextChoices):
        LINKING = "linking", _("Link mentions to concepts")
        REWRITING = "rewriting", _("Rewrite patient text")

    slug = models.SlugField(max_length=50, unique=True)
    name = models.CharField(max_length=200)
    task = models.CharField(max_length=20, choices=Task, default=Task.LINKING)
    edition = models.ForeignKey(Edition, models.PROTECT, related_name="projects")
    # The number of the guideline's newest version; 0 before the first rule.
    guideline_version = models.PositiveIntegerField(default=0)
    # Goes up with every deleted document, so that it can key a cache of the project's text.
    deletions = models.PositiveIntegerField(default=0, db_default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def catalogue(self) -> Catalogue:
        return catalogue(self.edition_id)

    def lock(self) -> None:
        """Take turns with other changes to this project until the transaction ends."""
        self.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))


class Role(models.TextChoices):
    """Each role can do what those before it can."""

    ANNOTATOR = "annotator", _("Annotator")
    ADJUDICATOR = "adjudicator", _("Adjudicator")
    ADMIN = "admin", _("Admin")


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def adjudicates(self) -> bool:
        return self.has_role(Role.ADJUDICATOR)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)


class Invitation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    # Who the link is meant for, as a reminder to the admin.
    invitee = models.CharField(max_length=200, blank=True)
    secret_hash = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    # The id that the document has in the team's files.
    name = models.CharField(max_length=200)
    source = models.CharField(max_length=200, blank=True)
    group = models.CharField(max_length=200, blank=True)
    title = models.TextField(blank=True)
    text = models.TextField()
    # Goes up with every edit of its spans, so that an open screen can tell that it is out of date.
    spans_version = models.PositiveIntegerField(default=0, db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_document_per_name")]


class Certainty(models.TextChoices):
    """MedTxt's values. An imported mention may have any other."""

    POSITIVE = "positive", _("Positive")
    SUSPICIOUS = "suspicious", _("Suspicious")
    NEGATIVE = "negative", _("Negative")
    GENERAL = "general", _("General")


def certainty_label(value: str) -> str:
    return str(Certainty(value).label) if value in Certainty.values else value


class MentionQuerySet(models.QuerySet["Mention"]):
    def current(self) -> "MentionQuerySet":
        return self.filter(retired_at=None)


class Mention(models.Model):
    """A span never changes, so a label always means the same text. An edit retires it and adds another."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="mentions")
    document = models.ForeignKey(Document, models.CASCADE, related_name="mentions")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    text = models.TextField()
    certainty = models.CharField(max_length=200, blank=True)
    retired_at = models.DateTimeField(null=True)
    supersedes = models.ForeignKey("self", models.SET_NULL, null=True, related_name="successors")

    objects = MentionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(start__lt=F("end")), name="mention_is_not_empty"),
            models.UniqueConstraint(
                fields=["document", "start", "end"], condition=Q(retired_at=None), name="one_mention_per_span"
            ),
        ]

    @property
    def certainty_label(self) -> str:
        return certainty_label(self.certainty)


class TermList(models.Model):
    """A synonym dictionary or an abbreviation list. It never changes, so its checksum can key a cache."""

    class Kind(models.TextChoices):
        DICTIONARY = "dictionary", _("Synonym dictionary")
        ABBREVIATIONS = "abbreviations", _("Abbreviation list")

    vocabulary = models.ForeignKey(Vocabulary, models.CASCADE, related_name="term_lists")
    # The only project that sees it; empty if all the vocabulary's projects do.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="term_lists")
    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField(max_length=255)
    entry_count = models.PositiveIntegerField()
    checksum = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)
    # Compressed JSON: (term, codes) or (short form, long form) pairs.
    packed = models.BinaryField()
