"""Level checks: what is unreachable, too steep, overlapping or in water, and how long the walks take."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from propcache.api import cached_property
from scipy import ndimage

from assistant import wording
from assistant.walking_time import duration, walking_seconds
from compiler.bars import subdivided
from compiler.outlines import Obstacles, footprints
from compiler.traits import extent_m, is_building, is_greenery, is_overhead, is_round, number, radius_of
from compiler.walkability import WADING_DEPTH_M
from planner.noise import Floats, Mask
from world_record.catalogue import KINDS
from world_record.errors import InputError
from world_record.features import WorldObject
from world_record.geometry import TILE_M, Box, Point, path_length
from world_record.reach import SETTLEMENT_KINDS, hull, is_deck, is_road
from worldwright.history.naming import designers_place
from worldwright.history.reaching import Reach
from worldwright.history.shapes import Finding, LevelReport, Problem, Walk
from worldwright.history.walking import approach
from worldwright.history.world_at import WorldAt, subject_of

ARMS_REACH_M = 2.5
"""One has reached a thing when one stands this near to it."""
SITE_M = 5
"""How far outside a building the slope of its site is measured: just past the yard that it levels."""
STEEPEST_SITE_DEGREES = 25
STEEPEST_ROAD_DEGREES = 20
GRADE_OVER_M = 8
WET_M = 0.15
OVERLAP_M = 0.25
"""Things that only touch, such as blocks in a row, are no finding."""
MOST_WALKS = 30
MARGIN_M = 20
DEFAULT_REACH_M = (256, 1_000)
PROBLEM_WORDS = {
    "unreachable": "unreachable",
    "too_steep": "too steep",
    "overlapping": "overlapping",
    "in_water": "in water",
}


def survey_of(
    world: WorldAt, box: Box | None, start: Point | None, progress: Callable[[float], None] | None = None
) -> "Survey":
    """By default from where the designer last stood, and of its surroundings with what has been built nearby."""
    if start is None:
        start = designers_place(world)
        start = start if box is None or box.holds(start) else box.centre
    if box is None:
        least_m, most_m = DEFAULT_REACH_M
        built = [item for item in world.features.objects() if Box.around(start, most_m).holds(item.at)]
        box = hull([Box.around(start, least_m), *(Box.around(item.at, MARGIN_M) for item in built)])
    if not box.holds(start):
        raise InputError(f"the start {wording.position(start)} lies outside the box")
    return Survey(world, box, start, progress)


class Survey:
    """Of one box, for someone who sets out from `start`."""

    def __init__(self, world: WorldAt, box: Box, start: Point, progress: Callable[[float], None] | None = None) -> None:
        self.box, self.start, self._land, self._version = box, start, world.land, world.version
        self.reach = Reach(world.land, box, start, progress)
        listed = world.presence.objects(box)
        world.features.load([item.id for item in listed])
        self._edited = {item.id for item in listed if world.features.get(item.id)}
        scenery = (item for item in listed if is_greenery(item) or "animal" in KINDS[item.kind].groups)
        left_out = {item.id for item in scenery} - self._edited
        self._items = [item for item in listed if item.id not in left_out and not getattr(item, "avatar", False)]

    def report(self) -> LevelReport:
        problems = Counter(each.problem for each in self.findings)
        found = wording.listed([f"{count:,} {PROBLEM_WORDS[name]}" for name, count in problems.items()])
        summary = f"Found {found}." if found else "Nothing is unreachable, too steep, overlapping or in water."
        summary += f" From {wording.position(self.start)} one can reach {self.reach.share:.0%} of the open ground."
        summary += f" The longest walk listed takes {duration(self.walks[-1].seconds)}." if self.walks else ""
        return LevelReport(
            version=self._version,
            bbox=self.box,
            start=self.start,
            summary=summary,
            reachable_share=self.reach.share,
            findings=self.findings,
            walks=self.walks,
        )

    @cached_property
    def findings(self) -> list[Finding]:
        return [*self._unreachable, *self._too_steep(), *self._overlapping(), *self._in_water()]

    @cached_property
    def walks(self) -> list[Walk]:
        """Named things have their turn first, and then the nearest."""
        lost = {finding.id for finding in self._unreachable}
        places = [item for item in self._items if self._is_destination(item) and not lost & {item.id, item.parent}]
        places = [item for item in places if item.id in self._edited or not item.parent]
        places.sort(key=lambda item: (not item.name, math.dist(item.at, self.start)))
        walks = []
        for item in places[:MOST_WALKS]:
            if way := self.reach.way_to(approach(item, self.start)):
                metres, seconds = round(path_length(way), 1), round(walking_seconds(way), 1)
                walks.append(Walk(**dict(subject_of(item)), metres=metres, seconds=seconds, path=way))
        return sorted(walks, key=lambda walk: walk.metres)

    def _is_destination(self, item: WorldObject) -> bool:
        if not self.box.holds(item.at) or is_overhead(item) or _shape(item) == "boat":
            return False
        is_made = item.family == "placed" and item.id in self._edited and bool(item.name or not is_greenery(item))
        return is_made or is_building(item) or item.kind in SETTLEMENT_KINDS or item.family == "creature"

    @cached_property
    def _unreachable(self) -> list[Finding]:
        lost = {item.id: item for item in self._items if self._is_destination(item) and not self._is_reached(item)}
        cause = f"cannot be reached on foot from {wording.position(self.start)}"
        # A settlement that is cut off explains the rest, so it comes first.
        by_weight = sorted(lost.values(), key=lambda item: (item.kind not in SETTLEMENT_KINDS, not item.name))
        return [self._finding("unreachable", item, cause) for item in by_weight if item.parent not in lost]

    def _is_reached(self, item: WorldObject) -> bool:
        outline = _outlines([item])[0] if item.family != "area" else shapely.Point(item.at).buffer(radius_of(item) / 3)
        return self.reach.gets_into(outline.buffer(ARMS_REACH_M))

    def _too_steep(self) -> Iterator[Finding]:
        for item in (item for item in self._items if is_building(item) and self.box.holds(item.at)):
            reach_m, turns = math.hypot(*extent_m(item)) / 2 + SITE_M, np.arange(8) * np.pi / 4
            ring = np.column_stack([np.sin(turns), np.cos(turns)]) * reach_m + item.at
            heights_m = np.add(*self._levels(ring))
            if (degrees := _degrees(np.abs(heights_m[:4] - heights_m[4:]).max(), 2 * reach_m)) > STEEPEST_SITE_DEGREES:
                yield self._finding("too_steep", item, f"stands on a slope of {degrees:.0f}°")
        for road, points, along_m in self._roads:
            heights_m, depths_m = self._levels(points)
            runs_m = np.maximum(along_m[GRADE_OVER_M:] - along_m[:-GRADE_OVER_M], 1)
            grades = np.abs(heights_m[GRADE_OVER_M:] - heights_m[:-GRADE_OVER_M]) / runs_m
            is_aside = ndimage.maximum_filter1d((depths_m > 0) | self._on_decks(points), 2 * GRADE_OVER_M + 1)
            grades[is_aside[GRADE_OVER_M // 2 :][: len(grades)]] = 0
            if grades.size and (degrees := _degrees(grades.max(), 1)) > STEEPEST_ROAD_DEGREES:
                at = points[grades.argmax() + GRADE_OVER_M // 2]
                yield self._finding("too_steep", road, f"climbs at {degrees:.0f}°", at)

    def _overlapping(self) -> Iterator[Finding]:
        solid = [item for item in self._items if KINDS[item.kind].solid and _shape(item) != "gate"]
        placed = [item for item in solid if item.family == "placed"]
        cores = shapely.buffer(_outlines(placed), -OVERLAP_M)
        lines = Obstacles([item for item in self._items if item.path and (is_road(item) or KINDS[item.kind].solid)])
        pairs = [(placed[a], placed[b]) for a, b in shapely.STRtree(cores).query(cores, "intersects").T if a > b]
        pairs += [(placed[thing], lines.items[line]) for line, thing in lines.hits(cores).T]
        for item, other in pairs:
            is_arranged = item.parent and item.parent == other.parent and not item.origin
            if {item.id, other.id} & self._edited and not is_arranged and _share_heights(item, other):
                yield self._finding("overlapping", item, f"overlaps {wording.the(other)}", other=other.id)

    def _in_water(self) -> Iterator[Finding]:
        things = [item for item in self._items if item.family in ("placed", "creature") and self.box.holds(item.at)]
        things = [item for item in things if _shape(item) not in ("boat", "stone") and not is_overhead(item)]
        points = np.array([item.at for item in things]).reshape(-1, 2)
        for item, depth_m, on_deck in zip(things, self._levels(points)[1], self._on_decks(points), strict=True):
            if depth_m > (WADING_DEPTH_M if item.family == "creature" else WET_M) and not on_deck:
                yield self._finding("in_water", item, f"stands in {wording.metres(depth_m)} of water")
        for road, points, _ in self._roads:
            depths_m = self._levels(points)[1] * ~self._on_decks(points)
            if depths_m.max() > WADING_DEPTH_M:
                cause = f"runs through {wording.metres(depths_m.max())} of water without a bridge"
                yield self._finding("in_water", road, cause, points[depths_m.argmax()])

    @cached_property
    def _roads(self) -> list[tuple[WorldObject, Floats, Floats]]:
        """Each with its points in the box, a metre apart, and how far along it they lie."""
        roads = []
        for road in filter(is_road, self._items):
            points, along_m = subdivided(road.path or (), 1)
            inside = ((points >= self.box[:2]) & (points <= self.box[2:])).all(axis=1)
            roads += [(road, points[inside], along_m[inside])] if inside.any() else []
        return roads

    def _levels(self, points: Floats) -> Floats:
        """Two rows: the height of the ground, and the depth of the water."""
        tiles, within = np.divmod(np.rint(points).astype(int), TILE_M)
        levels = np.empty((2, len(points)))
        for tx, ty in set(map(tuple, tiles.tolist())):
            tile, here = self._land.tile(tx, ty), (tiles == (tx, ty)).all(axis=1)
            levels[:, here] = [layer[within[here, 1], within[here, 0]] for layer in (tile.heights, tile.water)]
        return levels

    def _on_decks(self, points: Floats) -> Mask:
        return ~Obstacles(list(filter(is_deck, self._items))).clear(shapely.points(points), 1)

    def _finding(
        self, problem: Problem, item: WorldObject, cause: str, at: Floats | None = None, other: str | None = None
    ) -> Finding:
        place = item.at if at is None else (round(float(at[0]), 1), round(float(at[1]), 1))
        message = wording.sentence(f"{wording.the(item)} at {wording.position(place)} {cause}")
        fields = dict(subject_of(item)) | {"at": place, "other": other, "generated": item.id not in self._edited}
        return Finding(**fields, problem=problem, message=message)


def _shape(item: WorldObject) -> str:
    return KINDS[item.kind].look.shape


def _degrees(rise_m: float, run_m: float) -> float:
    return math.degrees(math.atan2(rise_m, run_m))


def _outlines(items: Sequence[WorldObject]) -> NDArray[np.object_]:
    """Of a tree only the trunk, since crowns may well reach over a roof or a road."""
    outlines = footprints(items)
    for index, item in enumerate(items):
        if is_round(item):
            radius_m = min(item.size("width") / 2, 0.5 if item.kind == "tree" else math.inf)
            outlines[index] = shapely.Point(item.at).buffer(radius_m)
    return outlines


def _share_heights(first: WorldObject, second: WorldObject) -> bool:
    feet = [number(item, "elevation", 0, -math.inf, math.inf) for item in (first, second)]
    tops = [foot + max(item.size("height"), 1) for foot, item in zip(feet, (first, second), strict=True)]
    return max(feet) + OVERLAP_M < min(tops)
