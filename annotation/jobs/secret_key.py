"""One secret key for hosts that share a database but no disk."""

import os
from typing import Any

from django.conf import settings
from django.db import connection

from annotation.jobs.models import SecretKey


def _is_kept_in_database() -> bool:
    return connection.vendor != "sqlite" and not os.environ.get("GOI_SECRET_KEY")


def share_secret_key(key: str) -> None:
    """Make it the key of all hosts, unless they have one."""
    if _is_kept_in_database():
        SecretKey.objects.get_or_create(pk=1, defaults={"value": key})


def site_secret_key() -> str:
    """Writes nothing, and works before the database is migrated."""
    if _is_kept_in_database() and SecretKey._meta.db_table in connection.introspection.table_names():
        return SecretKey.objects.values_list("value", flat=True).first() or settings.SECRET_KEY
    return settings.SECRET_KEY


def adopt_shared_secret_key(**_: Any) -> None:
    """Without GOI_SECRET_KEY, the key of the first host to start is the key of all."""
    share_secret_key(settings.SECRET_KEY)
    if (key := site_secret_key()) != settings.SECRET_KEY:
        # Child processes read their settings anew.
        os.environ["GOI_SECRET_KEY"] = settings.SECRET_KEY = key
