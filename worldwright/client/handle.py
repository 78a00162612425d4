"""What every part of a world on a server stands on: its route, and its status."""

from collections.abc import Mapping
from typing import Any

import httpx
from pydantic import BaseModel

from worldwright.client.transport import Transport
from worldwright.outcome import Outcome


class WorldStatus(BaseModel, frozen=True):
    id: str
    name: str
    seed: int
    version: int
    tick: int
    playing: bool


class RemoteHandle:
    def __init__(self, transport: Transport, summary: Mapping[str, Any]) -> None:
        opened = WorldStatus.model_validate(summary)
        self.id, self.name, self.seed = opened.id, opened.name, opened.seed
        self._http, self._route = transport, f"/v1/worlds/{self.id}"

    def __repr__(self) -> str:
        return f"<RemoteWorld {self.name!r} {self.id} at {self._http.url}>"

    @property
    def version(self) -> int:
        return self.status().version

    @property
    def tick(self) -> int:
        return self.status().tick

    @property
    def playing(self) -> bool:
        return self.status().playing

    def status(self) -> WorldStatus:
        return WorldStatus.model_validate(self._get("").json())

    def _get(self, path: str, **query: Any) -> httpx.Response:
        return self._http.get(self._route + path, **query)

    def _post(self, path: str, idempotency_key: str | None = None, **body: Any) -> Any:
        return self._http.post(self._route + path, idempotency_key, **body)

    def _change(self, path: str, **body: Any) -> Outcome:
        return Outcome.model_validate(self._post(path, **body))

    def _items(self, path: str, **query: Any) -> list[Any]:
        return self._http.items(self._route + path, **query)
