"""The real commands, on SQLite and on PostgreSQL."""

import pytest

from tests.backups.sites import contents, rewritten, site
from tests.server import wait_until

pytestmark = pytest.mark.slow

OUTPUTS = """
import hashlib
from functools import partial
from annotation.corpus.models import Project
from annotation.exports.exporting import export_project
from annotation.exports.subsets import Subset
from annotation.releases.reading import fetch_release
from django.db import transaction

with transaction.atomic():
    project = Project.objects.get(slug="demo")
    export = partial(export_project, project=project, actor=None)
    files = {
        f"{subset}.{name}": export(subset=subset, format_name=name).content
        for subset in Subset
        for name in ("jsonl", "csv")
    }
    files |= {release.name: fetch_release(release=release, actor=None) for release in project.releases.all()}
    transaction.set_rollback(True)
result = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
"""


def rows_of(server, tmp_path):
    server.goi("backup", tmp_path / "look.zip")
    return contents(tmp_path / "look.zip")[1]


@pytest.fixture(params=["sqlite", "postgresql"])
def target(request, tmp_path):
    server = site(tmp_path / "target", request.param == "postgresql" and request.getfixturevalue("postgres"))
    yield server
    server.stop()


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    source = site(folder / "data")
    source.add_cast('cast.label(cast.open_round(), cast.alice, "肺癌", "C1")')
    source.goi("backup", folder / "goi.zip")
    return folder / "goi.zip"


def test_the_demo_moves_to_postgresql_and_back_with_the_same_exports_and_releases(postgres, tmp_path):
    first, second, third = site(tmp_path / "a"), site(tmp_path / "b", postgres), site(tmp_path / "c")
    first.python("""
        from annotation.demo.loading import load_demo
        from annotation.releases.releasing import create_release
        from normalizers.linking import METHODS
        for slow in METHODS.keys() - {"exact", "goi"}:
            del METHODS[slow]
        create_release(project=load_demo(), actor=None, name="frozen")
    """)
    first.goi("backup", tmp_path / "a.zip")
    second.goi("restore", tmp_path / "a.zip")
    other_host = site(tmp_path / "other")
    other_host.env["DATABASE_URL"] = second.env["DATABASE_URL"]
    other_host.goi("backup", tmp_path / "b.zip")
    third.goi("restore", tmp_path / "b.zip")

    before, after = contents(tmp_path / "a.zip")[1], rows_of(third, tmp_path)
    assert [after["accounts_auditevent"].pop()["action"] for _ in range(2)] == ["backup.restored"] * 2
    assert after == before
    expected = first.python(OUTPUTS)
    assert {"frozen", "gold.jsonl"} <= set(expected)
    assert second.python(OUTPUTS) == expected
    assert third.python(OUTPUTS) == expected


def test_data_is_replaced_only_when_asked_and_then_wholly_or_not_at_all(target, backup, tmp_path):
    target.python("from annotation.accounts.models import User\nUser.objects.create_user('earlier')")
    before, key = rows_of(target, tmp_path), contents(tmp_path / "look.zip")[0].secret_key
    assert "--replace" in target.goi("restore", backup, check=False).stderr
    orphaned = rewritten(
        backup, tmp_path / "orphaned.zip", lambda _, tables: tables["corpus_mention"].clear()
    )
    failed = target.goi("restore", orphaned, "--replace", check=False)
    assert failed.returncode == 1 and "Nothing was restored" in failed.stderr
    assert rows_of(target, tmp_path) == before
    assert contents(tmp_path / "look.zip")[0].secret_key == key

    target.goi("restore", backup, "--replace")
    assert target.python("""
        from annotation.accounts.models import User
        from annotation.jobs.secret_key import site_secret_key
        result = [site_secret_key(), User.objects.create_user("earlier").pk]
    """) == [contents(backup)[0].secret_key, 7]


def test_another_secret_key_in_the_environment_is_refused(backup, tmp_path):
    target = site(tmp_path / "data")
    target.env["GOI_SECRET_KEY"] = "another"
    assert "pseudonyms would change" in target.goi("restore", backup, check=False).stderr


def test_a_backup_from_older_migrations_is_migrated_on(target, backup, tmp_path):
    older = site(tmp_path / "older")
    older.goi("restore", backup)
    older.python("""
        from django.core.management import call_command
        call_command("migrate", "axes", "0005", verbosity=0)
        call_command("migrate", "releases", "zero", verbosity=0)
    """)
    older.goi("backup", tmp_path / "older.zip")
    assert "releases_release" not in contents(tmp_path / "older.zip")[1]

    target.goi("restore", tmp_path / "older.zip")
    rows = rows_of(target, tmp_path)
    assert contents(tmp_path / "look.zip")[0].migrations == contents(backup)[0].migrations
    assert rows["labelling_label"] == contents(backup)[1]["labelling_label"]


def test_a_restore_is_refused_under_a_running_server(target, backup):
    target.goi("restore", backup)
    target.start()
    wait_until(
        lambda: target.python("from annotation.jobs.models import Worker\nresult = Worker.objects.count()")
    )
    assert "Stop every goi serve" in target.goi("restore", backup, "--replace", check=False).stderr


def test_saves_go_on_during_a_backup_and_it_holds_the_moment_before_them(target, tmp_path):
    target.add_cast(f"""
        from concurrent.futures import ThreadPoolExecutor
        from pathlib import Path
        from annotation.backups import saving
        from annotation.labelling.models import Label

        round, write_table = cast.open_round(), saving.write_table
        cast.label(round, cast.alice, "肺癌", "C1")
        colleague = ThreadPoolExecutor(1)

        def save_then_write(*args):
            colleague.submit(cast.label, round, cast.alice, "肺癌", "C2").result(timeout=30)
            return write_table(*args)

        saving.write_table = save_then_write
        manifest = saving.save_backup(Path({str(tmp_path / "busy.zip")!r}))
        assert Label.objects.count() == 1 + len(manifest.tables)
    """)
    assert len(contents(tmp_path / "busy.zip")[1]["labelling_label"]) == 1
