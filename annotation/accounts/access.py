from typing import cast

from django.http import HttpRequest

from annotation.accounts.models import User
from annotation.common.errors import Forbidden


def user_of(request: HttpRequest) -> User:
    """The signed-in user. Pages and endpoints have turned everyone else away by now."""
    return cast(User, request.user)


def require_site_admin(request: HttpRequest) -> User:
    user = user_of(request)
    if not user.is_superuser:
        raise Forbidden("Only a site admin can do this.")
    return user
