"""Gives each request an id, times it, logs it, and answers for it if it crashes."""

import asyncio
import logging
import re
import secrets
import time
from http import HTTPStatus
from urllib.parse import quote

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from structlog.contextvars import bound_contextvars

from api.operating.metrics import REQUEST_SECONDS
from api.problems import problem

log = logging.getLogger(__name__)

ID_HEADER = "X-Request-ID"
PROBES = ("/health", "/ready", "/metrics")
HUNG_UP = 499
CUT_SHORT = "the server stopped before this request was done; look at the world before you send it again"
MAX_PATH_CHARS = 300
_USABLE_ID = re.compile(r"[A-Za-z0-9_.:=-]{1,100}")


class RequestLog:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        offered = Headers(scope=scope).get(ID_HEADER, "")
        request_id = offered if _USABLE_ID.fullmatch(offered) else secrets.token_hex(8)
        status, began = 0, time.perf_counter()

        async def marking(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message)[ID_HEADER] = request_id
            elif message["type"].startswith("websocket.") and not status:
                status = HTTPStatus.SWITCHING_PROTOCOLS if message["type"].endswith("accept") else HTTPStatus.FORBIDDEN
            await send(message)

        with bound_contextvars(request_id=request_id):
            try:
                await self._app(scope, receive, marking)
            except ClientDisconnect:
                pass
            except asyncio.CancelledError:  # uvicorn's patience at a shutdown has run out
                if status or scope["type"] != "http":
                    raise
                await problem(503, CUT_SHORT, {"Retry-After": "5"})(scope, receive, marking)
            except Exception:
                if status or scope["type"] != "http":
                    raise
                log.exception("The request failed")
                detail = f"the server failed on this request; its log has the cause, under the id {request_id}"
                await problem(500, detail)(scope, receive, marking)
            finally:
                _note(scope, int(status) or HUNG_UP, time.perf_counter() - began)
        return None


def _note(scope: Scope, status: int, seconds: float) -> None:
    state = scope.get("state", {})
    if scope["type"] == "http":
        REQUEST_SECONDS.labels(state.get("route", "none"), status).observe(seconds)
    is_routine = scope["path"] in PROBES
    level = logging.DEBUG if is_routine else logging.WARNING if status >= 500 else logging.INFO
    facts = {
        "method": scope.get("method", "WS"),
        "path": quote(scope["path"][:MAX_PATH_CHARS], errors="replace"),  # never the query, which is users' text
        "status": status,
        "ms": round(seconds * 1000, 1),
        "client": scope["client"][0] if scope.get("client") else None,
        "person": state["studio"].caller.name if "studio" in state else None,
    }
    log.log(level, "request", extra=facts)
