"""The `goi` command."""

import os
import sys

from annotation.site.data_dir import data_dir


def main() -> None:
    # Everything Goi writes may hold patient text.
    os.umask(0o077)
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotation.site.settings"
    if sys.argv[1:2] == ["serve"] and "--demo" in sys.argv:
        # Settings load before a command reads its options, so the demo's folder is chosen here.
        os.environ["GOI_DATA_DIR"] = str(data_dir() / "demo")
        os.environ["DATABASE_URL"] = os.environ["REDIS_URL"] = ""

    from django.core.management import execute_from_command_line

    execute_from_command_line(["goi", *sys.argv[1:]])
