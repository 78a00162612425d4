"""Time, creatures and live play, on a server."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Unpack

from world_record.creatures import Report
from world_record.geometry import Point
from worldwright.client.changing import RemoteChanging
from worldwright.client.handle import WorldStatus
from worldwright.facets.handle import Terms
from worldwright.inputs import checking
from worldwright.outcome import Outcome

if TYPE_CHECKING:
    from worldwright.client.session import Session
    from worldwright.client.view import View


class RemotePlaying(RemoteChanging):
    def step(
        self, ticks: int = 1, *, expected_version: int | None = None, idempotency_key: str | None = None
    ) -> WorldStatus:
        return WorldStatus(**self._post("/step", idempotency_key, ticks=ticks, expected_version=expected_version))

    def play(self) -> WorldStatus:
        return WorldStatus(**self._post("/play"))

    def pause(self) -> WorldStatus:
        return WorldStatus(**self._post("/pause"))

    def wake(self, at: Point, radius: float, *, name: str | None = None, **terms: Unpack[Terms]) -> Outcome:
        area = {"op": "create", "kind": "trigger", "name": name, "at": at, "radius": radius}
        return self.edit(area | {"attributes": {"awake": True}}, **terms)

    def reset_creatures(self, **terms: Unpack[Terms]) -> Outcome:
        return self._change("/creatures/reset", **terms)

    def reports(self, creature: str | None = None, *, since: int = 0) -> Iterator[Report]:
        return map(Report.model_validate, self._http.pages(f"{self._route}/reports", creature=creature, since=since))

    def join(
        self,
        name: str | None = None,
        at: Point = (0, 0),
        *,
        predict: bool = True,
        on_update: "Callable[[View], None] | None" = None,
        **options: Any,
    ) -> "Session":
        """Takes an avatar. `options` are those of the protocol's `join`: `kind`, `designer`, `radius` and so on."""
        return self._session(on_update, {"role": "player", "name": name, "at": at, "cells": predict} | options)

    def spectate(
        self,
        name: str | None = None,
        at: Point = (0, 0),
        *,
        on_update: "Callable[[View], None] | None" = None,
        **options: Any,
    ) -> "Session":
        """Watches the area around a place, and wakes nobody."""
        return self._session(on_update, {"role": "spectator", "name": name, "at": at} | options)

    def _session(self, on_update: "Callable[[View], None] | None", fields: Mapping[str, Any]) -> "Session":
        from worldwright.client.session import Session
        from worldwright.live.protocol import Join

        with checking("join"):
            join = Join.model_validate(fields)
        url = f"ws{self._http.url.removeprefix('http')}{self._route}/live"
        return Session(url, self._http.headers, join, self._http.timeout_s, on_update)
