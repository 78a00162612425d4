"""Finds dry ground that nothing stands on."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from assistant.grounding.outlines import advance, gap_to
from assistant.grounding.places import Site
from assistant.grounding.scene import Scene
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box, Point, heading_to, step

_GOLDEN_ANGLE = 137.508
_TRIES = 400
_SOUNDED_AT_ONCE = 40
_ELBOW_ROOM_M = 0.3
_APPROACH_M = 10


def free_spots(
    scene: Scene,
    site: Site,
    count: int,
    radius_m: float,
    pitch_m: float,
    spread_m: float,
    within_m: float,
    moving: Collection[str],
) -> list[Point]:
    """Up to `count` spots `pitch_m` apart: spread over `spread_m` if that is given, else as near the site as can be."""
    tried = _spiral(site.at, spread_m / math.sqrt(count), count) if spread_m else []
    tried += _spiral(site.at, max(0.6, radius_m * 0.6), _TRIES + 8 * count)
    if site.heading is not None:
        least_m = min(advance(site.anchor.at, site.at, site.heading), site.anchor.radius_m + radius_m) - 0.01
        tried = [point for point in tried if advance(site.anchor.at, point, site.heading) >= least_m]
    if within_m:
        tried = [point for point in tried if math.dist(point, site.anchor.at) <= within_m] or tried
    return free_among(scene, site, tried, count, radius_m, pitch_m, moving)


def free_among(
    scene: Scene, site: Site, tried: list[Point], count: int, radius_m: float, pitch_m: float, moving: Collection[str]
) -> list[Point]:
    """The first `count` of those points that are free and `pitch_m` apart."""
    if not tried:
        return []
    standing = scene.view.objects(Box.holding(tried).grown(radius_m + _APPROACH_M))
    obstacles = [_with_approaches(item) for item in standing if _is_obstacle(item, site) and item.id not in moving]
    spots: list[Point] = []

    def is_free(point: Point) -> bool:
        on_designer = scene.context.position and math.dist(point, scene.context.position) < radius_m + _ELBOW_ROOM_M
        apart = all(math.dist(point, spot) >= pitch_m - 0.01 for spot in spots)
        return apart and not on_designer and all(gap_to(item, point) >= radius_m + _ELBOW_ROOM_M for item in obstacles)

    wet_allowed = site.exact and not site.sketch and site.relation in ("in", "on")
    for point in islice(filter(is_free, tried if wet_allowed else _dry(scene, tried, radius_m)), count):
        spots.append(point)  # one by one, since each spot rules others out
    return spots


def _spiral(centre: Point, stride_m: float, count: int) -> list[Point]:
    """Evenly spread points, ever further out."""
    return [step(centre, index * _GOLDEN_ANGLE, stride_m * math.sqrt(index)) for index in range(count)]


def _with_approaches(item: WorldObject) -> WorldObject:
    """The way onto a bridge is kept clear as well."""
    if item.kind != "bridge" or not (path := item.path):
        return item
    first, last = (
        step(path[end], heading_to(path[inner], path[end]), _APPROACH_M) for end, inner in ((0, 1), (-1, -2))
    )
    return item.model_copy(update={"path": (first, *path, last)})


def _is_obstacle(item: WorldObject, site: Site) -> bool:
    if item in site.anchor.items and site.relation in ("on", "in"):
        return False
    if item.family == "area":
        return item.kind == "pit"
    makes_way = not item.rank and ("plant" in KINDS[item.kind].groups or item.kind == "rock")
    return not makes_way


def _dry(scene: Scene, points: Sequence[Point], radius_m: float) -> Iterator[Point]:
    """Sounds the ground a few points at a time, since the first few nearly always do."""
    for start in range(0, len(points), _SOUNDED_AT_ONCE):
        chunk = points[start : start + _SOUNDED_AT_ONCE]
        corners = scene.view.ground([step(point, way, radius_m) for point in chunk for way in (0, 90, 180, 270)])
        for index, point in enumerate(chunk):
            if not any(ground.water for ground in corners[4 * index : 4 * index + 4]):
                yield point
