from django.conf import settings
from django.http import HttpRequest


def link_to_share(request: HttpRequest, path: str) -> str:
    """Behind a proxy, the request may carry a host name that only the proxy can reach."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
