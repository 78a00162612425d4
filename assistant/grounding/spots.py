"""Finds free ground, and arranges several things on it."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from assistant.grounding.outlines import advance, gap_to, radius_of
from assistant.grounding.places import GAP_M, Site
from assistant.grounding.scene import Scene, refuse
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box, Point, path_length, project_on_path, step, walk_path

_GOLDEN_ANGLE = 137.508
_TRIES = 400
SCATTER_M = 20
ALONG_M = 400
"""The most of a long line that things are spread along, around the point nearest the cursor."""


@dataclass(frozen=True)
class Arrangement:
    count: int
    radius_m: float
    """Of each thing."""
    layout: str | None = None
    spacing_m: float | None = None
    spread_m: float | None = None
    """The radius of a ring or a scatter."""

    @property
    def pitch_m(self) -> float:
        return self.spacing_m or 2 * self.radius_m + min(GAP_M, max(1.0, self.radius_m))


def arrange(scene: Scene, site: Site, plan: Arrangement, moving: Collection[str] = ()) -> list[Point]:
    """A spot for each thing. Rows, rings and grids keep their shape; anything else looks for free ground."""
    line = site.anchor.line
    if (
        line
        and (site.relation in ("along", "shore") or (site.relation in ("on", "near") and plan.count > 2))
        and plan.count > 1
    ):
        return along(scene, site, line, plan)
    if plan.layout == "ring" or (
        site.relation in ("around", "shore", "along")
        and plan.layout is None
        and site.anchor.items
        and not line
        and (plan.count > 1 or site.relation == "around")
    ):
        return _ring(site, plan)
    if plan.layout in ("row", "grid") or (plan.spacing_m and plan.layout is None):
        return _grid(
            scene, site, plan, columns=math.ceil(math.sqrt(plan.count)) if plan.layout == "grid" else plan.count
        )
    if site.relation == "around" and plan.layout is None and site.anchor.is_designer:
        return _ring(site, plan)
    if site.exact and plan.count == 1:
        return [site.at]
    return _free_spots(scene, site, plan, moving)


def stretch_of(scene: Scene, line: WorldObject, most_m: float = ALONG_M) -> tuple[float, float]:
    """From and to how far along the line its part nearest the cursor runs."""
    path = line.path or ()
    length_m = path_length(path)
    start_m = min(max(0.0, project_on_path(scene.pointer, path)[1] - most_m / 2), max(0.0, length_m - most_m))
    return start_m, min(length_m, start_m + most_m)


def along(scene: Scene, site: Site, line: WorldObject, plan: Arrangement) -> list[Point]:
    path = line.path or ()
    start_m, end_m = stretch_of(scene, line, plan.count * (plan.spacing_m or max(ALONG_M / 10, plan.pitch_m)))
    foot, foot_m = project_on_path(site.at, path)
    turn = 90 if advance(foot, site.at, walk_path(path, foot_m)[1] + 90) >= 0 else -90
    offset_m = 0 if site.relation == "on" else radius_of(line) + plan.radius_m + (GAP_M if line.kind == "river" else 1)
    marks = (walk_path(path, start_m + (end_m - start_m) * (index + 0.5) / plan.count) for index in range(plan.count))
    return [step(point, heading + turn, offset_m) for point, heading in marks]


def _ring(site: Site, plan: Arrangement) -> list[Point]:
    surrounds = site.relation in ("around", "shore", "along", "near")
    centre, inner_m = (site.anchor.at, site.anchor.radius_m) if surrounds else (site.at, 0.0)
    if surrounds and site.anchor.item:
        centre = site.anchor.item.at
    radius_m = plan.spread_m or max(inner_m + plan.radius_m + GAP_M, plan.count * plan.pitch_m / math.tau)
    return [step(centre, 360 * index / plan.count, radius_m) for index in range(plan.count)]


def _grid(scene: Scene, site: Site, plan: Arrangement, columns: int) -> list[Point]:
    ahead = scene.heading if site.heading is None else site.heading
    rows = math.ceil(plan.count / columns)
    first_row_m = -(rows - 1) * plan.pitch_m / 2 if site.heading is None else 0
    return [
        step(
            step(site.at, ahead, first_row_m + index // columns * plan.pitch_m),
            ahead + 90,
            (index % columns - (columns - 1) / 2) * plan.pitch_m,
        )
        for index in range(plan.count)
    ]


def _spiral(centre: Point, stride_m: float) -> Iterator[Point]:
    """Evenly spread points, ever further out."""
    for index in range(10**9):
        yield step(centre, index * _GOLDEN_ANGLE, stride_m * math.sqrt(index))


def _free_spots(scene: Scene, site: Site, plan: Arrangement, moving: Collection[str]) -> list[Point]:
    within_m = site.anchor.radius_m * 0.85 if site.relation in ("in", "on", "at", "across") else 0
    spread_m = plan.spread_m or (
        (within_m or SCATTER_M) if plan.layout == "scatter" or (within_m and plan.count > 3) else 0
    )
    fine = _spiral(site.at, max(0.6, plan.radius_m * 0.6))
    coarse = islice(_spiral(site.at, spread_m / math.sqrt(plan.count)), plan.count if spread_m else 0)
    tried = [*coarse, *islice(fine, _TRIES + 8 * plan.count)]
    if site.heading is not None:
        least_m = min(advance(site.anchor.at, site.at, site.heading), site.anchor.radius_m + plan.radius_m) - 0.01
        tried = [point for point in tried if advance(site.anchor.at, point, site.heading) >= least_m]
    obstacles = [
        item
        for item in scene.view.objects(Box.holding(tried).grown(plan.radius_m))
        if _is_obstacle(item, site) and item.id not in moving
    ]
    spots: list[Point] = []
    for point in _dry(scene, tried, plan.radius_m, anywhere=site.exact and site.relation in ("in", "on")):
        apart = all(math.dist(point, spot) >= plan.pitch_m - 0.01 for spot in spots)
        clear_of_designer = scene.context.position is None or math.dist(point, scene.designer) > plan.radius_m + 0.5
        if apart and clear_of_designer and all(gap_to(item, point) >= plan.radius_m + 0.3 for item in obstacles):
            spots.append(point)
            if len(spots) == plan.count:
                return spots
    raise refuse("There is not enough free, dry ground there. Pick another spot, or give exact coordinates.")


def _is_obstacle(item: WorldObject, site: Site) -> bool:
    if item.family == "area":
        return item.kind == "pit" and item not in site.anchor.items
    makes_way = not item.rank and ("plant" in KINDS[item.kind].groups or item.kind == "rock")
    return not makes_way and not (site.relation in ("on", "in") and item in site.anchor.items)


def _dry(scene: Scene, points: Sequence[Point], radius_m: float, *, anywhere: bool) -> Iterator[Point]:
    """Sounds the ground a few points at a time, since the first few nearly always do."""
    for start in range(0, len(points), 40):
        chunk = points[start : start + 40]
        grounds = scene.view.ground([step(point, corner, radius_m) for point in chunk for corner in (0, 90, 180, 270)])
        yield from (
            point
            for index, point in enumerate(chunk)
            if anywhere or not any(ground.water for ground in grounds[4 * index : 4 * index + 4])
        )
