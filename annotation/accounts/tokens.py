"""API tokens: shown once, stored hashed, revoked by deletion."""

from django.db import transaction
from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions

from annotation.accounts.audit import audit
from annotation.accounts.models import ApiToken, User
from annotation.accounts.secrets import hash_secret, new_secret


@transaction.atomic
def create_token(*, user: User, name: str) -> str:
    secret = new_secret()
    ApiToken.objects.create(user=user, name=name, secret_hash=hash_secret(secret))
    audit("token.created", actor=user, name=name)
    return secret


@transaction.atomic
def revoke_token(*, token: ApiToken) -> None:
    audit("token.revoked", actor=token.user, name=token.name)
    token.delete()


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        tokens = ApiToken.objects.select_related("user")
        token = tokens.filter(secret_hash=hash_secret(key), user__is_active=True).first()
        if token is None:
            raise exceptions.AuthenticationFailed(_("This token is not valid."))
        return token.user, token
