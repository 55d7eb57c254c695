"""Secrets for links and tokens. They are long and random, so a plain hash is enough to store them."""

import hashlib
import logging
import secrets


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def hide_secret(record: logging.LogRecord) -> bool:
    """A log filter. A server error is logged with its path, and a link's path holds its secret."""
    match = getattr(getattr(record, "request", None), "resolver_match", None)
    if match and "secret" in match.kwargs:
        record.msg, record.args = record.getMessage().replace(match.kwargs["secret"], "…"), ()
    return True
