"""A world's past and its forks, on a server."""

from collections.abc import Iterator
from typing import Self

from world_record.store.log import Entry
from worldwright.client.handle import RemoteHandle


class RemoteRemembering(RemoteHandle):
    def fork(
        self,
        name: str | None = None,
        *,
        version: int | None = None,
        tick: int | None = None,
        idempotency_key: str | None = None,
    ) -> Self:
        return type(self)(self._http, self._post("/fork", idempotency_key, name=name, version=version, tick=tick))

    def history(self) -> Iterator[Entry]:
        return map(Entry.model_validate, self._http.pages(f"{self._route}/history"))
