"""Serves a Studio over HTTP."""

import logging
import signal
import socket
import sys
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from api.access.door import Door
from api.app import create_app
from api.operating.certificate import check_certificate
from api.operating.logs import start_logging
from api.operating.settings import Settings, is_loopback
from api.operating.welcome import welcome
from world_record.errors import InputError
from worldwright.studio import Studio

log = logging.getLogger(__name__)

FIRST_WORLD = "First world"
SHUTDOWN_GRACE_S = 7
"""Docker kills a container ten seconds after its SIGTERM."""
GIL_TURN_S = 0.001
"""A commit gives up the GIL at each query, and would wait 5 ms for it behind every compile."""
SPARE_FILES = 4_096
MAX_MESSAGE_BYTES = 4 * 2**20
"""A WebSocket that is sent more than this is closed. Well below it, the protocol's own limit answers with an error."""


def serve(studio: Studio, settings: Settings) -> None:
    """Returns after SIGTERM or Ctrl+C, once requests have ended and live worlds are stored."""
    Door(studio, settings).check_safe_to_listen()
    check_certificate(settings)
    with _listen(settings) as listener:
        start_logging(settings)
        sys.setswitchinterval(GIL_TURN_S)
        _allow_open_files(settings.connections + SPARE_FILES)
        app = create_app(studio, settings, warm_up=True)
        server = uvicorn.Server(configured(app, settings))
        for ending in (signal.SIGINT, signal.SIGTERM):
            # uvicorn raises the signal again when it has stopped, which would kill us before the Studio is closed.
            signal.signal(ending, server.handle_exit)
        world = next(iter(studio.worlds(limit=1)), None) or studio.create(FIRST_WORLD)
        port = listener.getsockname()[1]
        print(welcome(settings, port, studio, world, with_tokens=app.state.door.asks_for_tokens()), flush=True)
        log.info("Serving", extra={"host": settings.host, "port": port, "database": studio.database})
        server.run([listener])
        log.info("Stopped")


def configured(app: FastAPI, settings: Settings | None = None) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_GRACE_S,
        ssl_certfile=settings.tls_cert if settings else None,
        ssl_keyfile=settings.tls_key if settings else None,
        ws="websockets-sansio",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,  # it would compress each delta anew for every viewer
    )


def _allow_open_files(count: int) -> None:
    """The usual 1,024 would be reached before the limit on connections, and the database would fail first."""
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))


def _listen(settings: Settings) -> socket.socket:
    """Binds before anything is printed, so that the address shown is one that answers."""
    host, port = settings.host, settings.port
    address = "127.0.0.1" if is_loopback(host) and host.lower().startswith("localhost") else host
    try:
        listener = socket.create_server((address, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot listen on {host}:{port}; choose another --port or --host ({cause})") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer waits 40 ms for an ACK
    return listener
