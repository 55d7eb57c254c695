"""Creating and changing accounts."""

from django.contrib.auth import SESSION_KEY, login
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import PLACEHOLDER, SignInLink, User
from annotation.common.db import take_turns
from annotation.common.errors import Refusal


def accounts() -> QuerySet[User]:
    return User.objects.exclude(PLACEHOLDER)


def site_admins() -> QuerySet[User]:
    return accounts().filter(is_superuser=True, is_active=True)


def account_named(username: str) -> User | None:
    # Compared here, because SQLite knows the case of ASCII letters only.
    wanted = User.normalize_username(username).casefold()
    ids = [pk for pk, name in accounts().values_list("pk", "username") if name.casefold() == wanted]
    return User.objects.get(pk=ids[0]) if ids else None


@transaction.atomic
def create_account(*, username: str, name: str, password: str | None, site_admin: bool = False) -> User:
    take_turns("usernames")
    if account_named(username):
        raise Refusal("The username {username} is taken.", username=username)
    user = User.objects.create_user(username, password=password, name=name, is_superuser=site_admin)
    audit("user.created", actor=user, site_admin=site_admin)
    return user


def start_session(request: HttpRequest, user: User, *, means: str) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    audit("user.signed_in", actor=user, means=means)


@transaction.atomic
def rename(*, user: User, name: str) -> None:
    audit("user.renamed", actor=user, before=user.name, after=name)
    user.name = name
    user.save(update_fields=["name"])


@transaction.atomic
def set_password(*, user: User, password: str) -> None:
    """Also ends the person's sessions, which are bound to the password, and any unused reset link."""
    user.set_password(password)
    user.save(update_fields=["password"])
    SignInLink.objects.filter(user=user, purpose=SignInLink.Purpose.RESET_PASSWORD, used_at=None).delete()
    audit("user.password_changed", actor=user)


@transaction.atomic
def set_active(*, user: User, active: bool, actor: User | None) -> None:
    if not active:
        _require_another_site_admin(user)
        SignInLink.objects.filter(user=user).delete()
        _end_sessions(user)
    user.is_active = active
    user.save(update_fields=["is_active"])
    audit("user.reactivated" if active else "user.deactivated", actor=actor, user=user.username)


@transaction.atomic
def set_site_admin(*, user: User, site_admin: bool, actor: User | None) -> None:
    if not site_admin:
        _require_another_site_admin(user)
    user.is_superuser = site_admin
    user.save(update_fields=["is_superuser"])
    audit("user.site_admin_changed", actor=actor, user=user.username, site_admin=site_admin)


def _end_sessions(user: User) -> None:
    """Otherwise a browser left signed in would get back in when the account is reactivated."""
    sessions = Session.objects.filter(expire_date__gt=timezone.now())
    own = [session.pk for session in sessions if session.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=own).delete()


def _require_another_site_admin(user: User) -> None:
    if list(site_admins().select_for_update().order_by("pk")) == [user]:
        raise Refusal("{name} is the only site admin. Make someone else a site admin first.", name=str(user))
