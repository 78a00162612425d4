"""Orders on generated land: how many of the reachable ones are completed, and whether any is falsely reported done.

    python -m benchmarks.orders [--orders 500] [--engine reference]

Whether a goal can be reached is judged by a flood fill over the tiles, which shares no code with the route finding.
"""

import argparse
import json
import math
import random
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely
from scipy import ndimage

from compiler.outlines import footprints
from world_record.catalogue import KINDS
from world_record.creatures import Inhabitant
from world_record.features import WorldObject
from world_record.geometry import TILE_M, Box, Point, cell_of
from worldwright.simulation.rules import Rules
from worldwright.studio import Studio
from worldwright.world import World

ORDERS_A_WORLD = 50
UNREACHABLE_SHARE = 0.1
"""How many orders that cannot be met are given on top, as a share of the others."""
JUDGED_TILES = 4
"""The flood fill covers so many tiles each way from the origin."""
START_M, FARTHEST_M = 250, 300
LONGEST_TICKS = 12_000
CHUNK_TICKS = 300
CREATURES = [name for name, kind in KINDS.items() if kind.family == "creature"]
ACTIONS = ("go_to", "go_to", "go_to", "go_to thing", "guard thing", "guard", "follow", "attack", "flee", "patrol")
AT_M, BESIDE_M, FOLLOWING_M, FLED_M = 2.5, 4, 5, 30


class Case(NamedTuple):
    action: str
    walker: str
    goal: Point
    target: WorldObject | None
    reachable: bool


class Ground:
    """The connected pieces of walkable ground round the origin."""

    def __init__(self, world: World) -> None:
        span, land = range(-JUDGED_TILES, JUDGED_TILES), world.land()
        self.pieces = ndimage.label(np.block([[land.tile(tx, ty).walkable for tx in span] for ty in span]))[0]
        self.sizes = np.bincount(self.pieces.ravel())
        self._at_the_rim = set(np.concatenate([*self.pieces[[0, -1]], *self.pieces.T[[0, -1]]]).tolist())

    def piece(self, point: Point) -> int:
        column, row = cell_of(point, 1)
        return int(self.pieces[row + JUDGED_TILES * TILE_M, column + JUDGED_TILES * TILE_M])

    def pieces_near(self, point: Point, reach_m: float) -> set[int]:
        return {self.piece(cell) for cell in Box.around(point, reach_m).cells(1)} - {0}

    def is_cut_off(self, start: Point, goal: Point) -> bool:
        """For certain: not even a way beyond the flood fill could lead there."""
        near = self.pieces_near(goal, BESIDE_M)
        return self.piece(start) not in near and not near & self._at_the_rim


def _near(random_: random.Random, centre: Point, reach_m: float) -> Point:
    edge_m = JUDGED_TILES * TILE_M - 20
    x, y = (min(max(each + random_.uniform(-reach_m, reach_m), -edge_m), edge_m) for each in centre)
    return round(x, 2), round(y, 2)


def _cases(world: World, ground: Ground, random_: random.Random, count: int) -> Iterator[Case]:
    around = world.objects(Box.around((0, 0), START_M + 100), [*CREATURES, "house", "church", "barn", "well", "tower"])
    natives = [item for item in around if item.family == "creature" and ground.piece(item.at)]
    things = [item for item in around if item.family == "placed"]
    random_.shuffle(natives)

    def create(kind: str, at: Point) -> WorldObject:
        made = world.find(world.edit({"op": "create", "kind": kind, "at": at}).created[0])
        assert made is not None
        return made

    wanted = Counter({True: count, False: round(count * UNREACHABLE_SHARE)})
    for attempt in range(200 * count):
        native = natives[-1] if natives and attempt % 3 == 0 else None
        start, action = native.at if native else _near(random_, (0, 0), START_M), ACTIONS[wanted[True] % len(ACTIONS)]
        goal = _near(random_, start, 3 if action == "flee" else FARTHEST_M)
        target = random_.choice(things) if "thing" in action and things else None
        piece = ground.piece(start)
        reachable = piece in (_pieces_beside(target, ground) if target else {ground.piece(goal)})
        on_a_thing = bool(not reachable and world.objects(Box.around(goal, 0), ["house", "church", "barn", "castle"]))
        is_sure = reachable or (action == "go_to" and ground.is_cut_off(start, goal) and not on_a_thing)
        if not (piece and ground.sizes[piece] > 10_000 and is_sure and wanted[reachable]):
            continue
        wanted[reachable] -= 1
        walker = natives.pop() if native else create(random_.choice(CREATURES), start)
        if action in ("follow", "attack", "flee"):
            target = create("sheep", goal)
        aim: dict[str, Any] = {"target": target.id} if target else {"at": goal}
        order = {"action": action.split()[0], **aim, **({"path": [start]} if action == "patrol" else {})}
        world.edit({"op": "update", "id": walker.id, "attributes": {"order": order}})
        yield Case(order["action"], walker.id, goal, target, reachable)
        if not +wanted:
            return


def _pieces_beside(thing: WorldObject, ground: Ground) -> set[int]:
    rim = shapely.get_coordinates(shapely.segmentize(shapely.buffer(footprints([thing])[0], 1.5), 1))
    return {ground.piece(point) for point in rim.tolist()}


def _is_met(case: Case, me: WorldObject, target: WorldObject | None, ground: Ground) -> bool:
    """By the facts of the world, whatever the creature says."""
    if target is None:
        return math.dist(me.at, case.goal) <= AT_M and ground.piece(me.at) == ground.piece(case.goal)
    if target.family == "placed":
        return bool(shapely.dwithin(footprints([target])[0], shapely.points(me.at), BESIDE_M))
    if case.action == "attack":
        return bool(target.attributes["health"] == 0)
    apart_m = math.dist(me.at, target.at)
    return apart_m >= FLED_M if case.action == "flee" else apart_m <= FOLLOWING_M


def run_world(world: World, random_: random.Random, count: int) -> Iterator[dict[str, Any]]:
    ground = Ground(world)
    waiting = {case.walker: case for case in _cases(world, ground, random_, count)}
    simulation = world.detached()
    while waiting and simulation.now < LONGEST_TICKS:
        frame = simulation.tick()
        claims = {report.creature for report in frame.reports if report.status in ("arrived", "done")}
        for case in list(waiting.values()) if frame.tick % 5 == 0 or claims else ():
            creature = frame.creatures[case.walker]
            is_at_stop = case.action == "patrol" and creature.task.passed > 0 and not creature.task.missed
            has_given_up = not creature.alive or (creature.task.status == "blocked" and frame.tick % CHUNK_TICKS == 0)
            if case.walker in claims or is_at_stop or (has_given_up and "stand in" not in str(creature.task.reason)):
                me, target = frame.find(case.walker), case.target and frame.find(case.target.id)
                assert isinstance(me, Inhabitant)
                says_done = case.walker in claims or is_at_stop
                yield _result(waiting.pop(case.walker), world, says_done, _is_met(case, me, target, ground), me)
                # Off the stage, or a guard at its post would go on to kill the wolves of other cases.
                simulation.remove(case.walker)
    for case in waiting.values():
        yield _result(case, world, False, False, simulation.frame.creatures[case.walker].shown())


def _result(case: Case, world: World, says_done: bool, is_met: bool, me: Inhabitant) -> dict[str, Any]:
    outcome = "completed" if says_done and is_met else "falsely done" if says_done else "not completed"
    reason = me.progress and me.progress.reason
    where = {"seed": world.seed, "walker": me.id, "at": me.at, "goal": case.target.at if case.target else case.goal}
    return {"action": case.action, "reachable": case.reachable, "outcome": outcome, "reason": reason, **where}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=500)
    parser.add_argument("--engine", choices=["learned", "reference"], default="learned")
    parser.add_argument("--first-seed", type=int, default=1)
    arguments = parser.parse_args()
    print(f"weights: {Rules(arguments.engine).signature}")
    results: list[dict[str, Any]] = []
    with Studio(":memory:", engine=arguments.engine) as studio:
        seed = arguments.first_seed
        while left := arguments.orders - sum(result["reachable"] for result in results):
            world = studio.create("Orders", seed=seed)
            found = list(run_world(world, random.Random(seed), min(left, ORDERS_A_WORLD)))
            for result in found:
                if result["outcome"] != ("completed" if result["reachable"] else "not completed"):
                    print(json.dumps(result))
            results += found
            print(f"seed {seed}: {len(found)} orders, {time.process_time():.0f} s of CPU so far", flush=True)
            seed += 1
    for reachable, title in ((True, "reachable"), (False, "unreachable")):
        outcomes = Counter(result["outcome"] for result in results if result["reachable"] == reachable)
        print(f"{outcomes.total()} {title}: {dict(outcomes)}")
    print("by action:", dict(Counter(result["action"] for result in results if result["reachable"])))


if __name__ == "__main__":
    main()
