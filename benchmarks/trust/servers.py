"""Real server processes that are cheap to kill and start again, and a light client."""

import http.client
import json
import multiprocessing
import os
import socket
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, Self

import httpx

from tests.serving import ServerProcess

PATIENCE_S = 120
DROPPED = (OSError, http.client.HTTPException)

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["benchmarks.trust.preloaded"])


class Server:
    """What `worldwright serve` runs, without loading the model and the kernels ahead of time."""

    def __init__(self, db: str, environment: Mapping[str, str] | None = None, **studio: Any) -> None:
        ours, theirs = FORKS.Pipe()
        self.process = FORKS.Process(target=_serve, args=(theirs, db, environment or {}, studio), daemon=True)
        self.process.start()
        theirs.close()
        self.port: int = ours.recv()
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.join()


def _serve(parent: Connection, db: str, environment: Mapping[str, str], options: dict[str, Any]) -> None:
    import logging

    import uvicorn

    from api.app import create_app
    from api.server import configured
    from worldwright import Studio

    os.environ.update(environment)
    logging.disable()
    with Studio(db, engine="reference", **options) as studio, socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(configured(create_app(studio)))
        parent.send(listener.getsockname()[1])
        server.run([listener])


@contextmanager
def ready_server(db: str, *flags: str) -> Iterator[str]:
    """The address of a real `worldwright serve`, once it has warmed up."""
    with ServerProcess("--db", db, "--log-level", "warning", *flags) as server:
        while not httpx.get(f"{server.url}/ready", timeout=PATIENCE_S).is_success:
            time.sleep(0.5)
        yield server.url


class Answer(NamedTuple):
    status: int
    body: Any


class Line:
    """One connection, for one thread. It never retries, and costs the shared cores a tenth of what httpx would."""

    def __init__(self, port: int, world_id: str) -> None:
        self._http = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)
        self._route = f"/v1/worlds/{world_id}"

    def close(self) -> None:
        self._http.close()

    def get(self, path: str = "") -> Answer:
        return self._request("GET", path, None, {})

    def post(self, path: str, key: str | None = None, **body: Any) -> Answer:
        headers = {"Content-Type": "application/json"} | ({"Idempotency-Key": key} if key else {})
        return self._request("POST", path, json.dumps(body).encode(), headers)

    def _request(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> Answer:
        try:
            self._http.request(method, self._route + path, body, headers)
            response = self._http.getresponse()
            return Answer(response.status, json.loads(response.read()))
        except DROPPED:
            self._http.close()
            raise
