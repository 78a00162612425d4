"""Objects, ground, tiles and plans. Looking changes nothing."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Unpack

from pydantic import Field, TypeAdapter

from planner.plans import RegionPlan, TilePlan
from renderer.meshes.packed import COARSEST_LEVEL, Colors, PackedMesh
from world_record.attributes import Attributes
from world_record.catalogue import known_kind
from world_record.errors import NotFoundError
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
_LEVEL: TypeAdapter[int] = TypeAdapter(Annotated[int, Field(ge=0, le=COARSEST_LEVEL)])
_COLORS: TypeAdapter[Colors] = TypeAdapter(Colors)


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

    def mesh(self, tx: int, ty: int, level: int = 0, colors: Colors = "material", **when: Unpack[When]) -> bytes:
        """Binary glTF of a tile, or of the coarser block of 2^level tiles a side that holds it."""
        return self.packed_mesh(tx, ty, level, colors, **when).glb

    def packed_mesh(self, tx: int, ty: int, level: int, colors: Colors, **when: Unpack[When]) -> PackedMesh:
        """The same, gzipped and with a digest."""
        with checking("tile"):
            tile = inputs.TILE.validate_python((tx, ty))
        with checking("level"):
            level = _LEVEL.validate_python(level)
        with checking("colors"):
            colors = _COLORS.validate_python(colors)
        return self._services.lands.mesh(self.land(**when), tile, level, colors)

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


def kind_mesh(kind: str, attributes: Mapping[str, Any], variant: int = 0, colors: Colors = "material") -> PackedMesh:
    """One model of a kind, at the origin."""
    from renderer.meshes.samples import kind_glb

    try:
        known_kind(kind)
    except ValueError as error:
        raise NotFoundError(str(error)) from None
    with checking("attributes"):
        looks = Attributes.model_validate(attributes).model_dump(mode="json", exclude_none=True)
    return PackedMesh.of(kind_glb(kind, looks, variant, colors))


def _selection(bbox: Sequence[float | str], kind: str | Collection[str] | None) -> tuple[Box, frozenset[str] | None]:
    with checking("kind"):
        return checked_box(bbox), _KINDS.validate_python([kind] if isinstance(kind, str) else kind)
