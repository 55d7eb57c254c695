"""The `goi` command."""

import ast
import os
import sys
from importlib import import_module
from pathlib import Path

from annotation.site.data_dir import data_dir

# These work on files alone. They run without the site's settings, whose loading creates the data folder.
FILE_COMMANDS = ("link", "evaluate")


def overview() -> str:
    """Goi's own commands. Their help is read from the source, since importing them would load Django."""
    lines = []
    paths = Path(__file__).parents[1].glob("*/management/commands/*.py")
    for path in sorted(paths, key=lambda path: path.stem):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Assign(targets=[ast.Name(id="help")], value=ast.Constant(value=str(summary))):
                    lines.append(f"  {path.stem:<19}{summary}")
    return "\n".join(
        ["usage: goi COMMAND [OPTIONS]", "", *lines, "", "goi COMMAND --help gives its options."]
    )


def main() -> None:
    match sys.argv[1:]:
        case [] | ["help" | "--help" | "-h"]:
            print(overview())
            return
        case ["help", name] if not name.startswith("-"):
            sys.argv[1:] = [name, "--help"]
    # Everything Goi writes may hold patient text.
    os.umask(0o077)
    if sys.argv[1] in FILE_COMMANDS:
        from django.conf import settings

        settings.configure(USE_I18N=False)
        command = import_module(f"annotation.site.management.commands.{sys.argv[1]}").Command()
        command.run_from_argv(["goi", *sys.argv[1:]])
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotation.site.settings"
    if sys.argv[1:2] == ["serve"] and "--demo" in sys.argv:
        # Settings load before a command reads its options, so the demo's folder is chosen here.
        os.environ["GOI_DATA_DIR"] = str(data_dir() / "demo")
        os.environ["DATABASE_URL"] = os.environ["REDIS_URL"] = ""

    from django.core.management import execute_from_command_line

    execute_from_command_line(["goi", *sys.argv[1:]])
