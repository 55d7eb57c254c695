import ipaddress
import os
import socket
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from annotation.accounts.links import create_link
from annotation.accounts.models import SignInLink, User
from annotation.common.commands import GoiCommand
from annotation.site.processes import WorkerKeeper, serve_web

MAX_WEB_PROCESSES = 64


class Command(GoiCommand):
    help = "Run the web server and a worker until Ctrl-C."

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> Any:
        # The demo's folder is chosen by the option's full spelling.
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--demo", action="store_true", help="serve fictional data from a folder of its own"
        )
        parser.add_argument("--host", default="127.0.0.1", help="name or address to listen on (%(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="port to listen on (%(default)s)")
        parser.add_argument(
            "--web-processes",
            type=int,
            default=1,
            metavar="N",
            help="processes that serve pages (%(default)s)",
        )
        parser.add_argument("--no-worker", action="store_true", help="leave the jobs to `goi worker`")

    def handle(
        self, *, demo: bool, host: str, port: int, web_processes: int, no_worker: bool, **_: Any
    ) -> None:
        if not 1 <= web_processes <= MAX_WEB_PROCESSES:
            raise CommandError(f"--web-processes must be from 1 to {MAX_WEB_PROCESSES}.")
        address = self.free_address(host, port)
        site = settings.PUBLIC_URL or f"http://{self.public_name(host, address)}:{port}"
        if demo:
            from annotation.demo.loading import demo_links

            links = demo_links()
        elif not User.objects.filter(is_superuser=True, is_active=True).exists():
            links = {"Create the first admin": create_link(purpose=SignInLink.Purpose.FIRST_ADMIN)}
        else:
            links = {}
        self.say(f"Goi keeps its data in {settings.DATA_DIR}. Ctrl-C stops it.")
        self.stdout.write(f"Goi: {site}/")
        for title, path in links.items():
            self.stdout.write(f"{title}: {site}{path}")
        self.stdout.flush()
        # A forked web process must not inherit it.
        connection.close()
        with nullcontext() if no_worker else WorkerKeeper():
            serve_web(address, port, web_processes)

    def free_address(self, host: str, port: int) -> str:
        # The web server shares ports by design, so it would not notice another Goi on this one.
        try:
            family, *_, endpoint = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0]
            socket.create_server((endpoint[0], port), family=family).close()
        except (OSError, OverflowError) as error:
            raise CommandError(
                f"Cannot listen on {host}:{port} ({error}). Try another --host or --port."
            ) from error
        return str(endpoint[0])

    def public_name(self, host: str, address: str) -> str:
        """The name that browsers will use, which is also the one that requests must carry."""
        named = [name for name in os.environ.get("GOI_ALLOWED_HOSTS", "").split(",") if name]
        if ipaddress.ip_address(address).is_unspecified:
            if not named:
                raise CommandError("To listen on every address, set GOI_ALLOWED_HOSTS or GOI_PUBLIC_URL.")
            return named[0]
        name = f"[{host}]" if ":" in host else host
        # The web process reads its settings anew.
        os.environ["GOI_ALLOWED_HOSTS"] = ",".join([*named, name])
        return name
