"""Objects, ground, tiles and plans. Looking changes nothing."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Unpack

from pydantic import TypeAdapter

from planner.plans import RegionPlan, TilePlan
from world_record.features import Intent, Prefab, WorldObject
from world_record.geometry import TILE_M, Box, Point
from world_record.ground import Ground
from world_record.values import KindName
from worldwright import inputs
from worldwright.facets.handle import Handle, When
from worldwright.inputs import checked_box, checking
from worldwright.streaming.horizons import Viewer
from worldwright.streaming.streamer import StreamingState, ViewerState

if TYPE_CHECKING:
    from compiler.tile import Tile

_KINDS = TypeAdapter(frozenset[KindName] | None)


class Looking(Handle):
    def objects(
        self, bbox: Sequence[float], kind: str | Collection[str] | None = None, **when: Unpack[When]
    ) -> list[WorldObject]:
        """Whatever touches the box (x0, y0, x1, y1), hand-made or generated."""
        return self.seen(**when).objects(*_selection(bbox, kind))

    def object_page(
        self, bbox: Sequence[float | str], kind: Collection[str] | None, start: int, count: int, **when: Unpack[When]
    ) -> tuple[list[WorldObject], tuple[int, int] | None]:
        """A slice of what `objects` lists and, if more follows, the version and tick at which to ask for it."""
        selection, world = _selection(bbox, kind), self._now()
        frame = self._services.lives.frame(world, when.get("version"), when.get("tick"))
        listed, more = (self.seen(**when) if when.get("preview") else frame).object_page(*selection, start, count)
        if more:
            self._services.lives.keep(world, frame)
        return listed, (frame.version, frame.tick) if more else None

    def find(self, object_id: str, **when: Unpack[When]) -> WorldObject | None:
        with checking("id"):
            object_id = inputs.ID.validate_python(object_id)
        return self.seen(**when).find(object_id)

    def ground(self, points: Sequence[Point], **when: Unpack[When]) -> list[Ground]:
        with checking("points"):
            points = inputs.POINTS.validate_python(points)
        return self.land(**when).ground(points)

    def tile(self, tx: int, ty: int, **when: Unpack[When]) -> "Tile":
        with checking("tile"):
            tile = inputs.TILE.validate_python((tx, ty))
        return self._services.lands.tile(self.land(**when), tile)

    def plan(self, rx: int, ry: int, *, version: int | None = None) -> RegionPlan:
        """The accepted plan of a region of 8 x 8 tiles."""
        with checking("region"):
            region = inputs.REGION.validate_python((rx, ry))
        return self._services.lands.plan(self.land(version), region)

    def tile_plan(self, tx: int, ty: int, *, version: int | None = None) -> TilePlan:
        """The accepted plan of a tile's 2 x 2 zones."""
        with checking("tile"):
            tile = inputs.TILE.validate_python((tx, ty))
        return self._services.lands.tile_plan(self.land(version), tile)

    def intents(self, *, version: int | None = None) -> list[Intent]:
        """The edits of the plan that are in force, oldest first."""
        return self._store.features(self._now(), version).intents()

    def prefabs(self, *, version: int | None = None) -> list[Prefab]:
        return self._store.features(self._now(), version).prefabs()

    def watch(
        self, name: str, position: Point, *, heading: float = 0, speed: float = 0, sight: float = TILE_M
    ) -> ViewerState:
        """Says where a viewer is and how it moves, so that the land ahead is made before it is asked for."""
        with checking("viewer"):
            name = inputs.ID.validate_python(name)
            viewer = Viewer(position=position, heading=heading, speed=speed, sight=sight)
        return self._services.streamer.watch(self._now().id, name, viewer)

    def leave(self, name: str) -> None:
        self._services.streamer.leave(self.id, name)

    def streaming(self, *, wait_s: float = 0) -> StreamingState:
        """What is ready for each viewer, after waiting up to `wait_s` for all of it."""
        services = self._services
        services.streamer.settle(wait_s)
        return StreamingState(
            viewers=services.streamer.viewers(self.id),
            cache_bytes=services.lands.caches.used_bytes,
            budget_bytes=services.cache_bytes,
        )


def _selection(bbox: Sequence[float | str], kind: str | Collection[str] | None) -> tuple[Box, frozenset[str] | None]:
    with checking("kind"):
        return checked_box(bbox), _KINDS.validate_python([kind] if isinstance(kind, str) else kind)
