"""One secret key for hosts that share a database but no disk."""

import os

from django.conf import settings
from django.db import connection

from annotation.jobs.models import SecretKey


def adopt_shared_secret_key() -> None:
    """Without GOI_SECRET_KEY, the key of the first host to start is the key of all."""
    if connection.vendor != "sqlite" and not os.environ.get("GOI_SECRET_KEY"):
        shared, _ = SecretKey.objects.get_or_create(pk=1, defaults={"value": settings.SECRET_KEY})
        # Child processes read their settings anew.
        os.environ["GOI_SECRET_KEY"] = settings.SECRET_KEY = shared.value
