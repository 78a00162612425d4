"""A running server, with the methods of the library's own Studio."""

from collections.abc import Mapping
from typing import Self
from urllib.parse import quote

from world_record.errors import InputError, NotFoundError
from world_record.recipe import Preset
from worldwright.client.transport import Transport
from worldwright.client.world import RemoteWorld

DEFAULT_URL = "http://127.0.0.1:8000"
DEFAULT_TIMEOUT_S = 600
"""A first command may wait for the model to be fetched."""


class Server:
    """Safe to share between threads."""

    def __init__(self, url: str = DEFAULT_URL, *, timeout: float = DEFAULT_TIMEOUT_S) -> None:
        self._http = Transport(url, timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def create(
        self,
        name: str,
        *,
        seed: int | None = None,
        preset: Preset = "natural",
        brief: Mapping[str, str] | None = None,
        prompt: str | None = None,
        idempotency_key: str | None = None,
    ) -> RemoteWorld:
        recipe = {"seed": seed, "preset": preset, "brief": brief, "prompt": prompt}
        return RemoteWorld(self._http, self._http.post("/v1/worlds", idempotency_key, name=name, **recipe))

    def worlds(self) -> list[RemoteWorld]:
        """Oldest first."""
        return [RemoteWorld(self._http, summary) for summary in self._http.pages("/v1/worlds")]

    def open(self, id_or_name: str) -> RemoteWorld:
        found = [world for world in self.worlds() if id_or_name in (world.id, world.name)]
        if not found:
            raise NotFoundError(f"there is no world {id_or_name[:80]!r}")
        if len(found) > 1:
            ids = ", ".join(world.id for world in found[:10])
            raise InputError(f"several worlds are named {id_or_name!r}; give one of their ids: {ids}")
        return found[0]

    def delete(self, world_id: str) -> None:
        self._http.delete(f"/v1/worlds/{quote(world_id, safe='')}")


def connect(url: str = DEFAULT_URL, *, timeout: float = DEFAULT_TIMEOUT_S) -> Server:
    """The server that `worldwright serve` runs. `timeout` is the seconds that one request may take."""
    return Server(url, timeout=timeout)
