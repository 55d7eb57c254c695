"""Whether this thread is answering a request, and what it has looked up for that request."""

import threading
from typing import Any

from django.core.signals import request_finished, request_started
from django.dispatch import receiver

from normalizers.icd10 import Titles


class Current(threading.local):
    # ICD-10 titles by edition. None outside a request.
    titles: dict[int, Titles] | None = None

    @property
    def is_request(self) -> bool:
        return self.titles is not None


current = Current()


@receiver(request_started)
def _start(**_: Any) -> None:
    current.titles = {}


@receiver(request_finished)
def _finish(**_: Any) -> None:
    current.titles = None
