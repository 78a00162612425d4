"""A world on a server, with the methods of the library's own World."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack
from urllib.parse import quote

from pydantic import BaseModel

from world_record.creatures import Inhabitant, Report
from world_record.edits import Edit, edit_json
from world_record.errors import NotFoundError
from world_record.features import WorldObject
from world_record.geometry import Point
from world_record.ground import Ground
from world_record.store.log import Entry
from worldwright.client.transport import Transport
from worldwright.inputs import checking
from worldwright.outcome import Outcome

if TYPE_CHECKING:
    from worldwright.client.session import Session
    from worldwright.client.view import View
    from worldwright.facets.handle import Terms, When


class WorldStatus(BaseModel, frozen=True):
    id: str
    name: str
    seed: int
    version: int
    tick: int
    playing: bool


class RemoteTile(NamedTuple):
    digest: str
    heights: list[list[float]]


class RemoteWorld:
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

    def say(
        self,
        text: str,
        *,
        position: Point | None = None,
        heading: float | None = None,
        cursor: Point | None = None,
        selection: Sequence[str] = (),
        conversation: str | None = None,
        **terms: Unpack["Terms"],
    ) -> Outcome:
        context = {"position": position, "heading": heading, "cursor": cursor, "selection": selection}
        return self._change("/commands", text=text, context=context | {"conversation": conversation}, **terms)

    def edit(self, *edits: Edit | Mapping[str, Any], **terms: Unpack["Terms"]) -> Outcome:
        batch = [edit_json(edit) if isinstance(edit, BaseModel) else edit for edit in edits]
        return self._change("/edits", edits=batch, **terms)

    def accept(self, preview: str, *, idempotency_key: str | None = None) -> Outcome:
        return self._change(f"/previews/{quote(preview, safe='')}/accept", idempotency_key=idempotency_key)

    def undo(self, steps: int = 1, **terms: Unpack["Terms"]) -> Outcome:
        return self._change("/undo", steps=steps, **terms)

    def redo(self, steps: int = 1, **terms: Unpack["Terms"]) -> Outcome:
        return self._change("/redo", steps=steps, **terms)

    def fork(
        self,
        name: str | None = None,
        *,
        version: int | None = None,
        tick: int | None = None,
        idempotency_key: str | None = None,
    ) -> "RemoteWorld":
        return RemoteWorld(self._http, self._post("/fork", idempotency_key, name=name, version=version, tick=tick))

    def step(
        self, ticks: int = 1, *, expected_version: int | None = None, idempotency_key: str | None = None
    ) -> WorldStatus:
        return WorldStatus(**self._post("/step", idempotency_key, ticks=ticks, expected_version=expected_version))

    def play(self) -> WorldStatus:
        return WorldStatus(**self._post("/play"))

    def pause(self) -> WorldStatus:
        return WorldStatus(**self._post("/pause"))

    def history(self) -> Iterator[Entry]:
        return map(Entry.model_validate, self._http.pages(f"{self._route}/history"))

    def reports(self, creature: str | None = None, *, since: int = 0) -> Iterator[Report]:
        return map(Report.model_validate, self._http.pages(f"{self._route}/reports", creature=creature, since=since))

    def objects(
        self, bbox: Sequence[float], kind: str | Collection[str] | None = None, **when: Unpack["When"]
    ) -> list[WorldObject]:
        kinds = kind if kind is None or isinstance(kind, str) else ",".join(kind)
        listed = self._http.pages(f"{self._route}/objects", bbox=",".join(map(str, bbox)), kind=kinds, **when)
        return list(map(_object, listed))

    def find(self, object_id: str, **when: Unpack["When"]) -> WorldObject | None:
        try:
            return _object(self._get(f"/objects/{quote(object_id, safe='')}", **when).json())
        except NotFoundError as error:
            if str(error).startswith("no object"):
                return None
            raise

    def ground(self, points: Sequence[Point], **when: Unpack["When"]) -> list[Ground]:
        return list(map(Ground.model_validate, self._post("/ground", points=points, **when)["items"]))

    def tile(self, tx: int, ty: int, **when: Unpack["When"]) -> RemoteTile:
        tile = self._get(f"/tiles/{tx}/{ty}", **when).json()
        return RemoteTile(tile["digest"], tile["heights"])

    def map(
        self,
        x: float = 0,
        y: float = 0,
        span: float = 1024,
        size: int = 768,
        *,
        labels: bool = False,
        **when: Unpack["When"],
    ) -> bytes:
        return bytes(self._get("/view.png", x=x, y=y, span=span, size=size, labels=labels, **when).content)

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
        return Session(url, join, self._http.timeout_s, on_update)

    def _get(self, path: str, **query: Any) -> Any:
        return self._http.get(self._route + path, **query)

    def _post(self, path: str, idempotency_key: str | None = None, **body: Any) -> Any:
        return self._http.post(self._route + path, idempotency_key, **body)

    def _change(self, path: str, **body: Any) -> Outcome:
        return Outcome.model_validate(self._post(path, **body))


def _object(fields: Mapping[str, Any]) -> WorldObject:
    return (Inhabitant if fields.get("animation") else WorldObject).model_validate(fields)
