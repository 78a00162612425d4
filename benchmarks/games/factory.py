"""Robots push crates, slide on ice, ride belts, unlock doors and run down. They move in turn, lowest id first."""

import random
from collections.abc import Iterator

from examples.games.grid import FLOOR, STEPS, WALL, Cell, Entity, Line, beyond, cell_of, entity, free_cells, walled

GROUND = ["floor", "wall", "ice", "charger", "pit", "door", "belt_n", "belt_e", "belt_s", "belt_w"]
ICE, CHARGER, PIT, DOOR, FIRST_BELT = range(2, 7)
FULL = 30
LONGEST_SLIDE = 3
SCHEMA = {
    "map": {"ground": GROUND},
    "kinds": {
        "robot": {"facing": list(STEPS), "battery": {"min": 0, "max": FULL}, "keys": {"min": 0, "max": 3}},
        "crate": {},
        "key": {},
    },
    "actions": ["wait", *STEPS],
    "window": 4,
}


def episode(rng: random.Random) -> Iterator[Line]:
    rows = walled(rng, rng.randint(10, 13), rng.randint(10, 13), [56, 8, 15, 4, 1, 6, 2.5, 2.5, 2.5, 2.5])
    free = free_cells(rng, rows)
    things = [
        entity(number, "robot", free.pop(), facing="n", battery=rng.randint(5, FULL), keys=rng.randint(0, 1))
        for number in range(3)
    ]
    things += [entity(number, "crate" if number < 9 else "key", free.pop()) for number in range(3, 12)]
    for _ in range(30):
        robots = [thing for thing in things if thing["kind"] == "robot"]
        actions = {robot["id"]: rng.choice(["wait", *"nesw", *"nesw", robot["facing"]]) for robot in robots}
        yield {"map": {"ground": rows}, "entities": things, "actions": actions}
        for robot in robots:
            _act(robot, actions[robot["id"]], rows, things)
        things = [thing for thing in things if rows[thing["y"]][thing["x"]] != PIT]


def _act(robot: Entity, action: str, rows: list[list[int]], things: list[Entity]) -> None:
    def ground(cell: Cell) -> int:
        return rows[cell[1]][cell[0]]

    def at(cell: Cell, *kinds: str) -> Entity | None:
        return next((thing for thing in things if cell_of(thing) == cell and thing["kind"] in kinds), None)

    def is_open(cell: Cell) -> bool:
        return ground(cell) not in (WALL, DOOR) and not at(cell, "robot", "crate")

    cell = cell_of(robot)
    if action == "wait" or not robot["battery"]:
        if ground(cell) >= FIRST_BELT and is_open(ahead := beyond(cell, STEPS[GROUND[ground(cell)][-1]])):
            cell = ahead
    else:
        step = STEPS[action]
        ahead = beyond(cell, step)
        robot["facing"], robot["battery"] = action, robot["battery"] - 1
        if ground(ahead) == DOOR and robot["keys"]:
            rows[ahead[1]][ahead[0]], robot["keys"] = FLOOR, robot["keys"] - 1
        elif (crate := at(ahead, "crate")) and is_open(beyond(ahead, step)):
            (crate["x"], crate["y"]), cell = beyond(ahead, step), ahead
        else:
            for slid in range(LONGEST_SLIDE):
                if (not slid or ground(cell) == ICE) and is_open(beyond(cell, step)):
                    cell = beyond(cell, step)
    robot["x"], robot["y"] = cell
    if ground(cell) == CHARGER:
        robot["battery"] = FULL
    if robot["keys"] < 3 and (key := at(cell, "key")):
        things.remove(key)
        robot["keys"] += 1
