"""A settlement's inhabitants and their animals, each standing by the member that gives it a reason to be there."""

from collections.abc import Iterator, Sequence

import numpy as np

from compiler.settlements.site import Site, toward
from compiler.traits import heading_of, radius_of
from planner.chance import pick
from planner.names import person_name
from world_record.catalogue import KINDS
from world_record.features import MEMBER_MARK, WorldObject

DOORSTEP_M = 1.4
MOST_HOUSEHOLDS = 120
AT_HOME_SHARE = 0.6
KEEPERS = {"church": "villager", "tavern": "merchant", "stall": "merchant", "barn": "farmer", "gate": "guard"}
LIVESTOCK = ("sheep", "sheep", "cow", "pig", "chicken", "horse")


def inhabitants(site: Site, members: Sequence[WorldObject]) -> Iterator[WorldObject]:
    houses = [member for member in members if member.kind == "house"][:MOST_HOUSEHOLDS]
    for index, house in enumerate(houses):
        if index < 3 or site.roll("at home", _role(house)) < AT_HOME_SHARE:
            yield _at_the_door(site, house, "villager")
        elif site.roll("dog", _role(house)) < 0.25:
            yield _at_the_door(site, house, "dog")
    yield from (_at_the_door(site, member, KEEPERS[member.kind]) for member in members if member.kind in KEEPERS)
    for field in (member for member in members if member.kind == "field"):
        yield from _in_the_field(site, field)


def _role(member: WorldObject) -> str:
    return member.id.rpartition(MEMBER_MARK)[2]


def _at_the_door(site: Site, home: WorldObject, kind: str) -> WorldObject:
    place = np.subtract(home.at, site.area.at) + toward(heading_of(home), home.size("length") / 2 + DOORSTEP_M)
    role = f"{kind}-of-{_role(home)}"
    return site.placed(role, kind, place, _name(site, kind, role), heading=heading_of(home))


def _in_the_field(site: Site, field: WorldObject) -> Iterator[WorldObject]:
    herd = [pick(LIVESTOCK, site.seed, "herd", _role(field))] * 3
    for index, kind in enumerate(herd if field.attributes.get("crop") == "pasture" else ["farmer"]):
        role, heading = f"{kind}-{index}-of-{_role(field)}", 120 * index + site.between(0, 80, "stands", _role(field))
        place = np.subtract(field.at, site.area.at) + toward(heading, 0.4 * radius_of(field))
        yield site.placed(role, kind, place, _name(site, kind, role), heading=site.between(0, 360, "faces", role))


def _name(site: Site, kind: str, role: str) -> str | None:
    return person_name(site.seed, role) if "person" in KINDS[kind].groups else None
