import logging
import traceback
from typing import Any


class TextFreeFormatter(logging.Formatter):
    """Logs an exception's type and stack but never its message, which may quote a document."""

    def formatException(self, ei: Any) -> str:
        kind, _, stack = ei
        return "".join(["Traceback:\n", *traceback.format_tb(stack), kind.__qualname__])
