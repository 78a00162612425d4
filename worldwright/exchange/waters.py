"""What becomes of the rivers and lakes under imported ground, since they would keep the old land's level."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import shapely

from assistant.wording import named_or_counted
from compiler.bars import subdivided
from compiler.traits import radius_of
from world_record.edits import Create, Edit, Remove
from world_record.features import WorldObject
from world_record.geometry import Box, Point, step
from world_record.reach import stands_as_generated
from worldwright.exchange.heightmaps import Heightmap

if TYPE_CHECKING:
    from worldwright.snapshot import Snapshot

LAKES_LISTED_M = 4_096
"""In a wider box only rivers are looked for, which plans no region."""
TOLERANCE_M = 2
"""Water fits where the new ground lies between its bed and its level, give or take this much."""
PROBE_STEP_M = 16
_MEASURED = {"level", "levels", "widths"}


class Reseating(NamedTuple):
    edits: list[Edit]
    """To follow the import."""
    remarks: list[str]


def reseated(heightmap: Heightmap, blend_m: float, world: "Snapshot", *, keep: bool) -> Reseating:
    """Water that no longer fits is laid again if a designer made it, and gives way if it was generated."""
    box = Box(*heightmap.edit.bbox)
    is_small = max(box.x1 - box.x0, box.y1 - box.y0) <= LAKES_LISTED_M
    found = world.landmarks(
        box.grown(blend_m * is_small), ["river", "lake", "bridge", "dock"] if is_small else ["river"]
    )
    misfits = [item for item in found if item.kind in ("river", "lake") and not _fits(item, heightmap, world)]
    kept = [item for item in misfits if keep or item.locked]
    planned = [item for item in misfits if item not in kept and _is_planned(item)]
    drawn = [item for item in misfits if item not in kept and not _is_planned(item)]
    decks = [item for item in found if item.kind in ("bridge", "dock") and _stood_on(item, planned, box.grown(blend_m))]
    edits: list[Edit] = [Remove(id=item.id) for item in (*planned, *decks, *drawn)]
    edits += [_again(river, piece) for river in planned for piece in _outside(river, box.grown(blend_m))]
    edits += [_again(item, item.path) for item in drawn]
    remarks = (
        (drawn, "Water was laid again on the new ground ({})."),
        (planned, "Generated water that did not fit was taken off it ({}); give `water` as keep to have it stay."),
        (kept, "Water keeps its old level there ({})."),
    )
    return Reseating(edits, [remark.format(named_or_counted(items)) for items, remark in remarks if items])


def _is_planned(item: WorldObject) -> bool:
    return not item.rank or stands_as_generated(item)


def _fits(water: WorldObject, heightmap: Heightmap, world: "Snapshot") -> bool:
    """As in a heightmap that was exported from the same place."""
    box, planned = Box(*heightmap.edit.bbox), water.attributes.get("levels") or water.attributes.get("level")
    is_known = _is_planned(water) and planned is not None
    if water.path:
        places = list(water.path) if is_known else list(map(tuple, subdivided(water.path, PROBE_STEP_M)[0].tolist()))
    else:
        places = [water.at, *(step(water.at, heading, radius_of(water) / 2) for heading in range(0, 360, 30))]
    inside = np.array([box.holds(place) for place in places])
    if not inside.any():
        return True
    places = [place for place in places if box.holds(place)]
    if is_known:
        levels_m = np.broadcast_to(np.array(planned, float), inside.shape)[inside]
        beds_m = levels_m - water.size("depth")
    else:
        beds_m, depths_m = np.array([(ground.height, ground.water) for ground in world.ground(places)]).T
        levels_m = beds_m + depths_m
    new_m = heightmap.heights_m(places)
    return bool(np.mean((new_m > beds_m - TOLERANCE_M) & (new_m < levels_m + TOLERANCE_M)) > 0.8)


def _stood_on(deck: WorldObject, waters: list[WorldObject], within: Box) -> bool:
    if deck.locked or not _is_planned(deck):
        return False
    line = shapely.linestrings(deck.path or ())
    return any(
        within.holds(deck.at) and line.intersects(shapely.linestrings(water.path))
        if water.path
        else line.dwithin(shapely.points(water.at), radius_of(water))
        for water in waters
    )


def _outside(river: WorldObject, box: Box) -> Iterator[tuple[Point, ...]]:
    for is_inside, points in groupby(river.path or (), box.holds):
        if not is_inside and len(piece := tuple(points)) > 1:
            yield piece


def _again(water: WorldObject, path: tuple[Point, ...] | None) -> Create:
    """What is made later takes its level from the later ground."""
    attributes = {name: value for name, value in water.attributes.items() if name not in _MEASURED}
    shape = {"path": path} if path else {"at": water.at, "radius": water.radius}
    return Create.model_validate({"kind": water.kind, "name": water.name, "attributes": attributes, **shape})
