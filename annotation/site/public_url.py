"""GOI_PUBLIC_URL: the address that people open, where a proxy stands before Goi."""

import re

# Goi's paths start at the root, so it needs a host name of its own.
_ORIGIN = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9][a-z0-9.-]*|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?/?"
)
_DEFAULT_PORTS = {"http": "80", "https": "443"}


def origin_and_host(url: str) -> tuple[str, str]:
    """The origin as a browser writes it, which is how the CSRF check compares it, and its host name."""
    match = _ORIGIN.fullmatch(url.strip().lower())
    if not match:
        raise SystemExit("GOI_PUBLIC_URL must look like https://goi.example, with no path.")
    scheme, host, port = match.groups()
    suffix = "" if port in (None, _DEFAULT_PORTS[scheme]) else f":{port}"
    return f"{scheme}://{host}{suffix}", host
