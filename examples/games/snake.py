"""Multiplayer Snake. A head leaves a segment behind, which lasts as many ticks as the snake is long."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import count

from PIL import Image

from examples.games.art import Sprite, board, box, eyes, oval
from examples.games.grid import STEPS, WALL, Cell, Entity, Layers, Line, cell_of, entity, stepped, walled

LONGEST = 20
OPPOSITE = {"n": "s", "e": "w", "s": "n", "w": "e"}
SCHEMA: Line = {
    "map": {"ground": ["floor", "wall"]},
    "kinds": {
        "head": {"facing": list(STEPS), "length": {"min": 2, "max": LONGEST}},
        "segment": {"life": {"min": 1, "max": LONGEST}},
        "food": {},
    },
    "actions": list(STEPS),
    "window": 2,
}


class Pit:
    """Food, new snakes and the segment that a head leaves are new entities, and so inputs from outside the rules."""

    def __init__(self, rng: random.Random, side: int, snakes: int, foods: int, longest_born: int = 8) -> None:
        self.rng, self.snakes, self.foods, self.longest_born = rng, snakes, foods, longest_born
        self.rows, self._ids = walled(rng, side, side, [0.97, 0.03]), count()
        self.walls = {(x, y) for y, row in enumerate(self.rows) for x, value in enumerate(row) if value == WALL}

    def restocked(self, before: list[Entity], survivors: list[Entity]) -> list[Entity]:
        rng, was = self.rng, {thing["id"]: cell_of(thing) for thing in before if thing["kind"] == "head"}
        heads = [thing for thing in survivors if thing["kind"] == "head"]
        things = survivors + [entity(next(self._ids), "segment", was[h["id"]], life=h["length"] - 1) for h in heads]
        free, present = self._free(set(map(cell_of, things))), Counter(thing["kind"] for thing in things)
        things += [entity(next(self._ids), "food", next(free)) for _ in range(self.foods - present["food"])]
        for _ in range(self.snakes - present["head"]):
            length = rng.randint(2, self.longest_born)
            things.append(entity(next(self._ids), "head", next(free), facing=rng.choice("nesw"), length=length))
        return things

    def steer(self, things: list[Entity]) -> dict[int, str]:
        """Players take food that is beside them and shun what is deadly, but for a slip now and then."""
        rng, deadly = self.rng, self._deadly(things)
        foods = {cell_of(thing) for thing in things if thing["kind"] == "food"}

        def choice(head: Entity) -> str:
            if rng.random() < 0.1:
                return rng.choice("nesw")
            ends = {action: stepped(head, _facing(head, action)) for action in STEPS}
            return min(ends, key=lambda action: 2 * (ends[action] in deadly) - (ends[action] in foods) + rng.random())

        return {thing["id"]: choice(thing) for thing in things if thing["kind"] == "head"}

    def step(self, things: list[Entity], actions: dict[int, str]) -> list[Entity]:
        """The rules, which the engine is to learn."""
        heads, segments, foods = ([thing for thing in things if thing["kind"] == kind] for kind in SCHEMA["kinds"])
        facings = [_facing(head, actions[head["id"]]) for head in heads]
        targets = [stepped(head, facing) for head, facing in zip(heads, facings, strict=True)]
        deadly, meals, comers = self._deadly(things), set(map(cell_of, foods)), Counter(targets)
        survivors = [segment | {"life": segment["life"] - 1} for segment in segments if segment["life"] > 1]
        survivors += [food for food in foods if cell_of(food) not in comers]
        for head, facing, target in zip(heads, facings, targets, strict=True):
            if target not in deadly and comers[target] == 1:
                length = min(LONGEST, head["length"] + (target in meals))
                survivors.append(entity(head["id"], "head", target, facing=facing, length=length))
        return survivors

    def _deadly(self, things: list[Entity]) -> set[Cell]:
        return self.walls | {cell_of(thing) for thing in things if thing["kind"] == "head" or thing.get("life", 0) > 1}

    def _free(self, taken: set[Cell]) -> Iterator[Cell]:
        while True:
            cell = self.rng.randrange(len(self.rows)), self.rng.randrange(len(self.rows))
            if cell not in taken and cell not in self.walls:
                taken.add(cell)
                yield cell


def episode(rng: random.Random) -> Iterator[Line]:
    pit = Pit(rng, side=16, snakes=rng.randint(4, 14), foods=rng.randint(4, 14))
    things = pit.restocked([], [])
    for tick in range(100):
        actions = pit.steer(things)
        yield {"entities": things, "actions": actions} | ({} if tick else {"map": {"ground": pit.rows}})
        things = pit.restocked(things, pit.step(things, actions))


def _facing(head: Entity, action: str) -> str:
    return str(head["facing"]) if action == OPPOSITE[head["facing"]] else action


def picture(layers: Layers, entities: list[Entity]) -> Image.Image:
    return board(layers["ground"], ["#cdb98c", "#7b6a58"], entities, _sprite)


def _sprite(thing: Entity) -> Sprite:
    if thing["kind"] == "head":
        return oval("#2f8f46", 0.95), box("#d8382e", 0.12, 0.25, up=0.42), *eyes()
    if thing["kind"] == "segment":
        return oval("#3fa654", width := 0.55 + 0.05 * min(thing["life"], 8)), oval("#c9de6a", 0.4 * width)
    return oval("#d8382e", 0.7), oval("#4c8f2f", 0.3, 0.18, right=0.12, up=0.33)
