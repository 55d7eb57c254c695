"""Refusals: what a state change raises when it will not go ahead, with the reason."""

from django.utils.translation import gettext

from normalizers.errors import InputError


class Refusal(InputError):
    """The request is understood but does not fit the present state."""

    status = 409


class Forbidden(Refusal):
    """This person may not do or see this, at least for now."""

    status = 403


def explain(error: InputError) -> str:
    """The reason, in the reader's language."""
    return error.note.render(gettext)


def http_status(error: InputError) -> int:
    return error.status if isinstance(error, Refusal) else 400
