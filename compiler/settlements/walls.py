"""A town's wall, with its towers and a gate at each entrance."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from compiler.bars import subdivided
from compiler.settlements.site import Site, heading_along, toward
from compiler.settlements.streets import MAIN_STREET_M, STEP_M, dry_pieces
from planner.noise import Floats
from world_record.features import WorldObject

WALL_INSET_M = 3
CURTAIN_M = 42
"""The usual length of wall between two towers."""
MOST_CURTAINS = 60
GATE_FLANK_M = 7.5


def wall_line(site: Site) -> Floats:
    """A closed line of straight curtains. Each entrance is in the middle of a short one."""
    radius_m = site.radius_m - WALL_INSET_M
    flank = np.degrees(GATE_FLANK_M / radius_m)
    curtain = min(max(np.degrees(CURTAIN_M / radius_m), 360 / MOST_CURTAINS), 30)
    entrances = sorted(heading % 360 for heading in site.entrances)
    headings: list[float] = []
    for start, end in pairwise([*entrances, entrances[0] + 360]):
        if end - start > 3 * flank:
            headings += np.linspace(start + flank, end - flank, max(1, round((end - start) / curtain)) + 1).tolist()
    return site.dented(toward(np.array([*headings, headings[0]]), radius_m))


def wall_members(site: Site, corners: Floats) -> Iterator[WorldObject]:
    line, _ = subdivided(corners, STEP_M)
    for role, piece in dry_pieces("wall", line, site.is_wet(line)):
        yield site.line(role, "wall", piece, width=1.8, height=6.0)
    for index in np.flatnonzero(~site.is_wet(corners[:-1])):
        yield site.placed(f"tower-{index}", "tower", corners[index], width=5.0, length=5.0, height=10.0)
    gates = toward(np.array(site.entrances), np.sqrt(np.square(site.radius_m - WALL_INSET_M) - GATE_FLANK_M**2))
    for index in np.flatnonzero(~site.is_wet(gates)):
        heading = float(heading_along(gates[index]))
        yield site.placed(f"gate-{index}", "gate", gates[index], heading=heading, width=MAIN_STREET_M + 2, height=7.0)
