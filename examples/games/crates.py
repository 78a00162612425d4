"""A crate pusher for several players. Whoever or whatever would share a cell with another stays where it is."""

import random
from collections import Counter
from collections.abc import Iterator

from PIL import Image

from examples.games.art import Sprite, board, box, oval
from examples.games.grid import STEPS, WALL, Cell, Entity, Layers, Line, cell_of, entity, free_cells, stepped, walled

GOAL = 2
PUSHERS, CRATES = 4, 12
SCHEMA: Line = {
    "map": {"ground": ["floor", "wall", "goal"]},
    "kinds": {"pusher": {"facing": list(STEPS)}, "crate": {"delivered": [False, True]}},
    "actions": list(STEPS),
    "window": 4,
}


def episode(rng: random.Random) -> Iterator[Line]:
    rows = walled(rng, 12, 12, [20, 1, 3])
    free = free_cells(rng, rows)
    pushers = [entity(number, "pusher", free.pop(), facing=rng.choice("nesw")) for number in range(PUSHERS)]
    crates = [entity(PUSHERS + number, "crate", free.pop(), delivered=False) for number in range(CRATES)]
    for tick in range(100):
        actions = {each["id"]: each["facing"] if rng.random() < 0.4 else rng.choice("nesw") for each in pushers}
        yield {"entities": pushers + crates, "actions": actions} | ({} if tick else {"map": {"ground": rows}})

        crate_at, taken = {cell_of(crate): crate for crate in crates}, set(map(cell_of, pushers + crates))
        trains: list[list[tuple[Entity, Cell]]] = []
        for pusher in pushers:
            pusher["facing"] = way = actions[pusher["id"]]
            train = [pusher, crate] if (crate := crate_at.get(stepped(pusher, way))) else [pusher]
            trains.append([(thing, stepped(thing, way)) for thing in train])
        comers = Counter(cell for moves in trains for _, cell in moves)
        for moves in trains:
            x, y = front = moves[-1][1]
            if rows[y][x] != WALL and front not in taken and all(comers[cell] == 1 for _, cell in moves):
                for thing, cell in moves:
                    thing["x"], thing["y"] = cell
        for crate in crates:
            crate["delivered"] = rows[crate["y"]][crate["x"]] == GOAL


def picture(layers: Layers, entities: list[Entity]) -> Image.Image:
    target = oval("#c9483c", 0.6), oval("#b9b4a6", 0.35)
    return board(layers["ground"], ["#b9b4a6", "#8a4b3a", "#b9b4a6"], entities, _sprite, {GOAL: target})


def _sprite(thing: Entity) -> Sprite:
    if thing["kind"] == "pusher":
        hands = (oval("#e9c39b", 0.22, right=side, up=0.32) for side in (-0.3, 0.3))
        return *hands, oval("#3f6fb5", 0.85, 0.55), oval("#f2c230", 0.45)
    frame, planks = ("#3f7d3a", "#7dbb63") if thing["delivered"] else ("#7a5230", "#c4955a")
    return box(frame, 0.9), box(planks, 0.66), box(frame, 0.12, 0.7)
