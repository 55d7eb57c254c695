"""One-time links, which stand in for e-mail on a network that has none."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from annotation.accounts.models import SignInLink, User
from annotation.accounts.secrets import hash_secret, new_secret

LIFETIME = timedelta(days=1)


@transaction.atomic
def create_link(*, purpose: SignInLink.Purpose, user: User | None = None) -> str:
    """The path of a new link. Earlier links for the same purpose and person stop working."""
    SignInLink.objects.filter(purpose=purpose, user=user).delete()
    secret = new_secret()
    SignInLink.objects.create(
        secret_hash=hash_secret(secret), purpose=purpose, user=user, expires_at=timezone.now() + LIFETIME
    )
    return reverse("sign_in_link", args=[secret])
