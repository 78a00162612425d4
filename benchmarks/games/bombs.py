"""Players lay bombs, whose blasts run along rows and columns, break bricks and set off other bombs."""

import random
from collections.abc import Iterator
from itertools import count

from examples.games.grid import FLOOR, STEPS, WALL, Cell, Entity, Line, beyond, cell_of, entity, free_cells, walled

BRICK = 2
FUSE, REACH, PLAYERS = 4, 2, 4
SCHEMA = {
    "map": {"ground": ["floor", "wall", "brick"]},
    "kinds": {
        "player": {"lives": {"min": 1, "max": 3}, "reload": {"min": 0, "max": 6}},
        "bomb": {"fuse": {"min": 0, "max": FUSE}},
    },
    "actions": ["wait", *STEPS, "bomb"],
    "window": REACH,
}


def episode(rng: random.Random) -> Iterator[Line]:
    rows, ids = walled(rng, 11, 11, [6, 1, 3]), count(PLAYERS)
    free = free_cells(rng, rows)
    players = [entity(number, "player", free.pop(), lives=3, reload=0) for number in range(PLAYERS)]
    bombs: list[Entity] = []
    for _ in range(30):
        actions = {player["id"]: rng.choice(["wait", *STEPS, "bomb"]) for player in players}
        yield {"map": {"ground": rows}, "entities": players + bombs, "actions": actions}

        burning = {cell for bomb in bombs if not bomb["fuse"] for cell in _blast(cell_of(bomb), rows)}
        taken = set(map(cell_of, players + bombs))
        targets = [beyond(cell_of(player), STEPS.get(actions[player["id"]], (0, 0))) for player in players]
        bombs = [bomb | {"fuse": 0 if cell_of(bomb) in burning else bomb["fuse"] - 1} for bomb in bombs if bomb["fuse"]]
        for player, (x, y) in zip(players, targets, strict=True):
            player["lives"] -= cell_of(player) in burning
            lays = actions[player["id"]] == "bomb" and not player["reload"]
            player["reload"] = 6 if lays else max(0, player["reload"] - 1)
            if lays:
                bombs.append(entity(next(ids), "bomb", cell_of(player), fuse=FUSE))
            elif rows[y][x] == FLOOR and (x, y) not in taken and targets.count((x, y)) == 1:
                player["x"], player["y"] = x, y
        players = [player for player in players if player["lives"]]
        for x, y in burning:
            rows[y][x] = FLOOR


def _blast(centre: Cell, rows: list[list[int]]) -> Iterator[Cell]:
    yield centre
    for step in STEPS.values():
        x, y = centre
        for _ in range(REACH):
            x, y = beyond((x, y), step)
            if rows[y][x] != WALL:
                yield x, y
            if rows[y][x] != FLOOR:
                break
