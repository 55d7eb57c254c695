"""Bulk writes, and what makes PostgreSQL and SQLite behave alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar
from zlib import crc32

from django.db import DataError, connection, models
from django.db.backends.base.base import BaseDatabaseWrapper

from normalizers.errors import InputError

T = TypeVar("T")

ROWS_WORTH_ANALYSING = 2000
WIDE_FIELDS = (models.TextField, models.JSONField, models.BinaryField)
# SQLSTATEs: too long, out of range, and NUL in text or JSON. The driver's own refusal of NUL has none.
UNSTORABLE = {"22001", "22003", "22021", "22P05", None}


def insert_rows(
    model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]], **shared: Any
) -> None:
    """Insert `rows` of plain values for `fields`. The rest come from `shared` or their defaults.

    `bulk_create` takes far longer to build objects than the database takes to store them.
    `rows` must not query the database as it is read.
    """
    template = model(**shared)
    varying = [model._meta.get_field(name) for name in fields]
    fixed = [
        f for f in model._meta.concrete_fields if f not in varying and not isinstance(f, models.AutoField)
    ]
    values = tuple(f.get_db_prep_save(f.pre_save(template, add=True), connection) for f in fixed)
    quote = connection.ops.quote_name
    columns = [quote(str(f.column)) for f in (*varying, *fixed) if isinstance(f, models.Field)]
    target = f"{quote(model._meta.db_table)} ({', '.join(columns)})"
    whole_rows = ((*row, *values) for row in rows)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            sql = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})"
            cursor.executemany(sql, whole_rows)  # type: ignore[arg-type]
            return
        with (
            _bad_values_refused(),
            connection.wrap_database_errors,
            cursor.copy(f"COPY {target} FROM STDIN") as copy,
        ):
            for row in whole_rows:
                copy.write_row(row)
        if cursor.rowcount >= ROWS_WORTH_ANALYSING:
            # Autovacuum cannot see these rows yet, and a join planned without them can take minutes.
            keys = [
                quote(str(f.column)) for f in model._meta.concrete_fields if not isinstance(f, WIDE_FIELDS)
            ]
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {quote(model._meta.db_table)} ({', '.join(keys)})")


def batches(items: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """Lists short enough for one `IN (...)`."""
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def take_turns(subject: str) -> None:
    """Wait for other transactions about `subject`, where there is no row to lock. SQLite's always wait."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [crc32(subject.encode())])


def refuse_bad_values(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Have a new connection raise `InputError` for a value that PostgreSQL cannot store or search for."""
    if connection.vendor == "postgresql" and _execute not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _execute)


def _execute(execute: Callable[..., Any], *arguments: Any) -> Any:
    with _bad_values_refused():
        return execute(*arguments)


@contextmanager
def _bad_values_refused() -> Iterator[None]:
    try:
        yield
    except DataError as error:
        if getattr(error.__cause__, "sqlstate", None) not in UNSTORABLE:
            raise
        raise InputError("A text is too long or holds a NUL character, or a number is too large.") from error
