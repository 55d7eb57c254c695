"""What every API endpoint shares."""

from typing import Any

import orjson
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.renderers import BaseRenderer
from rest_framework.response import Response

from annotation.common.errors import explain, http_status
from normalizers.errors import InputError


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None
    ) -> bytes:
        return b"" if data is None else orjson.dumps(data, default=str, option=orjson.OPT_NON_STR_KEYS)


class Pagination(LimitOffsetPagination):
    default_limit = 100
    max_limit = 1000


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    # Imported late: that module loads this one's renderer as it starts.
    from rest_framework.views import exception_handler

    if isinstance(error, InputError):
        return Response({"detail": explain(error)}, status=http_status(error))
    return exception_handler(error, context)
