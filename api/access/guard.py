"""The middleware that every request and WebSocket passes before its body is read."""

from collections.abc import Sequence
from contextlib import suppress

import anyio
from starlette.requests import HTTPConnection
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.access.browsers import check_host, check_origin, with_protective_headers
from api.access.door import Door
from api.access.quotas import Quotas
from api.access.rules import UPLOADS, RouteTable, Target
from api.access.watch import Admission, Watch
from api.body_limit import limited
from api.operating.settings import Settings
from api.problems import refusal, status_of, told
from world_record.errors import WorldwrightError
from worldwright.access.caller import Caller
from worldwright.errors import ForbiddenError
from worldwright.studio import Studio

POLICY_VIOLATION, TRY_AGAIN_LATER = 1008, 1013
OWN_CLOSE_CODES = 4000
"""A WebSocket that is turned away closes with this plus the HTTP status."""


class Guard:
    """It leaves the caller's own Studio in `request.state.studio`, and no Studio at all for a public route."""

    def __init__(
        self, app: ASGIApp, routes: Sequence[BaseRoute], studio: Studio, settings: Settings, door: Door, quotas: Quotas
    ) -> None:
        self._app, self._studio, self._settings, self._door, self._quotas = app, studio, settings, door, quotas
        self._table, self._watch = RouteTable(routes), Watch(studio, door)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection, target = HTTPConnection(scope), self._table.target_of(scope)
        connection.state.route = target.route
        serve = self._serve_request if scope["type"] == "http" else self._serve_socket
        return await serve(connection, target, receive, with_protective_headers(send))

    async def _serve_request(self, connection: HTTPConnection, target: Target, receive: Receive, send: Send) -> None:
        limit_mb = self._settings.upload_mb if target.route in UPLOADS else self._settings.body_mb
        scope, receive = connection.scope, limited(connection, receive, limit_mb)
        try:
            self._check_source(connection)
            if target.need == "nothing":
                return await self._app(scope, receive, send)
            caller = await anyio.to_thread.run_sync(self._admit, connection, target)
            with self._quotas.connection(caller, "request"):
                return await self._app(scope, receive, send)
        except WorldwrightError as error:
            return await refusal(error)(scope, receive, send)

    async def _serve_socket(self, connection: HTTPConnection, target: Target, receive: Receive, send: Send) -> None:
        try:
            self._check_source(connection)
        except ForbiddenError:
            return await send({"type": "websocket.close", "code": POLICY_VIOLATION})
        last_sent = ""

        async def noting(message: Message) -> None:
            nonlocal last_sent
            await send(message)
            last_sent = message["type"]

        try:
            caller = await anyio.to_thread.run_sync(self._admit, connection, target)
            connection.state.admission = admission = Admission(caller, target)
            with self._quotas.connection(caller, "websocket"), self._watch.over(admission):
                await self._app(connection.scope, receive, noting)
        except WorldwrightError as error:
            if not last_sent:  # a browser is not told why a handshake failed, so the refusal comes after it
                await receive()
                await send({"type": "websocket.accept"})
            if last_sent != "websocket.close":
                await _turn_away(send, error)
        return None

    def _check_source(self, connection: HTTPConnection) -> None:
        check_host(connection, self._settings)
        check_origin(connection, self._settings)

    def _admit(self, connection: HTTPConnection, target: Target) -> Caller:
        caller = self._door.identify(connection)
        connection.state.studio = self._studio.acting_as(caller)
        self._quotas.count(caller)
        self._door.permit(caller, target)
        return caller


async def _turn_away(send: Send, error: WorldwrightError) -> None:
    from worldwright.live.protocol import Failure

    status = status_of(error)
    with suppress(OSError, RuntimeError):  # the client has left first
        await send({"type": "websocket.send", "text": Failure(status=status, detail=told(error)).model_dump_json()})
        await send({"type": "websocket.close", "code": OWN_CLOSE_CODES + status if status < 500 else TRY_AGAIN_LATER})
