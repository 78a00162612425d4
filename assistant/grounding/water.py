"""Finds water and its banks by sounding the ground."""

import math
from itertools import groupby

from assistant.grounding.scene import Scene
from world_record.geometry import Point, step

_BEARINGS = 24


def nearest_water(scene: Scene, origin: Point, reach_m: float, *, sea: bool = False) -> Point | None:
    distances, distance_m = [0.0], 2.0
    while distance_m <= reach_m:
        distances.append(distance_m)
        distance_m += max(2.0, distance_m / 15)
    points = [step(origin, 360 * turn / _BEARINGS, distance_m) for distance_m in distances for turn in range(_BEARINGS)]
    grounds = zip(points, scene.view.ground(points), strict=True)
    return next(
        (point for point, ground in grounds if ground.water > 0 and (not sea or ground.height + ground.water < 0.01)),
        None,
    )


def bank(scene: Scene, wet: Point, heading: float, reach_m: float) -> Point | None:
    """The first dry ground that way from a point in the water, passing over shoals."""
    stride_m = max(0.5, reach_m / 400)
    points = [step(wet, heading, index * stride_m) for index in range(math.ceil(reach_m / stride_m) + 1)]
    soundings = zip(points, scene.view.ground(points), strict=True)
    for dry, run in groupby(soundings, key=lambda sounding: sounding[1].water == 0):
        stretch = [point for point, _ in run]
        if dry and len(stretch) * stride_m >= 3:
            return stretch[0]
    return None
