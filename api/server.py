"""Serves a Studio over HTTP."""

import ipaddress
import socket

import uvicorn
from fastapi import FastAPI

from api.app import create_app
from api.body_limit import MAX_BODY_BYTES
from world_record.errors import InputError
from worldwright.studio import Studio
from worldwright.world import World

FIRST_WORLD = "First world"
SHUTDOWN_GRACE_S = 10


def serve(studio: Studio, host: str, port: int) -> None:
    with _listen(host, port) as listener:
        bound_to, port = listener.getsockname()[:2]
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        world = next(iter(studio.worlds(limit=1)), None) or studio.create(FIRST_WORLD)
        print(_welcome(address, studio, world), flush=True)
        if not ipaddress.ip_address(bound_to).is_loopback:
            print(f"Warning: there is no log-in, so anyone who can reach {host} can edit every world.", flush=True)
        uvicorn.Server(configured(create_app(studio, warm_up=True))).run([listener])


def configured(app: FastAPI) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        log_level="warning",
        timeout_graceful_shutdown=SHUTDOWN_GRACE_S,
        ws="websockets-sansio",
        ws_max_size=MAX_BODY_BYTES,
        ws_per_message_deflate=False,  # it would compress each delta anew for every viewer
    )


def _listen(host: str, port: int) -> socket.socket:
    """Binds before anything is printed, so that the address shown is one that answers."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}:{port}; choose another --port or --host ({error.strerror})"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer waits 40 ms for an ACK
    return listener


def _welcome(address: str, studio: Studio, world: World) -> str:
    route = f"{address}/v1/worlds/{world.id}"
    return f"""Worldwright is serving {studio.database} at {address} (Ctrl+C stops it).

The world {world.name!r} has the id {world.id}.
  Look at it:   {route}/view.png?span=600&labels=true
  Edit it:      curl {route}/commands -H 'Content-Type: application/json' \\
                  -d '{{"text": "build a bridge over the river", "context": {{"position": [0, 0]}}}}'
  Every route:  {address}/docs
"""
