"""Refuses an oversized request without holding it in memory. FastAPI's own limit answers in plain text."""

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import Message, Receive

MAX_DISCARDED_BYTES = 128 * 2**20
"""Most clients read no answer until they have sent everything, so this much is let through and thrown away."""


def limited(connection: HTTPConnection, receive: Receive, limit_mb: int) -> Receive:
    limit, received = limit_mb * 2**20, 0
    length = connection.headers.get("content-length", "")
    announced = int(length) if length.isdecimal() else 0
    is_hopeless = announced > limit + (0 if "expect" in connection.headers else MAX_DISCARDED_BYTES)

    async def counting() -> Message:
        nonlocal received
        while not is_hopeless:
            message = await receive()
            received += len(message.get("body", b""))
            if max(received, announced) <= limit:
                return message
            if not message.get("more_body") or received > limit + MAX_DISCARDED_BYTES:
                break
        raise HTTPException(413, f"the body is larger than the limit of {limit_mb} MiB")

    return counting
