"""Accounts of people whom an OpenID Connect provider vouches for."""

import re
from itertools import count

from django.db import transaction

from annotation.accounts.audit import audit
from annotation.accounts.models import Identity, User
from annotation.accounts.people import account_named, create_account, site_admins
from annotation.common.errors import Forbidden, Refusal


@transaction.atomic
def account_for(*, issuer: str, subject: str, username: str, name: str) -> User:
    """Found by issuer and subject alone. The names, which people may choose, only name a new account."""
    if identity := Identity.objects.filter(issuer=issuer, subject=subject).first():
        if not identity.user.is_active:
            raise Forbidden("This account is deactivated.")
        return identity.user
    if not site_admins().exists():
        raise Refusal("The first admin must be created before anyone else signs in.")
    stem = re.sub(r"[^\w.@+-]", "", User.normalize_username(username))[:100] or "user"
    choices = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    free = next(choice for choice in choices if not account_named(choice))
    user = create_account(username=free, name=name.replace("\0", "")[:200], password=None)
    Identity.objects.create(user=user, issuer=issuer, subject=subject)
    return user


@transaction.atomic
def connect(*, user: User, issuer: str, subject: str) -> None:
    identity, created = Identity.objects.get_or_create(
        issuer=issuer, subject=subject, defaults={"user": user}
    )
    if identity.user != user:
        raise Refusal("That identity already belongs to another account.")
    if created:
        audit("user.identity_connected", actor=user, issuer=issuer)
