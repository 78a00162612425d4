"""What a viewer will need, and how soon: tiles just ahead, plans far ahead."""

import math
from typing import Annotated

from pydantic import BaseModel, Field

from world_record.geometry import REGION_M, TILE_M, WORLD_EDGE_M, Box, Cell, step
from world_record.values import Number, Position

TILE_HORIZON_S = 15
PLAN_HORIZON_S = 120
MAX_TILE_HORIZON_M = 1_500
MAX_PLAN_HORIZON_M = 8_000
MAX_SIGHT_M = 512
MAX_SPEED_M_S = 1_000
SIDESTEP_COST = 2
"""A metre off the predicted course counts as this many along it, so what lies straight ahead comes first."""


class Viewer(BaseModel, frozen=True, extra="forbid"):
    """A camera or a traveller. Looking changes nothing in the world."""

    position: Position
    heading: Number = Field(0, description="Degrees clockwise from north.")
    speed: Annotated[Number, Field(ge=0, le=MAX_SPEED_M_S, description="Metres a second.")] = 0
    sight: Annotated[Number, Field(ge=0, le=MAX_SIGHT_M, description="How far around it tiles are wanted.")] = TILE_M


def tiles_wanted(viewer: Viewer) -> dict[Cell, float]:
    return _corridor(viewer, min(viewer.speed * TILE_HORIZON_S, MAX_TILE_HORIZON_M), viewer.sight, TILE_M)


def regions_wanted(viewer: Viewer) -> dict[Cell, float]:
    """The corridor is wider than that of the tiles, to allow for a turn."""
    length_m = min(viewer.speed * PLAN_HORIZON_S, MAX_PLAN_HORIZON_M)
    return _corridor(viewer, length_m, viewer.sight + REGION_M / 2, REGION_M)


def _corridor(viewer: Viewer, length_m: float, half_width_m: float, size_m: int) -> dict[Cell, float]:
    """The grid squares along the viewer's course, each with how far off the need for it is."""
    distances_m: dict[Cell, float] = {}
    stops = math.ceil(length_m / (TILE_M / 2))
    for stop in range(stops + 1):
        along_m = length_m * stop / max(stops, 1)
        centre = step(viewer.position, viewer.heading, along_m)
        for cell in Box.around(centre, half_width_m).cells(size_m):
            square = Box.of_cell(cell, size_m)
            if square.touches(Box.around((0, 0), WORLD_EDGE_M)):
                aside_m = max(0.0, math.dist(centre, square.centre) - size_m / math.sqrt(2))
                distances_m[cell] = min(distances_m.get(cell, math.inf), along_m + SIDESTEP_COST * aside_m)
    return distances_m
