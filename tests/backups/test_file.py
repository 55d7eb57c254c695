import io
import math
import random
import zipfile

import pytest
from django.apps import apps
from django.core.management import CommandError

from annotation.backups import saving
from annotation.backups.archive import read_table, verified, write_table
from annotation.backups.restoring import check_backup
from annotation.backups.saving import save_backup
from annotation.corpus.models import Role
from tests.backups.sites import contents, rewritten


@pytest.fixture
def backup(cast, tmp_path):
    cast.label(cast.open_round(), cast.alice, "肺癌", "C1")
    cast.client(cast.alice)
    save_backup(tmp_path / "goi.zip")
    return tmp_path / "goi.zip"


def test_a_backup_is_private_and_has_every_table_but_those_of_the_running_site(backup, settings):
    manifest, tables = contents(backup)
    models = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    assert set(models) - set(tables) == {
        "django_session",
        "jobs_worker",
        "accounts_signinlink",
        "jobs_secretkey",
    }
    assert {name: len(rows) for name, rows in tables.items()} == {
        name: models[name]._base_manager.count() for name in tables
    }
    assert manifest.secret_key == settings.SECRET_KEY
    assert backup.stat().st_mode & 0o777 == 0o600


def test_awkward_values_come_back_unchanged():
    rows = [['𠮷\r\n\u2028\x00"\\', {"b": [None], "a": "\ud800"}, 2**70, math.inf, 0.1, None, True]]
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        assert write_table(archive, "t", [], rows)["rows"] == 1
        assert list(read_table(archive, "t")) == rows


def test_a_file_cut_short_anywhere_is_refused(backup):
    data = backup.read_bytes()
    for size in (0, 1, len(data) - 1, *random.Random(0).sample(range(len(data)), 100)):
        with pytest.raises(CommandError, match="damaged"):
            verified(io.BytesIO(data[:size]))


def test_a_flipped_bit_is_refused_or_changes_no_row(backup):
    data, whole, chance, refused = backup.read_bytes(), contents(backup), random.Random(0), 0
    for position in chance.sample(range(len(data)), 200):
        altered = bytearray(data)
        altered[position] ^= 1 << chance.randrange(8)
        try:
            verified(io.BytesIO(altered))
        except CommandError:
            refused += 1
        else:
            assert contents(io.BytesIO(altered)) == whole
    assert refused > 100


@pytest.mark.parametrize(
    ("member", "old", "new"),
    [("tables/labelling_label.jsonl", b"C1", b"C4"), ("manifest.json", b'_key": "', b'_key": "x')],
)
def test_a_member_edited_with_a_zip_tool_is_refused(backup, tmp_path, member, old, new):
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(tmp_path / "edited.zip", "w") as target:
        target.comment = source.comment
        for name in source.namelist():
            target.writestr(
                name, source.read(name).replace(old, new) if name == member else source.read(name)
            )
    with pytest.raises(CommandError, match="does not match its checksum"):
        check_backup(tmp_path / "edited.zip")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest, _: setattr(manifest, "format", 2), "newer Goi"),
        (lambda manifest, _: manifest.migrations.append(["corpus", "9999_later"]), "newer Goi"),
        (lambda _, tables: tables.pop("labelling_label"), "labelling_label does not fit"),
    ],
)
def test_a_backup_that_this_goi_cannot_load_is_refused(backup, tmp_path, change, cause):
    with pytest.raises(CommandError, match=cause):
        check_backup(rewritten(backup, tmp_path / "other.zip", change))


def test_a_failed_backup_leaves_the_last_one_and_no_draft(backup, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    before = backup.read_bytes()
    monkeypatch.setattr(saving, "write_manifest", full_disk)
    with pytest.raises(OSError, match="No space"):
        save_backup(backup)
    assert {path: path.read_bytes() for path in backup.parent.iterdir()} == {backup: before}


def test_only_a_backup_is_overwritten(backup, cast, tmp_path):
    cast.join("carol", Role.ANNOTATOR)
    save_backup(backup)
    assert contents(backup)[1]["accounts_user"][-1]["username"] == "carol"
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(CommandError, match="not a Goi backup"):
        save_backup(tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_an_empty_database_is_taken_for_a_wrong_setting(db, tmp_path):
    with pytest.raises(CommandError, match="empty"):
        save_backup(tmp_path / "goi.zip")
