"""Scattering trees, bushes, flowers and stones over the ground that is free for them."""

import re
from collections.abc import Iterator

import numpy as np

from compiler.bars import Bars
from compiler.flora import Bed, Plant, forest_trees, wild_plants
from compiler.lattice import SPACING_M, Lattice, Spots
from compiler.points import Points
from compiler.scene import Scene
from compiler.settlements.site import MEMBER_MARK
from compiler.surface import NO_AREA, Cover, Surface
from compiler.traits import WOOD_KINDS, is_greenery, is_overhead, radius_of, seed_of
from planner.chance import derive
from planner.noise import Mask
from world_record.features import WorldObject
from world_record.geometry import Box, Point

CLEARANCE_M = 2.2
"""From roads, buildings, walls and water."""
STEEPEST = 0.9
LOWEST_M = 0.5
WILD_CENTRE = (SPACING_M / 2, SPACING_M / 2)
_WILD_ID = re.compile(r"wild_(-?[0-9]{1,7})_(-?[0-9]{1,7})_[0-9a-f]+")
_MEMBER_ROLE = re.compile(r"tree_(-?[0-9]{1,4})_(-?[0-9]{1,4})")


def plants_within(scene: Scene, box: Box) -> list[Plant]:
    """Those that stand in the box, its north and east edges left out."""
    stands = [
        (wood, lattice, lattice.within(part)) for wood, lattice in _lattices(scene) if (part := _overlap(wood, box))
    ]
    return _grown(scene, stands)


def plants_beside(scene: Scene, points: Points) -> list[Plant]:
    """Those that could block any of the points."""
    places = np.column_stack([points.xs, points.ys])
    stands = [
        (
            wood,
            lattice,
            lattice.beside(places[points.within(Box.around(wood.at, radius_of(wood) + 1))] if wood else places),
        )
        for wood, lattice in _lattices(scene)
    ]
    return _grown(scene, stands)


def whereabouts(plant_id: str, wood: WorldObject | None) -> Point | None:
    """Roughly where the plant of this id would stand, if it is the id of one."""
    match = _MEMBER_ROLE.fullmatch(plant_id.rpartition(MEMBER_MARK)[2]) if wood else _WILD_ID.fullmatch(plant_id)
    x, y = wood.at if wood else WILD_CENTRE
    return (x + int(match[1]) * SPACING_M, y + int(match[2]) * SPACING_M) if match else None


def _lattices(scene: Scene) -> Iterator[tuple[WorldObject | None, Lattice]]:
    yield None, Lattice(derive(scene.sources.recipe.seed, "plants"), WILD_CENTRE)
    yield from ((area, Lattice(seed_of(area), area.at)) for area in scene.terrain.areas if area.kind in WOOD_KINDS)


def _overlap(wood: WorldObject | None, box: Box) -> Box | None:
    around = Box.around(wood.at, radius_of(wood) + SPACING_M) if wood else box
    both = Box(max(box.x0, around.x0), max(box.y0, around.y0), min(box.x1, around.x1), min(box.y1, around.y1))
    return both if around.touches(box) else None


def _grown(scene: Scene, stands: list[tuple[WorldObject | None, Lattice, Spots]]) -> list[Plant]:
    """The ground is sampled once for all the lattices together."""
    xs, ys = (np.concatenate([getattr(spots, axis) for *_, spots in stands]) for axis in ("xs", "ys"))
    ground = scene.terrain.sample(Points(np.concatenate([xs, xs + 1, xs]), np.concatenate([ys, ys, ys + 1])))
    fertile = _is_fertile(scene, ground, Points(xs, ys))
    numbers = {area.id: number for number, area in enumerate(scene.terrain.areas)}
    plants, start = [], 0
    for wood, lattice, spots in stands:
        mine = np.arange(start, start := start + spots.xs.size)
        kept = fertile[mine] & (ground.area[mine] == (numbers[wood.id] if wood else NO_AREA))
        if kept.any():
            bed = Bed(
                lattice,
                spots.where(kept),
                *(values[mine[kept]] for values in (ground.biome, ground.tree_cover, ground.shore_m)),
            )
            plants += forest_trees(bed, wood) if wood else wild_plants(bed, scene.sources)
    return [plant for plant in plants if plant.id not in scene.replaced]


def _is_fertile(scene: Scene, ground: Surface, points: Points) -> Mask:
    """`ground` holds the points, then those a metre east of them, then those a metre north."""
    here, east, north = ground.height_m.reshape(3, -1)
    count = len(points)
    open_ground = (ground.cover[:count] == Cover.NATURAL) & (ground.shore_m[:count] > CLEARANCE_M)
    gentle = np.hypot(east - here, north - here) < STEEPEST
    # A scattered plant that was pinned displaces no other: editing one must leave its neighbours as they are.
    placed = [item for item in scene.things if item.family == "placed" and not is_overhead(item)]
    placed = [item for item in placed if not (item.origin and is_greenery(item))]
    lines = [item for item in scene.things if item.family == "line" and item.kind not in ("river", "road")]
    taken = Bars.joined([Bars.under(placed), Bars.of_lines(lines), scene.terrain.road_bars])
    return np.asarray(
        open_ground & gentle & (here > LOWEST_M) & ~ground.wet[:count] & ~taken.covers(points, CLEARANCE_M)
    )
