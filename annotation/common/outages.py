"""Failures that pass by themselves or that an admin can end, so the same request is worth sending again."""

import errno
import sqlite3
from typing import NamedTuple

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite reports a quota or a file size limit as an I/O error.
DISK_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, "53100")
# PostgreSQL's classes for connections, rolled-back transactions, resources and shutdowns.
AWAY_CLASSES = ("08", "40", "53", "57")


class Outage(NamedTuple):
    status: int
    reason: str


def outage_behind(error: BaseException | None) -> Outage | None:
    if isinstance(error, OSError):
        full, away = error.errno in NO_ROOM, False
    elif not isinstance(error, OperationalError | InterfaceError):
        return None
    elif isinstance(error.__cause__, sqlite3.Error):
        code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
        full, away = code in DISK_CODES, code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN)
    else:
        # A connection that failed has no state.
        state = getattr(error.__cause__, "sqlstate", None) or "08"
        full, away = state in DISK_CODES, state.startswith(AWAY_CLASSES)
    if full:
        return Outage(
            507, _("The server's disk is full or cannot be written. Tell your admin, then try again.")
        )
    if away:
        return Outage(
            503, _("The database is not answering. Try again shortly; if it lasts, tell your admin.")
        )
    return None
