"""Who is roused before a tick: by edits, by an avatar nearby, or by a wake area."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

import numpy as np
from scipy.spatial import KDTree

from compiler.traits import is_overhead
from world_record.features import WorldObject
from world_record.geometry import REGION_M, REGION_TILES, Box, Cell, Point, cell_of
from world_record.reach import hull, is_creature
from worldwright.simulation.creature import Creature
from worldwright.simulation.crowd import Crowd
from worldwright.simulation.habitat import Habitat
from worldwright.simulation.plots import centre_of
from worldwright.simulation.standing_room import standing_room

AVATAR_WAKES_M = 48
SEARCHED_M = 2_000
"""How far beside a route a change of the land could give a better one."""

Circle = tuple[Point, float]


def begin(crowd: Crowd, habitat: Habitat) -> None:
    """Before the first tick, all that was ever authored is news."""
    stored = [item for item in habitat.stored("creature") if item.id not in crowd.residents]
    for item in stored:
        if item.attributes.get("order"):
            crowd.put(Creature.of(item))
    _unbury(stored, crowd.residents.values(), crowd, habitat)


def meet_edits(crowd: Crowd, habitat: Habitat, reshaped: Set[Cell], entered: Set[Cell]) -> None:
    """Routes near the changes are sought again, and nobody is left inside a wall or under water."""
    changed = _by_region(reshaped)
    for creature in list(crowd.residents.values()):
        walk = creature.task.walk
        if changed and (creature.stranded or creature.task.missed or (walk.goal and creature.id in crowd.active)):
            searched = Box.holding([creature.at, walk.goal or creature.at]).grown(SEARCHED_M)
            if any(map(searched.touches, changed)):
                task = creature.task._replace(walk=walk._replace(stale=True, leg=()))
                crowd.put(creature._replace(task=task, stranded=False))
    tiles = reshaped | entered
    near = (item for box in _by_region(tiles) for item in habitat.features.touching(box, {"object"}))
    stored = {item.id: item for item in near if isinstance(item, WorldObject) and is_creature(item)}
    residents = [each for each in crowd.residents.values() if cell_of(each.at) in tiles]
    _unbury([item for item in stored.values() if cell_of(item.at) in tiles], residents, crowd, habitat)


def take_census(crowd: Crowd, areas: Sequence[Circle]) -> None:
    """Those near an avatar or in one of the areas are awake, and no others."""
    avatars = [crowd.residents[avatar_id].at for avatar_id in crowd.avatars]
    circles = [*areas, *((at, AVATAR_WAKES_M) for at in avatars)]
    bodies = crowd.in_tiles({tile for circle in circles for tile in Box.around(*circle).cells()}) if circles else []
    roused: dict[str, Creature] = {}
    if bodies:
        centres, radii = zip(*circles, strict=True)
        inside = KDTree([body.at for body in bodies]).query_ball_point(np.array(centres), np.array(radii))
        roused = {bodies[index].id: bodies[index] for index in set().union(*inside) if _has_own_life(bodies[index])}
    for creature in [crowd.residents[creature_id] for creature_id in crowd.active - roused.keys()]:
        if creature.awake:
            crowd.put(creature._replace(awake=False))
    for creature in roused.values():
        if not creature.awake:
            crowd.put(creature._replace(awake=True))


def on_free_ground(creature: Creature, crowd: Crowd, habitat: Habitat) -> Creature:
    cell = standing_room(creature, habitat, crowd)
    if cell is None:
        return creature._replace(stranded=True)
    return creature if cell == creature.cell else creature.put_at(centre_of(cell))


def _has_own_life(creature: Creature) -> bool:
    return not (creature.is_avatar or creature.task.order or _is_aloft(creature))


def _is_aloft(creature: Creature) -> bool:
    """One that was put on a tower stays there until it is ordered off."""
    return creature.at == creature.item.at and is_overhead(creature.item)


def _unbury(stored: Iterable[WorldObject], residents: Iterable[Creature], crowd: Crowd, habitat: Habitat) -> None:
    regions: defaultdict[Cell, list[Creature]] = defaultdict(list)
    for creature in (*residents, *(Creature.of(item) for item in stored if item.id not in crowd.residents)):
        if creature.alive and not _is_aloft(creature):
            regions[cell_of(creature.at, REGION_M)].append(creature)
    buried = []
    for creatures in regions.values():
        grounds = habitat.land.ground([centre_of(creature.cell) for creature in creatures])
        buried += [creature for creature, ground in zip(creatures, grounds, strict=True) if not ground.walkable]
    for creature in sorted(buried, key=lambda each: each.id):
        freed = on_free_ground(creature, crowd, habitat)
        crowd.put(freed if freed.task.order else freed._replace(task=freed.task._replace(start=freed.at)))


def _by_region(tiles: Iterable[Cell]) -> list[Box]:
    """A box round the tiles of each region."""
    regions: defaultdict[Cell, list[Box]] = defaultdict(list)
    for tile in tiles:
        regions[math.floor(tile[0] / REGION_TILES), math.floor(tile[1] / REGION_TILES)].append(Box.of_cell(tile))
    return [hull(boxes) for boxes in regions.values()]
