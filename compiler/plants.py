"""Scattering trees, bushes, flowers and stones over the ground that is free for them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from compiler.bars import Bars
from compiler.flora import Bed, Plant, forest_trees, wild_plants
from compiler.lattice import SPACING_M, Lattice, Spots
from compiler.points import Points
from compiler.scene import Scene
from compiler.surface import NO_AREA, Cover, Surface
from compiler.traits import WOOD_KINDS, is_greenery, is_overhead, radius_of, seed_of
from planner.chance import derive
from planner.noise import Mask
from planner.portable import hypot
from world_record.features import MEMBER_MARK, WorldObject
from world_record.geometry import Box, Point
from world_record.reach import is_road, is_water

CLEARANCE_M = 2.2
"""From roads, buildings, walls and water."""
STEEPEST = 0.9
LOWEST_M = 0.5
WILD_CENTRE = (SPACING_M / 2, SPACING_M / 2)
_WILD_ID = re.compile(r"wild_(-?[0-9]{1,7})_(-?[0-9]{1,7})_[0-9a-f]+")
_MEMBER_ROLE = re.compile(r"tree_(-?[0-9]{1,4})_(-?[0-9]{1,4})")


class Stand(NamedTuple):
    """Spots of the wild land's lattice, or of one wood's."""

    area: int
    """Which of the terrain's areas the wood is; NO_AREA for the wild."""
    lattice: Lattice
    spots: Spots


def plants_within(scene: Scene, box: Box) -> list[Plant]:
    """Those that stand in the box, its north and east edges left out."""
    stands = []
    for area, lattice, extent in _lattices(scene):
        part = Box(*map(max, box[:2], extent[:2]), *map(min, box[2:], extent[2:]))
        stands.append(Stand(area, lattice, lattice.within(part)))
    return _grown(scene, stands)


def plants_beside(scene: Scene, points: Points) -> list[Plant]:
    """Those that could block any of the points."""
    places = np.column_stack([points.xs, points.ys])
    return _grown(
        scene,
        [
            Stand(area, lattice, lattice.beside(places[points.within(extent)]))
            for area, lattice, extent in _lattices(scene)
        ],
    )


def whereabouts(plant_id: str, wood: WorldObject | None) -> Point | None:
    """Roughly where the plant of this id would stand, if it is the id of one."""
    match = _MEMBER_ROLE.fullmatch(plant_id.rpartition(MEMBER_MARK)[2]) if wood else _WILD_ID.fullmatch(plant_id)
    x, y = wood.at if wood else WILD_CENTRE
    return (x + int(match[1]) * SPACING_M, y + int(match[2]) * SPACING_M) if match else None


def _lattices(scene: Scene) -> Iterator[tuple[int, Lattice, Box]]:
    yield NO_AREA, Lattice(derive(scene.sources.recipe.seed, "plants"), WILD_CENTRE), scene.box
    for index, area in enumerate(scene.terrain.areas):
        if area.kind in WOOD_KINDS:
            yield index, Lattice(seed_of(area), area.at), Box.around(area.at, radius_of(area) + SPACING_M)


def _grown(scene: Scene, stands: list[Stand]) -> list[Plant]:
    """The ground is sampled once for all the stands together."""
    xs, ys = np.concatenate([stand.spots.xs for stand in stands]), np.concatenate([stand.spots.ys for stand in stands])
    ground = scene.terrain.sample(Points(np.concatenate([xs, xs + 1, xs]), np.concatenate([ys, ys, ys + 1])))
    counts = [stand.spots.xs.size for stand in stands]
    free = _is_fertile(ground) & (ground.area[: xs.size] == np.repeat([stand.area for stand in stands], counts))
    if free.any():
        free[free] = ~_taken(scene).covers(Points(xs[free], ys[free]), CLEARANCE_M)
    plants = []
    for stand, mine in zip(stands, np.split(np.arange(xs.size), np.cumsum(counts)[:-1]), strict=True):
        if free[mine].any():
            bed = Bed(
                stand.lattice, stand.spots, ground.biome[mine], ground.tree_cover[mine], ground.shore_m[mine]
            ).where(free[mine])
            is_wild = stand.area == NO_AREA
            plants += wild_plants(bed, scene.sources) if is_wild else forest_trees(bed, scene.terrain.areas[stand.area])
    return [plant for plant in plants if plant.id not in scene.replaced]


def _is_fertile(ground: Surface) -> Mask:
    """`ground` holds the spots, then the points a metre east of them, then those a metre north."""
    here, east, north = ground.height_m.reshape(3, -1)
    is_open = (ground.cover == Cover.NATURAL) & (ground.shore_m > CLEARANCE_M) & ~ground.wet
    return np.asarray(is_open[: here.size] & (here > LOWEST_M) & (hypot(east - here, north - here) < STEEPEST))


def _taken(scene: Scene) -> Bars:
    """A generated plant displaces no other even when pinned, so editing one leaves its neighbours as they are."""
    placed = [item for item in scene.things if item.family == "placed" and not (item.origin and is_greenery(item))]
    lines = [item for item in scene.things if item.family == "line" and not (is_water(item) or is_road(item))]
    on_the_ground = Bars.under([item for item in placed if not is_overhead(item)])
    return Bars.joined([on_the_ground, Bars.of_lines(lines), scene.terrain.road_bars])
