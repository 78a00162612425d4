"""The generated buildings and inhabitants that a change makes give way, or lets back, without being about them."""

from collections.abc import Sequence

from compiler.making_way import may_displace
from compiler.scene import Scene
from compiler.sources import Sources
from compiler.traits import is_greenery
from planner.region import REGION_KINDS
from world_record.catalogue import KINDS
from world_record.features import MEMBER_MARK, Change, Intent, WorldObject
from world_record.geometry import REGION_M, Box
from world_record.reach import SETTLEMENT_KINDS, bounds, hull, reach

MOST_REGIONS = 24
"""How many regions one edit may plan to find out. What gives way in any more goes unreported."""
_HOMES = SETTLEMENT_KINDS | {kind for kind in REGION_KINDS if KINDS[kind].family == "placed"}


def displaced(before: Sources, after: Sources, changes: Sequence[Change]) -> list[Change]:
    """Plants and wild animals are left out, as are the members of an area that is itself changed."""
    sides = [side for change in changes for side in change if side]
    if any(isinstance(side, Intent) for side in sides):
        return []
    boxes = [box for side in sides if may_displace(side) for box in reach(side)]
    changed = {side.id for side in sides}
    found: dict[str, Change] = {}
    for home in _homes(before, boxes) if boxes else ():
        if home.id not in changed and (near := [box for box in boxes if box.touches(bounds(home))]):
            was, now = (_standing(sources, home, hull(near)) for sources in (before, after))
            found |= {key: Change(was.get(key), now.get(key)) for key in sorted(was.keys() ^ now.keys())}
    return [change for key, change in found.items() if key not in changed]


def _homes(sources: Sources, boxes: Sequence[Box]) -> list[WorldObject]:
    """The settlements and lone landmarks that may stand in the boxes."""
    regions = {region for box in boxes for region in box.cells(REGION_M)}
    plans = sorted(filter(sources.planner.has_plans, regions))
    planned = (item for region in plans[:MOST_REGIONS] for item in sources.planner.region_plan(region).objects)
    homes = [*(item for item in planned if item.kind in _HOMES), *sources.features.objects(kinds=SETTLEMENT_KINDS)]
    return list({home.id: home for home in homes}.values())


def _standing(sources: Sources, home: WorldObject, near: Box) -> dict[str, WorldObject]:
    whole = bounds(home)
    box = Box(*map(max, whole[:2], near[:2]), *map(min, whole[2:], near[2:]))
    things = Scene.of(sources, box, creatures=True).things
    its_own = (item for item in things if item.id.partition(MEMBER_MARK)[0] == home.id and box.holds(item.at))
    return {item.id: item for item in its_own if not is_greenery(item)}
