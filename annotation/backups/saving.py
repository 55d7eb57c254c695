"""Taking a backup. It only reads, so nobody's save waits for it."""

import zipfile
from pathlib import Path

from django.core.management import CommandError
from django.db import models
from django.utils import timezone

from annotation.backups.archive import Manifest, is_backup, replacing, write_manifest, write_table
from annotation.backups.tables import applied_migrations, carried_models, holds_data, known, stored_fields
from annotation.exports.dataset import one_moment
from annotation.jobs.secret_key import site_secret_key

ROWS_PER_FETCH = 1000


def save_backup(path: Path) -> Manifest:
    if not path.parent.is_dir():
        raise CommandError(f"There is no folder {path.parent}.")
    if path.exists() and not (path.is_file() and is_backup(path)):
        raise CommandError(f"{path} exists and is not a Goi backup. Choose another name.")
    # A wrong setting in a nightly job would otherwise replace a good backup with an empty one.
    if not holds_data():
        raise CommandError("The database is empty. Check GOI_DATA_DIR and DATABASE_URL.")
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        one_moment(),
    ):
        migrations = applied_migrations()
        manifest = Manifest(
            created_at=timezone.localtime().isoformat(timespec="seconds"),
            secret_key=site_secret_key(),
            migrations=[list(migration) for migration in migrations],
            tables={},
        )
        for name, model in sorted(carried_models(known(migrations, of="The database")).items()):
            fields = stored_fields(model)
            columns = [field.attname for field in fields]
            # One row can be a whole model or release.
            size = 1 if any(isinstance(field, models.BinaryField) for field in fields) else ROWS_PER_FETCH
            rows = model._base_manager.order_by(model._meta.pk.attname).values_list(*columns).iterator(size)
            manifest.tables[name] = write_table(archive, name, columns, rows)
        write_manifest(archive, manifest)
    return manifest
