"""Refuses an oversized request without holding it in memory. FastAPI's own limit answers in plain text."""

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 4 * 2**20
MAX_DISCARDED_BYTES = 128 * 2**20
"""Most clients read no answer until they have sent everything, so this much is let through and thrown away."""


class BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counting() -> Message:
            nonlocal received
            while True:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= MAX_BODY_BYTES:
                    return message
                if not message.get("more_body") or received > MAX_DISCARDED_BYTES:
                    raise HTTPException(413, f"the body is larger than the limit of {MAX_BODY_BYTES // 2**20} MiB")

        await self._app(scope, counting, send)
