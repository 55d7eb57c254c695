"""Ties a screen and its queue to one account, since cookies change under a tab that stays open."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.access import user_of
from annotation.accounts.models import User


def owner_tag(user: User) -> str:
    # The id alone repeats when another data folder, such as the demo's, is served at the same address.
    return f"{user.pk}-{user.date_joined.timestamp() * 1000:.0f}"


def owner_only(view: Callable[..., Response]) -> Callable[..., Response]:
    """Answer 401 when the request names an `owner` other than the person now signed in."""

    @wraps(view)
    def checked(request: Request, **kwargs: Any) -> Response:
        if request.query_params.get("owner") not in (None, owner_tag(user_of(request))):
            raise NotAuthenticated
        return view(request, **kwargs)

    return checked
