"""Wagons follow the one before them in their team, and walkers who are run over start again from one fixed cell."""

import random
from collections.abc import Iterator

from examples.games.grid import FLOOR, STEPS, Line, beyond, cell_of, entity, free_cells, walled

TEAMS = ["red", "blue", "gold"]
LONGEST = 12
START = (1, 1)
SCHEMA = {
    "map": {"ground": ["floor", "wall"]},
    "kinds": {
        "wagon": {"team": TEAMS, "place": {"min": 0, "max": LONGEST}},
        "walker": {"falls": {"min": 0, "max": 40}},
    },
    "actions": list(STEPS),
    "window": 1,
}


def episode(rng: random.Random) -> Iterator[Line]:
    rows = walled(rng, 10, 10, [12, 1])
    rows[START[1]][START[0]] = FLOOR
    free = free_cells(rng, rows)
    convoys = [
        [entity(f"{team}-{place}", "wagon", depot, team=team, place=place) for place in range(rng.randint(3, LONGEST))]
        for team, depot in zip(TEAMS, rng.sample(free, len(TEAMS)), strict=True)
    ]
    walkers = [entity(f"walker-{name}", "walker", free.pop(), falls=0) for name in "abcd"]
    wagons, movers = [wagon for convoy in convoys for wagon in convoy], [convoy[0] for convoy in convoys] + walkers
    for _ in range(40):
        actions = {mover["id"]: rng.choice(list(STEPS)) for mover in movers}
        yield {"map": {"ground": rows}, "entities": wagons + walkers, "actions": actions}

        road = set(map(cell_of, wagons))
        for convoy in convoys:
            for wagon, cell in zip(convoy[1:], list(map(cell_of, convoy)), strict=False):
                wagon["x"], wagon["y"] = cell
        for mover in movers:
            x, y = beyond(cell_of(mover), STEPS[actions[mover["id"]]])
            if mover["kind"] == "walker" and cell_of(mover) in road:
                (mover["x"], mover["y"]), mover["falls"] = START, mover["falls"] + 1
            elif rows[y][x] == FLOOR:
                mover["x"], mover["y"] = x, y
