"""The MCP server over HTTP. It keeps no sessions, so each request is judged by its own token."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import anyio
from anyio.abc import TaskGroup, TaskStatus
from fastapi import APIRouter, FastAPI
from starlette.types import Receive, Scope, Send

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

CALLS_AT_ONCE = 8
"""The rest wait without a thread."""


class _Sessions:
    """The SDK takes a second to import, so it is started by the first request and not with the server."""

    def __init__(self, tasks: TaskGroup) -> None:
        self._tasks = tasks
        self._manager: StreamableHTTPSessionManager | None = None
        self._starting, self._places = anyio.Lock(), anyio.Semaphore(CALLS_AT_ONCE)

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._starting:
            manager = self._manager = self._manager or await self._tasks.start(
                _run, await anyio.to_thread.run_sync(_load)
            )
        async with self._places:
            await manager.handle_request(scope, receive, send)


def _load() -> "StreamableHTTPSessionManager":
    from mcp.server.transport_security import TransportSecuritySettings

    from api.mcp.server import WorldServer

    server = WorldServer()
    # The application's guard checks Host and Origin for every route, and knows the server's public address.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    server.streamable_http_app(json_response=True, stateless_http=True, transport_security=unchecked)
    return server.session_manager


async def _run(
    manager: "StreamableHTTPSessionManager", *, task_status: TaskStatus["StreamableHTTPSessionManager"]
) -> None:
    async with manager.run():
        task_status.started(manager)
        await anyio.sleep_forever()


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with anyio.create_task_group() as tasks:
        app.state.mcp = _Sessions(tasks)
        yield
        tasks.cancel_scope.cancel()


class _Endpoint:
    """A class, so that Starlette hands it the bare ASGI call."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await scope["app"].state.mcp.handle(scope, receive, send)


router = APIRouter(lifespan=_lifespan)
router.add_route("/mcp", _Endpoint(), methods=["POST"], name="mcp", include_in_schema=False)  # type: ignore[arg-type]
