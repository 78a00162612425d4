"""Where a settlement's boats tie up."""

from collections.abc import Iterator

import numpy as np

from planner.country import Country
from planner.portable import hypot
from planner.sites import Charter
from planner.survey import STEP_M, Survey
from planner.things import extent_m, line
from world_record.angles import sin_cos
from world_record.features import WorldObject
from world_record.geometry import step

REACH_M = 230
"""How far from a settlement's rim its dock may be."""
SHORE_M, AFLOAT_M = 0.15, -0.1
ASHORE_M = 4
OVER_SEA_M, OVER_LAKE_M = 20, 10
LAKE_SHORE_SHARE = 0.3
"""How far inside its radius a lake's shore may wander."""
_HEADINGS = range(0, 360, 10)


def possible_docks(country: Country, ground: Survey, charter: Charter) -> Iterator[WorldObject]:
    """From the shore of the sea or a lake out over the water, within the region; the nearest first."""
    marks_m = np.arange(charter.radius_m, charter.radius_m + REACH_M, 2.0)
    east, north = sin_cos(np.array(_HEADINGS, float)[:, None])
    xs, ys = charter.at[0] + east * marks_m, charter.at[1] + north * marks_m
    wet = country.heights_m(xs.flatten(), ys.flatten()).reshape(xs.shape) < SHORE_M
    lakes = [water for water in ground.waters if water.kind == "lake"]
    lake_index = np.full(xs.shape, -1)
    for index, water in enumerate(lakes):
        lake_index[hypot(xs - water.at[0], ys - water.at[1]) < extent_m(water)] = index
    wet |= lake_index >= 0
    for mark, way in sorted((int(ray.argmax()), way) for way, ray in enumerate(wet) if ray.any()):
        lake = lakes[lake_index[way, mark]] if lake_index[way, mark] >= 0 else None
        over_m = LAKE_SHORE_SHARE * extent_m(lake) + OVER_LAKE_M if lake else OVER_SEA_M
        ends = [step(charter.at, _HEADINGS[way], float(marks_m[mark]) + out_m) for out_m in (-ASHORE_M, over_m)]
        on_a_bank = ground.river_gap_m.flat[ground.index_of(ends[0])] < STEP_M
        if ground.box.holds(ends[1]) and not on_a_bank and (lake or country.height_at(ends[1]) < AFLOAT_M):
            yield line("dock", ground.region, ends, level=lake.attributes["level"] if lake else 0.0)
