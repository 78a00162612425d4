"""Keeps other web pages out. A browser lets any page send requests to loopback, but says which page it was."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import Message, Send

from api.operating.settings import Settings, is_loopback
from worldwright.errors import ForbiddenError

_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}


def check_host(connection: HTTPConnection, settings: Settings) -> None:
    """A page whose own name has been pointed at 127.0.0.1 is same-origin with us, and only its Host gives it away."""
    host = connection.headers.get("host")
    if host is None or not is_loopback(settings.host):
        return
    name, (arrived_at, _) = _host_name(f"//{host}"), connection.scope.get("server") or ("", None)
    if not (name and (is_loopback(name) or name in (arrived_at, _host_name(settings.public_url or "")))):
        raise ForbiddenError(
            f"this server does not answer to the Host {host[:100]!r}; use 127.0.0.1 or localhost, "
            "or behind a proxy start it with --public-url"
        )


def check_origin(connection: HTTPConnection, settings: Settings) -> None:
    headers = connection.headers
    host = headers.get("host", "").lower()
    if (origin := headers.get("origin")) is not None:
        is_foreign = origin.lower() not in (f"http://{host}", f"https://{host}", settings.public_url)
    else:  # pictures, scripts and frames are fetched without an Origin
        is_link = headers.get("sec-fetch-dest") == "document" and connection.scope.get("method") == "GET"
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
    if is_foreign:
        raise ForbiddenError("the request's Origin is another web page; browsers may use only this server's own pages")


def with_protective_headers(send: Send) -> Send:
    async def protected(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in _HEADERS.items():
                headers.setdefault(name, value)
        await send(message)

    return protected


def _host_name(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        return None if "@" in url or parts.path or parts.query or parts.fragment else parts.hostname
    except ValueError:
        return None
