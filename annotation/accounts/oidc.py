"""The exchange with the provider. It needs the `oidc` extra, so it is imported only when in use."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import jwt
import requests
from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from mozilla_django_oidc.auth import OIDCAuthenticationBackend
from mozilla_django_oidc.views import OIDCAuthenticationRequestView

from annotation.common.errors import Forbidden

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10


@cache
def _endpoints(issuer: str) -> dict[str, str]:
    response = requests.get(f"{issuer.rstrip('/')}/.well-known/openid-configuration", timeout=TIMEOUT_SECONDS)
    response.raise_for_status()
    found = response.json()
    return {
        "OIDC_OP_AUTHORIZATION_ENDPOINT": found["authorization_endpoint"],
        "OIDC_OP_TOKEN_ENDPOINT": found["token_endpoint"],
        "OIDC_OP_JWKS_ENDPOINT": found["jwks_uri"],
    }


def _setting(name: str, *default: Any) -> Any:
    ours = {
        **_endpoints(settings.OIDC_ISSUER),
        # The ID token says all that is needed.
        "OIDC_OP_USER_ENDPOINT": None,
        "OIDC_AUTHENTICATION_CALLBACK_URL": "oidc_callback",
        "OIDC_RP_SCOPES": "openid profile",
        "OIDC_RP_SIGN_ALGO": "RS256",
        "OIDC_USE_PKCE": True,
        "OIDC_TIMEOUT": TIMEOUT_SECONDS,
        # Computers on a ward are shared, and the provider may still remember the person before.
        "OIDC_AUTH_REQUEST_EXTRA_PARAMS": {"prompt": "login"},
    }
    return ours[name] if name in ours else getattr(settings, name, *default)


class _Departure(OIDCAuthenticationRequestView):
    get_settings = staticmethod(_setting)


class _Verifier(OIDCAuthenticationBackend):
    get_settings = staticmethod(_setting)

    def get_or_create_user(self, access_token: str, id_token: str, payload: dict[str, Any]) -> dict[str, Any]:
        """The claims. The library has checked the signature and nonce, but not issuer or audience."""
        client = self.OIDC_RP_CLIENT_ID
        checks: Any = {"verify_signature": False, "verify_aud": True, "verify_iss": True}
        checks["require"] = ["sub", "exp"]
        claims = jwt.decode(id_token, audience=client, issuer=settings.OIDC_ISSUER, options=checks)
        if claims.get("azp", client) != client or not 0 < len(claims["sub"]) <= 255:
            raise jwt.InvalidTokenError
        return claims


def _failure() -> Forbidden:
    return Forbidden("Signing in through your organisation did not succeed. Try again, or tell a site admin.")


@contextmanager
def _failures_explained() -> Iterator[None]:
    try:
        yield
    except (requests.RequestException, jwt.PyJWTError, SuspiciousOperation, KeyError):
        logger.warning("OpenID Connect sign-in failed.", exc_info=True)
        raise _failure() from None


def send_to_provider(request: HttpRequest) -> HttpResponse:
    with _failures_explained():
        return _Departure.as_view()(request)


def verified_claims(request: HttpRequest) -> dict[str, Any]:
    """What the provider says of the person it sent back. Each state works once, in the browser that began."""
    begun = request.session.get("oidc_states", {}).pop(request.GET.get("state"), None)
    if begun is None:
        raise _failure()
    request.session.modified = True
    with _failures_explained():
        claims = _Verifier().authenticate(request, nonce=begun["nonce"], code_verifier=begun["code_verifier"])
    if not claims:
        raise _failure()
    return claims
