"""Sites to back up and restore, each reached through real commands."""

import json
import zipfile

from annotation.backups.archive import Manifest, read_table, write_manifest, write_table
from tests.server import Server


def site(folder, postgres=None):
    server = Server(folder)
    server.env |= {"DATABASE_URL": postgres.new_database() if postgres else "", "GOI_SECRET_KEY": ""}
    return server


def contents(path):
    """A backup's manifest, and its rows as dicts by table."""
    with zipfile.ZipFile(path) as archive:
        manifest = Manifest(**json.loads(archive.read("manifest.json")))
        return manifest, {
            name: [dict(zip(table["columns"], row, strict=True)) for row in read_table(archive, name)]
            for name, table in manifest.tables.items()
        }


def rewritten(source, target, change):
    """A backup with right checksums, after `change(manifest, tables)`."""
    manifest, tables = contents(source)
    change(manifest, tables)
    with zipfile.ZipFile(target, "w") as archive:
        manifest.tables = {
            name: write_table(archive, name, columns, ([row[c] for c in columns] for row in rows))
            for name, rows in tables.items()
            for columns in [manifest.tables[name]["columns"]]
        }
        write_manifest(archive, manifest)
    return target
