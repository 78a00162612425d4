"""A whole settlement, laid out from its id, its size and the ground that it was founded on."""

import math
from collections.abc import Sequence

import numpy as np

from compiler.earthworks import YARD_M
from compiler.settlements.buildings import civic_members, field_members, garden_members, house_members
from compiler.settlements.people import inhabitants
from compiler.settlements.plots import Room, frontage
from compiler.settlements.site import Site
from compiler.settlements.streets import plan_streets, street_members
from compiler.settlements.walls import wall_line, wall_members
from compiler.terrain import Terrain
from compiler.traits import is_bare
from world_record.features import WorldObject
from world_record.geometry import Box, path_length
from world_record.reach import BLEND_M, bounds

FRONTAGE_STEP_M = 2.5
MOST_PLOTS_TRIED = 5_000
MEMBER_BYTES = 1_500


class Layout:
    def __init__(self, members: Sequence[WorldObject]) -> None:
        self.members = {member.id: member for member in members}
        self._in_order = members
        self._reaches = np.array([_reach(member) for member in members]).reshape(-1, 4)
        self.nbytes = MEMBER_BYTES * (len(members) + 1)

    def reaching(self, box: Box) -> list[WorldObject]:
        """The members that can change anything in the box."""
        west, south, east, north = self._reaches.T
        near = (west <= box.x1) & (east >= box.x0) & (south <= box.y1) & (north >= box.y0)
        return [self._in_order[index] for index in np.flatnonzero(near).tolist()]


def _reach(member: WorldObject) -> Box:
    """A building matters as far as its yard. A street or a field can displace one that stands farther off."""
    return bounds(member).grown(BLEND_M if member.family in ("line", "area") else YARD_M + 1)


def lay_out(area: WorldObject, terrain: Terrain) -> Layout:
    if is_bare(area):
        return Layout([])
    site = Site.of(area, terrain)
    streets = plan_streets(site)
    wall = wall_line(site) if site.walled else None
    kerb_m = 2 * math.fsum(path_length(street.line.tolist()) for street in streets)
    room, front = Room(site, streets, wall), frontage(streets, max(FRONTAGE_STEP_M, kerb_m / MOST_PLOTS_TRIED))
    members = [*street_members(site, streets), *(() if wall is None else wall_members(site, wall))]
    members += civic_members(site, room, front)
    # A town's houses would leave no room for its gardens; a village's fields take what its houses leave.
    members += field_members(site, room) if site.is_town else house_members(site, room, front)
    members += house_members(site, room, front) if site.is_town else field_members(site, room)
    members += garden_members(site, room)
    return Layout([*members, *inhabitants(site, members)])
