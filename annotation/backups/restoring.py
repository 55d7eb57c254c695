"""Restoring a backup. Both databases can roll back changes of schema, so it is one transaction."""

import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import DatabaseError, OperationalError, connection, connections, models, transaction
from django.db.migrations.executor import MigrationExecutor

from annotation.accounts.audit import audit
from annotation.backups.archive import Manifest, read_table, replacing, verified
from annotation.backups.tables import (
    Migration,
    carried_models,
    holds_data,
    known,
    present_tables,
    stored_fields,
)
from annotation.common.db import insert_rows
from annotation.jobs.secret_key import share_secret_key
from normalizers.errors import InputError

Models = dict[str, type[models.Model]]

# The databases take these as JSON gives them, and most values are of these kinds.
PLAIN_FIELDS = (models.IntegerField, models.CharField, models.TextField, models.BooleanField)


def check_backup(path: Path) -> Manifest:
    """Refuse a file that is damaged, or that this Goi could not restore."""
    with path.open("rb") as file:
        _, manifest = verified(file)
    _schema_of(manifest)
    return manifest


def restore_backup(path: Path, *, replace: bool) -> Manifest:
    with path.open("rb") as file:
        archive, manifest = verified(file)
        migrations, tables = _schema_of(manifest)
        if os.environ.get("GOI_SECRET_KEY", "") not in ("", manifest.secret_key):
            raise CommandError(
                "GOI_SECRET_KEY is not the backup's key, so pseudonyms would change. "
                "Unset it, or set it to secret_key from manifest.json in the backup, which is a zip."
            )
        if holds_data() and not replace:
            raise CommandError("The database already holds data. Give --replace to overwrite all of it.")
        if _used_by_others():
            raise CommandError("The database is in use. Stop every goi serve and goi worker first.")
        # SQLite can change a schema only with its checks off, and cannot turn them off in a transaction.
        with (
            replacing(settings.DATA_DIR / "secret-key") as key,
            connection.constraint_checks_disabled(),
            transaction.atomic(),
        ):
            key.write(manifest.secret_key.encode())
            key.flush()
            _rebuild(migrations, tables)
            for name, model in tables.items():
                _load(archive, name, model, manifest.tables[name]["columns"])
            connection.check_constraints()
            _execute(connection.ops.sequence_reset_sql(no_style(), list(tables.values())))
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            share_secret_key(manifest.secret_key)
            audit("backup.restored", actor=None, taken_at=manifest.created_at, rows=manifest.rows)
            if connection.vendor == "postgresql":
                # Without statistics, the first queries would be planned for empty tables.
                _execute([f"ANALYZE {connection.ops.quote_name(name)}" for name in present_tables()])
    return manifest


def _schema_of(manifest: Manifest) -> tuple[list[Migration], Models]:
    migrations = known(((app, name) for app, name in manifest.migrations), of="The backup")
    tables = carried_models(migrations)
    expected = {name: {field.attname for field in stored_fields(model)} for name, model in tables.items()}
    found = {name: set(table["columns"]) for name, table in manifest.tables.items()}
    for name in sorted(expected | found):
        if expected.get(name) != found.get(name):
            raise CommandError(f"The backup's table {name} does not fit this Goi. Use the Goi that made it.")
    return migrations, tables


def _used_by_others() -> bool:
    """A running server caches by id, so it would go on showing what the restore replaced."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                "AND pid <> pg_backend_pid() AND usename IS NOT NULL"
            )
            return cursor.fetchone() is not None
        # Any open connection prevents this lock, which then lasts until the command ends.
        try:
            _execute(["PRAGMA busy_timeout=1000", "PRAGMA locking_mode=EXCLUSIVE", "BEGIN EXCLUSIVE"])
        except OperationalError as error:
            if "locked" not in str(error):
                raise
            return True
        cursor.execute("COMMIT")
        return False


def _rebuild(migrations: list[Migration], tables: Models) -> None:
    """Leave empty tables, as they were after these migrations."""
    template = connection.SchemaEditorClass.sql_delete_table
    _execute([template % {"table": connection.ops.quote_name(name)} for name in present_tables()])
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    # As targets, migrations that others depend on would be taken as requests to go back.
    in_order = dict.fromkeys(key for target in migrations for key in graph.forwards_plan(target))
    executor.migrate(migrations, plan=[(graph.nodes[key], False) for key in in_order])
    # A migration may have added rows, which the backup also has.
    connection.check_constraints()
    _execute(connection.ops.sql_flush(no_style(), list(tables), allow_cascade=True))


def _load(archive: zipfile.ZipFile, name: str, model: type[models.Model], columns: list[str]) -> None:
    database = connections["default"]
    fields = {field.attname: field for field in stored_fields(model)}
    converted = [
        (position, field)
        for position, field in enumerate(fields[column] for column in columns)
        if not isinstance(getattr(field, "target_field", field), PLAIN_FIELDS)
    ]

    def rows() -> Iterator[list[Any]]:
        for row in read_table(archive, name):
            for position, field in converted:
                # Where a column cannot be NULL, None is JSON's null.
                if row[position] is not None or not field.null:
                    row[position] = field.get_db_prep_value(field.to_python(row[position]), database)
            yield row

    try:
        insert_rows(model, columns, rows())
    except (DatabaseError, InputError) as error:
        cause = str(error).partition("\n")[0]
        raise CommandError(f"The database refused the table {name} ({cause}). Nothing changed.") from error


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
