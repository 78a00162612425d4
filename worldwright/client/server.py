"""A running server, with the methods of the library's own Studio."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Self

from world_record.catalogue import Kind
from world_record.errors import InputError, NotFoundError
from world_record.recipe import Brief, Preset
from worldwright.client.access import RemoteAccess
from worldwright.client.looking import kind_of, kinds_on
from worldwright.client.transport import BINARY, Transport, segment
from worldwright.client.world import RemoteWorld
from worldwright.exchange.files import read_source

MAX_ARCHIVE_BYTES = 2**30
DEFAULT_URL = "http://127.0.0.1:8000"
DEFAULT_TIMEOUT_S = 600
"""A first command may wait for the model to be fetched."""


class Server:
    """Safe to share between threads."""

    def __init__(self, url: str = DEFAULT_URL, *, token: str | None = None, timeout: float = DEFAULT_TIMEOUT_S) -> None:
        self._http = Transport(url, timeout, os.environ.get("WORLDWRIGHT_TOKEN") if token is None else token)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    @property
    def access(self) -> RemoteAccess:
        return RemoteAccess(self._http)

    def create(
        self,
        name: str,
        *,
        seed: int | None = None,
        preset: Preset = "natural",
        brief: Brief | Mapping[str, str] | None = None,
        prompt: str | None = None,
        idempotency_key: str | None = None,
    ) -> RemoteWorld:
        chosen = brief.model_dump(exclude_unset=True) if isinstance(brief, Brief) else brief
        recipe = {"seed": seed, "preset": preset, "brief": chosen, "prompt": prompt}
        return RemoteWorld(self._http, self._http.post("/v1/worlds", idempotency_key, name=name, **recipe))

    def restore(self, archive: str | Path | BinaryIO, *, name: str | None = None) -> RemoteWorld:
        data, _ = read_source(archive if isinstance(archive, str | Path) else archive.read(), MAX_ARCHIVE_BYTES)
        return RemoteWorld(self._http, self._http.upload_once("/v1/archives", data, BINARY, name=name))

    def worlds(self) -> list[RemoteWorld]:
        """Oldest first."""
        return [RemoteWorld(self._http, summary) for summary in self._http.pages("/v1/worlds")]

    def get(self, world_id: str) -> RemoteWorld:
        return RemoteWorld(self._http, self._http.get(f"/v1/worlds/{segment(world_id)}").json())

    def open(self, id_or_name: str) -> RemoteWorld:
        if id_or_name.isalnum():
            with suppress(NotFoundError):
                return self.get(id_or_name)
        found = [world for world in self.worlds() if world.name == id_or_name]
        if not found:
            raise NotFoundError(f"there is no world {id_or_name[:80]!r}")
        if len(found) > 1:
            ids = ", ".join(world.id for world in found[:10])
            raise InputError(f"several worlds are named {id_or_name!r}; give one of their ids: {ids}")
        return found[0]

    def delete(self, world_id: str, *, idempotency_key: str | None = None) -> None:
        self._http.delete(f"/v1/worlds/{segment(world_id)}", idempotency_key)

    def kinds(self) -> list[Kind]:
        return kinds_on(self._http)

    def add_kinds(self, document: str | bytes) -> list[Kind]:
        content = document.encode() if isinstance(document, str) else document
        return list(map(kind_of, self._http.upload("/v1/kinds", content, "application/yaml")["items"]))


def connect(url: str = DEFAULT_URL, *, token: str | None = None, timeout: float = DEFAULT_TIMEOUT_S) -> Server:
    """The server that `worldwright serve` runs.

    `token` is WORLDWRIGHT_TOKEN if left out, and `timeout` the seconds that one request may take.
    """
    return Server(url, token=token, timeout=timeout)
