"""One-time links, which stand in for e-mail on a network that has none."""

from datetime import timedelta

from axes.utils import reset as lift_lock_out
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import SignInLink, User
from annotation.accounts.people import create_account, set_password, site_admins
from annotation.accounts.secrets import hash_secret, new_secret
from annotation.common.errors import Refusal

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


@transaction.atomic
def create_reset_link(*, user: User, actor: User | None) -> str:
    if not user.is_active:
        raise Refusal("{name} is deactivated. Reactivate the account first.", name=str(user))
    audit("user.reset_link_created", actor=actor, user=user.username)
    return create_link(purpose=SignInLink.Purpose.RESET_PASSWORD, user=user)


def usable_link(secret: str) -> SignInLink:
    """The link with this secret, or a refusal that says why it does not work."""
    link = SignInLink.objects.select_related("user").filter(secret_hash=hash_secret(secret)).first()
    if link is None:
        raise Refusal("This link is incomplete, or a newer one has replaced it. Use the newest link.")
    if link.used_at:
        raise _used()
    if link.expires_at <= timezone.now():
        raise Refusal("This link has expired. Ask for a new one.")
    if link.purpose == SignInLink.Purpose.FIRST_ADMIN and site_admins().exists():
        raise Refusal("This site already has an admin. Ask them for an invitation.")
    if link.user and not link.user.is_active:
        raise Refusal("This account is deactivated.")
    return link


@transaction.atomic
def create_first_admin(*, secret: str, username: str, name: str, password: str) -> User:
    _use_up(secret, SignInLink.Purpose.FIRST_ADMIN)
    return create_account(username=username, name=name, password=password, site_admin=True)


@transaction.atomic
def reset_password(*, secret: str, password: str) -> User:
    user = _use_up(secret, SignInLink.Purpose.RESET_PASSWORD).user
    assert user is not None
    set_password(user=user, password=password)
    lift_lock_out(username=user.username)
    return user


def _use_up(secret: str, purpose: SignInLink.Purpose) -> SignInLink:
    link = usable_link(secret)
    # Of two requests at once, only one finds the row unused.
    if not SignInLink.objects.filter(pk=link.pk, purpose=purpose, used_at=None).update(
        used_at=timezone.now()
    ):
        raise _used()
    return link


def _used() -> Refusal:
    return Refusal("This link has already been used. Sign in with your password, or ask for a new link.")
