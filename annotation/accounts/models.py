from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

# Annotators of imported labels are rows whose username holds a "/", which no account's can.
PLACEHOLDER = models.Q(username__contains="/")


class User(AbstractUser):
    """`is_superuser` marks a site admin, who manages vocabularies and is an admin of every project."""

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField(_("Display name"), max_length=200, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("username"), condition=~PLACEHOLDER, name="one_account_per_name")
        ]

    def __str__(self) -> str:
        return self.name or self.username


class SignInLink(models.Model):
    """A one-time link. Only the hash of its secret is stored."""

    class Purpose(models.TextChoices):
        FIRST_ADMIN = "first_admin"
        RESET_PASSWORD = "reset_password"
        DEMO = "demo"

    secret_hash = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=20, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    secret_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Identity(models.Model):
    """Who someone is to an OpenID Connect provider."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_per_identity")]


class AuditEvent(models.Model):
    """Who did what. It holds names and counts, never document text or answers."""

    at = models.DateTimeField(auto_now_add=True)
    # Empty for a command run on the server.
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=50)
    # A slug rather than a key, so that the record outlives the project.
    project = models.CharField(max_length=50, blank=True, db_index=True)
    detail = models.JSONField(default=dict)
