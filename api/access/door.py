"""Finds out who sent a request, and whether they may do what it asks. All of it may wait for the database."""

import hashlib
import ipaddress
from contextlib import suppress

from starlette.requests import HTTPConnection

from api.access.rules import Target
from api.operating.settings import Settings, is_loopback
from world_record.errors import InputError
from worldwright.access.caller import LOCAL, Caller
from worldwright.errors import ForbiddenError, UnauthorizedError
from worldwright.hosting import Hosting
from worldwright.studio import Studio

FIRST_TOKEN = "worldwright tokens new YOUR_NAME --rank admin"


class Door:
    def __init__(self, studio: Studio, settings: Settings) -> None:
        self._studio, self._settings = studio, settings
        self._is_locked = settings.is_exposed or settings.access == "tokens"

    def check_safe_to_listen(self) -> None:
        settings = self._settings
        reach = f"at {settings.public_url}" if settings.public_url else f"on {settings.host!r}"
        if settings.is_exposed and settings.access == "open":
            raise InputError(f"--access open is for loopback alone; other machines could reach a server {reach}")
        if self._is_locked and not any(token.state == "active" for token in self._studio.access.tokens()):
            reason = f"other machines could reach a server {reach}" if settings.is_exposed else "--access is tokens"
            raise InputError(f"{reason}, so it needs a token first. Make one, with the same --db: {FIRST_TOKEN}")

    def asks_for_tokens(self) -> bool:
        """From the moment that the database gets its first one, whichever process makes it."""
        if not self._is_locked and self._settings.access == "auto":
            self._is_locked = Hosting(self._studio).has_had_tokens
        return self._is_locked

    def identify(self, connection: HTTPConnection) -> Caller:
        if not self.asks_for_tokens():
            if _is_from_afar(connection):
                raise ForbiddenError(f"without tokens this server is for its own machine alone; run: {FIRST_TOKEN}")
            return LOCAL
        scheme, _, secret = connection.headers.get("authorization", "").partition(" ")
        token = secret if scheme.lower() == "bearer" else connection.cookies.get(cookie_name(connection))
        if not token:
            raise UnauthorizedError("this server needs a token: send the header Authorization: Bearer TOKEN")
        return self._studio.access.authenticate(token)

    def permit(self, caller: Caller, target: Target) -> None:
        theirs = Hosting(self._studio.acting_as(caller))
        if target.need in ("viewer", "editor", "owner"):
            theirs.require(target.world_id, target.need)
        elif target.need == "member":
            theirs.require_maker()
        elif target.need == "admin":
            theirs.require_admin("this route")


def cookie_name(connection: HTTPConnection) -> str:
    """Browsers do not keep cookies apart by port, so two servers on one machine need two names."""
    host = connection.headers.get("host", "")
    return f"worldwright_{hashlib.blake2b(host.encode(), digest_size=4).hexdigest()}"


def _is_from_afar(connection: HTTPConnection) -> bool:
    """As when a proxy forwards to a server that was meant for one machine."""
    with suppress(ValueError):
        return connection.client is not None and not is_loopback(str(ipaddress.ip_address(connection.client.host)))
    return False
