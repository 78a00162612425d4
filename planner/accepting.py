"""Taking on an edit of the plan: what must be planned around, and whether the wish can be met."""

import math
from collections.abc import Iterable
from typing import NamedTuple, get_args

import numpy as np

from planner.choosing import PRIORS
from planner.region import plan_region
from planner.routing import MAX_GRADE, least_grade
from planner.sites import RADIUS_M
from planner.situation import Situation, Wishes, heart_of
from planner.start import MEADOW_M, ORIGIN
from planner.things import extent_m
from planner.wishes import UnmetError, Wish, meet
from world_record.catalogue import KINDS
from world_record.edits import PlanEdit
from world_record.errors import EditError
from world_record.features import Intent, WorldObject
from world_record.geometry import REGION_M, cell_of
from world_record.plan_edits import Fixture, Intend, Reroll, Trade

MAX_FIXTURES = 2_000
WORTH_MENTIONING_M = 30
_PASSED_OVER = ("road", "river", "bridge", "dock")
"""Roads run along or across these, so they are nothing to plan around."""


class Accepted(NamedTuple):
    fixtures: tuple[Fixture, ...]
    """To be stored with the intent."""
    remark: str = ""
    """What the designer should know about how it will be met."""


def accept(earlier: Wishes, edit: PlanEdit, stored: Iterable[WorldObject], homes: Iterable[WorldObject]) -> Accepted:
    standing = sorted((_fixture(item) for item in stored if _takes_ground(item)), key=lambda fixture: -fixture.radius)
    fixtures = tuple(standing[:MAX_FIXTURES])
    if not isinstance(edit, Reroll):
        fixtures += tuple(map(_home, homes))
    if not isinstance(edit, Intend):
        return Accepted(fixtures)
    fixtures += _promised(earlier)
    try:
        wish = meet(earlier.start.nature, edit, fixtures)
    except UnmetError as error:
        raise EditError(f"a {edit.kind} cannot be planned at ({edit.at[0]:.0f}, {edit.at[1]:.0f}): {error}") from None
    blank = earlier.start.nature.blank
    grade = 0.0 if blank else _steepest_road(earlier, Intent(id="", edit=edit, fixtures=fixtures), wish)
    return Accepted(fixtures, _remark(edit, wish, grade, blank=blank))


def _steepest_road(earlier: Wishes, intent: Intent, wish: Wish) -> float:
    """The grade, in the wish's region as the priors plan it. No model is asked, and nothing is stored."""
    region = cell_of(wish.at, REGION_M)
    bearing = (each for each in (*earlier.intents, intent) if each.edit.reach().touches(heart_of(region)))
    plan = plan_region(Situation(earlier.recipe, tuple(bearing), region), PRIORS)
    roads = (road for road in plan.objects if road.kind == "road")
    return max((least_grade(np.array(road.path), np.array(road.attributes["heights"])) for road in roads), default=0)


def _takes_ground(item: WorldObject) -> bool:
    kind = KINDS[item.kind]
    if item.kind in _PASSED_OVER or item.attributes.get("natural"):
        return False
    return kind.family != "creature" and (kind.solid or kind.family == "area")


def _fixture(item: WorldObject) -> Fixture:
    entrances, trade = item.attributes.get("entrances"), item.attributes.get("trade")
    return Fixture(
        id=item.id,
        kind=item.kind,
        at=item.at,
        radius=item.radius or KINDS[item.kind].radius or extent_m(item),
        path=item.path,
        name=item.name,
        trade=trade if trade in get_args(Trade) else None,
        entrances=tuple(entrances) if isinstance(entrances, list | tuple) else (),
    )


def _home(settlement: WorldObject) -> Fixture:
    layout = {name: settlement.attributes[name] for name in ("street_pattern", "walled")}
    return _fixture(settlement).model_copy(update=layout | {"planned": True})


def _promised(earlier: Wishes) -> tuple[Fixture, ...]:
    """The ground that earlier wishes and the world's start have taken."""
    places = [(item.kind, item.at, extent_m(item)) for wish in earlier.met for item in wish.objects]
    places += [(wish.charter.kind, wish.at, wish.charter.radius_m) for wish in earlier.met if wish.charter]
    if village := earlier.start.village:
        places += [("village", village, RADIUS_M["village"]), ("field", ORIGIN, MEADOW_M)]
    return tuple(Fixture(id="", kind=kind, at=at, radius=radius_m, wished=True) for kind, at, radius_m in places)


def _remark(edit: Intend, wish: Wish, grade: float, *, blank: bool) -> str:
    remarks = []
    if (moved_m := math.dist(edit.at, wish.at)) > WORTH_MENTIONING_M:
        where = f"({wish.at[0]:.0f}, {wish.at[1]:.0f})"
        remarks.append(f"The {edit.kind} will stand {moved_m:.0f} m away, at {where}, where the ground suits it.")
    if wish.works.terraces and edit.kind != "lake" and not blank:
        remarks.append("The ground will be reshaped for it.")
    if wish.works.lakes and edit.trade == "fishing" and "lake" not in edit.beside:
        remarks.append("There is no sea or lake there, so it gets a lake to fish in.")
    if edit.is_settlement and not wish.on_road and not blank:
        remarks.append("No road can reach it: sea or mountains cut it off.")
    if grade > MAX_GRADE:
        remarks.append(f"A road there will be steep: it climbs {grade:.1%}, where others keep to {MAX_GRADE:.0%}.")
    return " ".join(remarks)
