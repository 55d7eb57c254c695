from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from annotation.accounts.links import create_reset_link
from annotation.accounts.people import account_named
from annotation.common.commands import GoiCommand


class Command(GoiCommand):
    help = "Print a one-time link with which someone chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--url",
            default=settings.PUBLIC_URL or "http://127.0.0.1:8000",
            help="the server's address (%(default)s)",
        )

    def handle(self, *, username: str, url: str, **_: Any) -> None:
        user = account_named(username)
        if user is None:
            raise CommandError(f"There is no account named {username}.")
        self.stdout.write(url.rstrip("/") + create_reset_link(user=user, actor=None))
        self.say("The link works once, within a day.")
