import os
import shutil
import subprocess

import polib
import pytest

from tests.server import GOI, ROOT

PACKAGES = ("annotation", "normalizers")


def catalogues(root):
    return [path for package in PACKAGES for path in sorted((root / package).rglob("django.po"))]


def renderings(catalogue):
    return {(e.msgctxt, e.msgid): e.msgstr or e.msgstr_plural.get(0) for e in catalogue}


def test_every_message_in_the_code_has_a_japanese_translation(tmp_path):
    if not shutil.which("xgettext"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs GNU gettext")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "manage.py", tmp_path)
    subprocess.run(
        [GOI[0], "manage.py", "makemessages", "-l", "ja", "--no-obsolete"], cwd=tmp_path, check=True
    )
    entries = [entry for path in catalogues(tmp_path) for entry in polib.pofile(str(path))]
    assert len(entries) > 100
    assert [entry.msgid for entry in entries if not entry.translated()] == []


def test_compiled_catalogues_are_current():
    for path in catalogues(ROOT):
        assert renderings(polib.mofile(str(path.with_suffix(".mo")))) == renderings(
            polib.pofile(str(path))
        ), path


def test_apps_agree_on_each_translation():
    seen = {}
    for path in catalogues(ROOT):
        for message, japanese in renderings(polib.pofile(str(path))).items():
            seen.setdefault(message, set()).add(japanese)
    assert {message: found for message, found in seen.items() if len(found) > 1} == {}
