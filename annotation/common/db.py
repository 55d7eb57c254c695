"""Bulk writes. `bulk_create` takes far longer to build objects than the database takes to store them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")


def insert_rows(
    model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]], **shared: Any
) -> None:
    """Insert `rows` of plain values for `fields`. The rest come from `shared` or their defaults."""
    template = model(**shared)
    varying = [model._meta.get_field(name) for name in fields]
    fixed = [
        f for f in model._meta.concrete_fields if f not in varying and not isinstance(f, models.AutoField)
    ]
    values = tuple(f.get_db_prep_save(f.pre_save(template, add=True), connection) for f in fixed)
    quote = connection.ops.quote_name
    columns = [quote(str(f.column)) for f in (*varying, *fixed) if isinstance(f, models.Field)]
    sql = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(columns)}) "
        f"VALUES ({', '.join(['%s'] * len(columns))})"
    )
    with connection.cursor() as cursor:
        cursor.executemany(sql, ((*row, *values) for row in rows))  # type: ignore[arg-type]


def batches(items: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """Lists short enough for one `IN (...)`."""
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
