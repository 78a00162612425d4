"""The land of one world at one version: tiles, ground, objects, routes and maps, all made on demand."""

import math
from collections.abc import Collection, Hashable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from compiler import contents
from compiler.ground import read_ground
from compiler.outlines import touching
from compiler.points import Points
from compiler.road_course import road_course
from compiler.scene import Scene
from compiler.sources import Sources
from compiler.tile import Tile, compile_tile, tile_scene
from compiler.walking import find_walk
from planner.climate import BIOMES
from planner.planner import Planner
from planner.plans import RegionPlan
from renderer.meshes.packed import Colors, PackedMesh
from world_record.errors import LimitError
from world_record.features import FeatureSource, WorldObject
from world_record.geometry import REGION_M, Box, Point
from world_record.ground import Ground
from world_record.reach import takes_its_level_from_the_ground
from world_record.recipe import Recipe
from worldwright.streaming.caches import LandCaches

if TYPE_CHECKING:
    from renderer.map import Living

MAX_REGIONS = 500
"""How many regions one question may have planned."""
MAX_LISTED_M2 = 2_400**2
_TILES_LISTED = 25


class Land:
    """Cheap to make, and safe to share between threads. Its features must not change while it is in use."""

    def __init__(self, recipe: Recipe, features: FeatureSource, caches: LandCaches) -> None:
        self.planner = Planner(recipe, features.intents(), caches.deciders(recipe.decider))
        self._caches = caches
        self.sources = Sources(recipe, self.planner, features, caches, caches.height_block)
        self._listing = lru_cache(_TILES_LISTED)(partial(contents.contents_of_tile, self.sources))

    def tile(self, tx: int, ty: int) -> Tile:
        """Kept under a digest of its inputs, so versions and forks share every tile that they have not changed."""
        scene = tile_scene(self.sources, (tx, ty))
        return self._caches.remembered(_tile_key(scene), lambda: compile_tile(scene))

    def compile(self, tx: int, ty: int) -> Tile:
        """The tile made afresh, whether or not it is kept."""
        return compile_tile(tile_scene(self.sources, (tx, ty)))

    def has_tile(self, tx: int, ty: int) -> bool:
        return self._caches.holds(_tile_key(tile_scene(self.sources, (tx, ty))))

    def tile_keys(self, tx: int, ty: int) -> list[Hashable]:
        """What the caches keep the tile under, and the levels and layouts that it was made from."""
        scene = tile_scene(self.sources, (tx, ty))
        measured = filter(takes_its_level_from_the_ground, scene.outline)
        return [_tile_key(scene), *map(self.sources.measure_key, measured)]

    def ground(self, points: Sequence[Point]) -> list[Ground]:
        """Agrees with the tiles, and compiles none."""
        if not points:
            return []
        places = Points.of(points)
        scene = Scene.around(self.sources, places)
        self._allow(len(scene.windows), "the points lie in")
        readings = zip(*(values.tolist() for values in read_ground(scene, places)), strict=True)
        return [
            Ground(height=height_m, water=depth_m, biome=BIOMES[biome], walkable=walkable)
            for height_m, depth_m, biome, walkable in readings
        ]

    def objects(self, box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        """Whatever touches the box, in a stable order, the stored objects first."""
        return self._contents(box, kinds).objects()

    def object_page(
        self, box: Box, kinds: Collection[str] | None, start: int, count: int
    ) -> tuple[list[WorldObject], bool]:
        """A part of `objects`, and whether more follows."""
        listed = self._contents(box, kinds)
        return listed.objects(start, start + count), start + count < len(listed)

    def landmarks(self, box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        """The stored and planned objects that touch the box, without generated members, plants or wildlife."""
        self._allow(_regions_in(box), "the box covers")
        outline = Scene.of(self.sources, box, creatures=True, planned=kinds).outline
        return touching([item for item in outline if kinds is None or item.kind in kinds], box)

    def find(self, object_id: str) -> WorldObject | None:
        """A generated object comes with its `origin` set, ready to pin."""
        return contents.find(self.sources, object_id, self._listing)

    def walk(self, start: Point, goal: Point) -> list[Point] | None:
        """A way on foot to the goal or the nearest standing room beside it; None if the search finds none."""
        return find_walk(start, goal, self.tile)

    def road_between(self, start: Point, goal: Point) -> list[Point]:
        """A course for a road that keeps to gentle slopes and clear of buildings and lakes; it may cross rivers."""
        return road_course(self.sources, start, goal)

    def region_plan(self, rx: int, ry: int) -> RegionPlan:
        return self.planner.region_plan((rx, ry))

    def picture(
        self, x: float, y: float, span: float, size: int, labels: bool = False, living: "Living | None" = None
    ) -> bytes:
        """A map, as a PNG, of the square `span` metres wide around (x, y)."""
        from renderer.map import draw_map

        return draw_map(self.sources, (x, y), span, size, labels=labels, living=living)

    def mesh(self, tx: int, ty: int, level: int = 0, colors: Colors = "material") -> PackedMesh:
        """The tile, or the block of 2^level tiles a side that holds it. Like a tile, it is kept under its inputs."""
        from renderer.meshes.blocks import block_glb
        from renderer.meshes.land.patch import Patch

        patch = Patch.of(self.sources, (tx, ty), level)
        return self._caches.remembered(
            ("mesh", patch.scene.key, colors), lambda: PackedMesh.of(block_glb(patch, colors))
        )

    def _contents(self, box: Box, kinds: Collection[str] | None) -> contents.Contents:
        self._allow(_regions_in(box), "the box covers")
        area_m2 = (box.x1 - box.x0) * (box.y1 - box.y0)
        if area_m2 > MAX_LISTED_M2:
            side_m = math.sqrt(MAX_LISTED_M2)
            raise LimitError(f"the box holds {area_m2 / 1e6:,.1f} km²; list a square of {side_m:,.0f} m at most")
        return contents.contents_of(self.sources, box, kinds)

    def _allow(self, regions: int, asked: str) -> None:
        if regions > MAX_REGIONS and not (self.sources.recipe.preset == "blank" and regions <= 20 * MAX_REGIONS):
            raise LimitError(f"{asked} {regions:,} regions of {REGION_M:,} m; one request may plan {MAX_REGIONS}")


def _tile_key(scene: Scene) -> Hashable:
    return "tile", scene.key


def _regions_in(box: Box) -> int:
    return math.ceil((box.x1 - box.x0) / REGION_M + 1) * math.ceil((box.y1 - box.y0) / REGION_M + 1)
