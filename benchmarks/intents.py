"""Wishes for places 5 to 2,000 km away, wherever that falls, then goes there to see whether each was met.

python -m benchmarks.intents [--count 200]
"""

import argparse
import math
import random
import time
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rich.progress import track

from benchmarks.plan_faults import SETTLEMENTS, border_faults, is_dry, is_on_a_road, river_faults, road_faults
from planner.climate import BIOME_CODES
from planner.network import SIDES, neighbour
from planner.planner import Planner
from world_record.errors import EditError
from world_record.features import Intent, WorldObject
from world_record.geometry import REGION_M, Box, cell_of, step
from world_record.plan_edits import Intend, PlanRegion
from world_record.recipe import Brief, Recipe

NAME = "Farthing"
FISHING_REACH_M = 200
"""From a fishing village's rim to its dock."""
SUMMIT_M = 70
"""A wished-for mountain stands at least this far above the sea, and above the ground that was there."""


class Arrival(NamedTuple):
    outcome: str
    """Either "met", "refused" when it was given, or "missed"."""
    detail: str = ""
    on_road: bool | None = None
    """For a settlement that was met."""


def wishes(count: int) -> Iterator[tuple[Recipe, Intend | PlanRegion]]:
    chance = random.Random(1)
    recipe = Recipe(seed=0)
    for index in range(count):
        if index % 5 == 0:
            relief = chance.choice(("varied", "varied", "varied", "hilly", "mountainous", "coastal"))
            recipe = Recipe(seed=chance.getrandbits(63), brief=Brief.model_validate({"relief": relief}))
        x, y = step((0, 0), chance.uniform(0, 360), 5_000 * 400 ** chance.random())
        at = (round(x, 1), round(y, 1))
        edits: list[Intend | PlanRegion] = [
            Intend(kind="village", at=at, name=NAME, trade="fishing"),
            Intend(kind="village", at=at, name=NAME),
            Intend(kind="town", at=at, name=NAME, walled=True, inside=("park",), beside=("forest",)),
            Intend(kind="forest", at=at, name=NAME, radius=150),
            Intend(kind="lake", at=at, name=NAME, radius=80),
            Intend(kind="mountain", at=at, name=NAME),
            PlanRegion(at=at, biome="desert"),
        ]
        yield recipe, edits[index % len(edits)]


def visit(recipe: Recipe, edit: Intend | PlanRegion) -> Arrival:
    try:
        accepted = Planner(recipe).accept(edit)
    except EditError as error:
        return Arrival("refused", str(error))
    planner = Planner(recipe, [Intent(id="wish", edit=edit, fixtures=accepted.fixtures)])
    if isinstance(edit, PlanRegion):
        xs, ys = np.linspace(edit.area[:2], edit.area[2:], 12).T
        painted = set(planner.terrain(xs[:, None], ys).biome.flat) == {BIOME_CODES[edit.biome or "grassland"]}
        return Arrival("met" if painted else "missed", "" if painted else "the region has other biomes")
    found = [item for item in planner.objects(Box.around(edit.at, edit.leeway_m), [edit.kind]) if item.name == NAME]
    if not found or math.dist(found[0].at, edit.at) > edit.leeway_m + 1:
        return Arrival("missed", "it is not there")
    place = found[0]
    plan = planner.region_plan(cell_of(place.at, REGION_M))
    on_road = is_on_a_road(place, plan)
    shortfalls = [*_shortfalls(recipe, planner, edit, place), *road_faults(planner, plan)]
    if "will be steep" in accepted.remark:
        shortfalls = [fault for fault in shortfalls if not fault.startswith("steep road")]
    shortfalls += river_faults(planner, Box.around(place.at, REGION_M / 2))
    for side in SIDES:
        shortfalls += border_faults(planner, plan, planner.region_plan(neighbour(plan.region, side)))
    if edit.is_settlement and not on_road and "No road" not in accepted.remark:
        shortfalls.append("it has no road, and that was not said")
    if shortfalls:
        return Arrival("missed", "; ".join(shortfalls))
    return Arrival("met", accepted.remark, on_road if edit.is_settlement else None)


def _shortfalls(recipe: Recipe, planner: Planner, edit: Intend, place: WorldObject) -> Iterator[str]:
    radius_m = place.radius or 0
    near = planner.objects(Box.around(place.at, radius_m + FISHING_REACH_M))
    if place.kind in SETTLEMENTS and not is_dry(planner, place):
        yield "it stands in water"
    if place.kind in ("forest", "lake") and planner.heights(*place.at) < 0:
        yield "it lies under the sea"
    if place.kind == "mountain":
        xs, ys = np.linspace(np.subtract(place.at, radius_m), np.add(place.at, radius_m), 31).T
        before_m = np.maximum(Planner(recipe).heights(xs[:, None], ys), 0)
        if (planner.heights(xs[:, None], ys) - before_m).max() < SUMMIT_M:
            yield "it is no more than a hill"
    if edit.trade == "fishing" and not any(item.kind == "dock" for item in near):
        yield "it has no water to fish from"
    woods_m = [math.dist(item.at, place.at) for item in near if item.kind == "forest"]
    if edit.inside and not any(distance_m < radius_m for distance_m in woods_m):
        yield "it has no park"
    if edit.beside and not any(distance_m > radius_m for distance_m in woods_m):
        yield "it has no forest beside it"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=200)
    count = parser.parse_args().count
    started_s = time.process_time()
    asked = list(wishes(count))
    arrivals = [visit(recipe, edit) for recipe, edit in track(asked, "Visiting")]
    for (recipe, edit), arrival in zip(asked, arrivals, strict=True):
        if arrival.outcome != "met":
            print(f"{arrival.outcome}: {arrival.detail} (seed {recipe.seed}, {recipe.brief.relief}, {edit.at})")
    outcomes, roads = Counter(arrival.outcome for arrival in arrivals), Counter(arrival.on_road for arrival in arrivals)
    print(f"{count} intents, {time.process_time() - started_s:.0f} s of CPU")
    print(
        f"Met {outcomes['met'] / count:.1%}; refused with a reason {outcomes['refused']}; missed {outcomes['missed']}"
    )
    print(f"Settlements on a road {roads[True]}; cut off by sea or mountains, as said when given, {roads[False]}")


if __name__ == "__main__":
    main()
