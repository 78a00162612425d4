"""Where, near the place that was named, a wish would best be met."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from planner.country import Country
from planner.noise import Floats
from planner.portable import hypot
from planner.sites import WATERSIDE_REACH_M
from planner.survey import BORDER_BERTH_M, DRY_M, STEP_M, WATERSIDE_M, survey
from planner.things import gap_m
from world_record.geometry import REGION_M, WORLD_EDGE_M, Box, Point, cell_of
from world_record.plan_edits import Fixture, Intend

LAKE_BERTH_M = 75
"""A new lake's shore keeps this far from other water, beyond the flood plain of the widest river."""
APART_M = 80
"""Between one candidate and the next."""

# What each fault of a place is worth, in metres of detour.
AT_SEA, ASTRIDE_A_RIVER, ON_A_SETTLEMENT, CRAMPED, CUT_OFF, FAR_FROM_FISH = 300, 600, 300, 130, 200, 260

_SETTLEMENTS_AVOID = ("village", "town", "lake", "mountain", "hill")


def obstacles(edit: Intend, fixtures: Sequence[Fixture]) -> list[Fixture]:
    """Woods grow around what is there and settlements are laid out around single things; earthworks avoid it all."""
    if edit.is_settlement:
        return [fixture for fixture in fixtures if fixture.kind in _SETTLEMENTS_AVOID]
    return [] if edit.kind == "forest" else list(fixtures)


def candidates(natural: Country, edit: Intend, fixtures: Sequence[Fixture]) -> Iterator[Point]:
    """Places within the leeway, the best first."""
    steps = int(edit.leeway_m // STEP_M)
    dx, dy = (grid.ravel() * float(STEP_M) for grid in np.mgrid[-steps : steps + 1, -steps : steps + 1])
    near = hypot(dx, dy) <= edit.leeway_m
    xs, ys = edit.at[0] + dx[near], edit.at[1] + dy[near]
    toil = np.round(hypot(dx, dy)[near] + _faults(natural, edit, xs, ys), 3)
    needed_m = edit.radius_m + WATERSIDE_M
    toil[gap_m(obstacles(edit, fixtures), xs, ys, needed_m) < needed_m] = np.inf
    settlements = [fixture for fixture in fixtures if fixture.kind in ("village", "town")]
    toil[gap_m(settlements, xs, ys, needed_m) < needed_m] += ON_A_SETTLEMENT
    toil[np.maximum(abs(xs), abs(ys)) > WORLD_EDGE_M] = np.inf
    while np.isfinite(toil.min()):
        best = toil.argmin()
        yield round(float(xs[best]), 2), round(float(ys[best]), 2)
        toil[hypot(xs - xs[best], ys - ys[best]) < APART_M] = np.inf


def _faults(natural: Country, edit: Intend, xs: Floats, ys: Floats) -> Floats:
    sight_m = edit.radius_m + 2 * LAKE_BERTH_M
    waters = natural.waters(Box.around(edit.at, edit.leeway_m + sight_m))
    water_gap_m = gap_m(waters, xs, ys, sight_m) - edit.radius_m
    at_sea = AT_SEA * (natural.heights_m(xs, ys) < DRY_M)
    match edit.kind:
        case "forest":
            faults = at_sea + ASTRIDE_A_RIVER * (water_gap_m < -edit.radius_m)
        case "mountain":
            faults = 3 * np.maximum(-water_gap_m, 0)
        case "lake":
            faults = np.where(water_gap_m > LAKE_BERTH_M, at_sea, np.inf)
        case _:
            faults = at_sea + np.where(water_gap_m < WATERSIDE_M, ASTRIDE_A_RIVER - 5 * water_gap_m, 0)
            faults += [_site_faults(natural, edit, at) for at in zip(xs.tolist(), ys.tolist(), strict=True)]
    return np.asarray(faults, float)


def _site_faults(natural: Country, edit: Intend, at: Point) -> float:
    region = cell_of(at, REGION_M)
    if not Box.of_cell(region, REGION_M).grown(-edit.radius_m - BORDER_BERTH_M).holds(at):
        return math.inf
    ground = survey(natural, region)
    index = ground.index_of(at)
    if ground.lake_gap_m.flat[index] < min(edit.radius_m, LAKE_BERTH_M * 2):
        return math.inf
    shore_gap_m = min(ground.sea_gap_m.flat[index], ground.lake_gap_m.flat[index]) - edit.radius_m
    inland = edit.trade == "fishing" and shore_gap_m > WATERSIDE_REACH_M
    cramped = ground.room_m.flat[index] < edit.radius_m
    return float(CRAMPED * cramped + CUT_OFF * (not ground.heartland.flat[index]) + FAR_FROM_FISH * inland)
