"""What the games share. Entities are the dictionaries that a recording lists."""

import random
from collections.abc import Sequence
from typing import Any

Entity = dict[str, Any]
Line = dict[str, Any]
Cell = tuple[int, int]
Layers = dict[str, list[list[int]]]
STEPS = {"n": (0, 1), "e": (1, 0), "s": (0, -1), "w": (-1, 0)}
FLOOR, WALL = 0, 1


def walled(rng: random.Random, width: int, height: int, weights: Sequence[float]) -> list[list[int]]:
    """Rows of random values inside a wall."""
    inner = ([WALL, *rng.choices(range(len(weights)), weights, k=width - 2), WALL] for _ in range(height - 2))
    return [[WALL] * width, *inner, [WALL] * width]


def free_cells(rng: random.Random, rows: list[list[int]], taken: Sequence[Entity] = ()) -> list[Cell]:
    """The floor that nobody is on, shuffled."""
    occupied = set(map(cell_of, taken))
    cells = [(x, y) for y, row in enumerate(rows) for x, value in enumerate(row) if value == FLOOR]
    return [cell for cell in rng.sample(cells, len(cells)) if cell not in occupied]


def entity(name: int | str, kind: str, cell: Cell, **fields: object) -> Entity:
    return {"id": name, "kind": kind, "x": cell[0], "y": cell[1], **fields}


def cell_of(thing: Entity) -> Cell:
    return thing["x"], thing["y"]


def beyond(cell: Cell, step: Cell) -> Cell:
    return cell[0] + step[0], cell[1] + step[1]


def stepped(thing: Entity, direction: str) -> Cell:
    """Its own cell, if the direction is none of STEPS."""
    return beyond(cell_of(thing), STEPS.get(direction, (0, 0)))
