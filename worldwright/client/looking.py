"""Objects, places, ground, tiles and plans, on a server."""

import time
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from renderer.meshes.packed import Colors
from world_record.catalogue import KINDS, Kind
from world_record.creatures import Inhabitant
from world_record.errors import NotFoundError
from world_record.features import Intent, Prefab, WorldObject
from world_record.geometry import TILE_M, Point
from world_record.ground import Ground
from worldwright.client.handle import RemoteHandle
from worldwright.client.transport import Transport, joined, segment
from worldwright.facets.handle import When
from worldwright.places import Place
from worldwright.streaming.streamer import StreamingState, ViewerState

if TYPE_CHECKING:
    from planner.plans import RegionPlan, TilePlan

POLL_S = 0.05


class RemoteTile(NamedTuple):
    digest: str
    heights: list[list[float]]


class RemoteLooking(RemoteHandle):
    def objects(
        self, bbox: Sequence[float], kind: str | Collection[str] | None = None, **when: Unpack[When]
    ) -> list[WorldObject]:
        kinds = kind if isinstance(kind, str) else joined(kind)
        return list(map(_object, self._items("/objects", bbox=joined(bbox), kind=kinds, **when)))

    def find(self, object_id: str, **when: Unpack[When]) -> WorldObject | None:
        try:
            return _object(self._get(f"/objects/{segment(object_id)}", **when).json())
        except NotFoundError as error:
            if str(error).startswith("no object"):
                return None
            raise

    def find_all(self, ids: Sequence[str], **when: Unpack[When]) -> list[WorldObject]:
        return list(map(_object, self._post("/lookup", ids=list(ids), **when)["items"]))

    def places(
        self, centre: Point = (0, 0), reach: float = 2_048, *, limit: int = 100, version: int | None = None
    ) -> list[Place]:
        found = self._items("/places", x=centre[0], y=centre[1], reach=reach, limit=limit, version=version)
        return list(map(Place.model_validate, found))

    def search(self, words: str, near: Point = (0, 0), *, limit: int = 100, version: int | None = None) -> list[Place]:
        found = self._items("/search", q=words, x=near[0], y=near[1], limit=limit, version=version)
        return list(map(Place.model_validate, found))

    def ground(self, points: Sequence[Point], **when: Unpack[When]) -> list[Ground]:
        return list(map(Ground.model_validate, self._post("/ground", points=points, **when)["items"]))

    def tile(self, tx: int, ty: int, **when: Unpack[When]) -> RemoteTile:
        tile = self._get(f"/tiles/{tx}/{ty}", **when).json()
        return RemoteTile(tile["digest"], tile["heights"])

    def mesh(self, tx: int, ty: int, level: int = 0, colors: Colors = "material", **when: Unpack[When]) -> bytes:
        return self._get(f"/tiles/{tx}/{ty}/mesh.glb", level=level, colors=colors, **when).content

    def plan(self, rx: int, ry: int, *, version: int | None = None) -> "RegionPlan":
        from planner.plans import RegionPlan

        return RegionPlan.model_validate(self._get(f"/regions/{rx}/{ry}/plan", version=version).json())

    def tile_plan(self, tx: int, ty: int, *, version: int | None = None) -> "TilePlan":
        from planner.plans import TilePlan

        return TilePlan.model_validate(self._get(f"/tiles/{tx}/{ty}/plan", version=version).json())

    def intents(self, *, version: int | None = None) -> list[Intent]:
        return list(map(Intent.model_validate, self._items("/intents", version=version)))

    def prefabs(self, *, version: int | None = None) -> list[Prefab]:
        """Their parts may be of the server's own kinds, so this process learns those."""
        saved = self._items("/prefabs", version=version)
        for kind in kinds_on(self._http):
            KINDS.setdefault(kind.name, kind)
        return list(map(Prefab.model_validate, saved))

    def watch(
        self, name: str, position: Point, *, heading: float = 0, speed: float = 0, sight: float = TILE_M
    ) -> ViewerState:
        route = f"{self._route}/viewers/{segment(name)}"
        return ViewerState(**self._http.put(route, position=position, heading=heading, speed=speed, sight=sight))

    def leave(self, name: str) -> None:
        self._http.delete(f"{self._route}/viewers/{segment(name)}")

    def streaming(self, *, wait_s: float = 0) -> StreamingState:
        deadline = time.monotonic() + wait_s
        while True:
            state = StreamingState.model_validate(self._get("/streaming").json())
            if time.monotonic() >= deadline or not any(
                one.tiles_pending or one.regions_pending for one in state.viewers
            ):
                return state
            time.sleep(POLL_S)


def kinds_on(server: Transport) -> list[Kind]:
    return list(map(kind_of, server.items("/v1/kinds")))


def kind_of(fields: Mapping[str, Any]) -> Kind:
    """A catalogue entry lists its words; an answer has them as one mapping."""
    return Kind.model_validate({**fields, "words": [fields["words"]]})


def _object(fields: Mapping[str, Any]) -> WorldObject:
    return (Inhabitant if fields.get("animation") else WorldObject).model_validate(fields)
