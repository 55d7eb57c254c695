"""Which tables a backup holds. They come from the migrations, so a new model needs no change here."""

from collections.abc import Iterable
from typing import Any

from django.apps import apps
from django.core.management import CommandError
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]

# These belong to one running site. A link that was used after the backup must not work again,
# and the secret key travels in the manifest.
LEFT_BEHIND = {"django_session", "jobs_worker", "jobs_secretkey", "accounts_signinlink"}
# These have rows before anyone has done any work.
SELF_FILLING = {"django_migrations", "django_content_type", "auth_permission"}


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def known(migrations: Iterable[Migration], *, of: str) -> list[Migration]:
    """The migrations as nodes of this Goi's graph. `of` names their source for the refusal."""
    loader = MigrationLoader(None)
    replaced = {key for squashed in loader.replacements.values() for key in squashed.replaces}
    nodes = [key for key in migrations if key not in replaced]
    for app, name in nodes:
        if (app, name) not in loader.graph.nodes:
            raise CommandError(f"{of} comes from a newer Goi (migration {app}.{name}). Upgrade Goi.")
    return nodes


def carried_models(migrations: list[Migration]) -> dict[str, type[models.Model]]:
    """By table name, the models as they were after these migrations."""
    state = MigrationLoader(None).project_state(migrations)
    return {
        model._meta.db_table: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and model._meta.db_table not in LEFT_BEHIND
    }


def stored_fields(model: type[models.Model]) -> "list[models.Field[Any, Any]]":
    return [field for field in model._meta.local_fields if field.concrete and not field.generated]


def present_tables() -> list[str]:
    """Goi's tables in the database, whichever version of Goi made them."""
    current = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    prefixes = tuple({f"{app}_" for app, _ in applied_migrations()})
    return [
        table
        for table in connection.introspection.table_names()
        if table in current | SELF_FILLING or table.startswith(prefixes)
    ]


def holds_data() -> bool:
    with connection.cursor() as cursor:
        for table in set(present_tables()) - LEFT_BEHIND - SELF_FILLING:
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                return True
    return False
