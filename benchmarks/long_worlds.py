"""Worlds with long histories, for `benchmarks.history` and `benchmarks.record`."""

import gc
import random
import shutil
import sys
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

import worldwright
from assistant.replies import report
from world_record.draft import Draft
from world_record.editing import apply_edits
from world_record.edits import edit_json
from world_record.store.log import Cause, Step
from world_record.store.store import Store
from worldwright import inputs
from worldwright.history.replay.rebuilt import Rebuilt
from worldwright.streaming.lands import Lands

Habit = Literal["spread", "repeated"]

NAME = "Long"
KINDS = ("house", "tree", "tree", "rock", "lamp", "well", "barn", "tower", "sheep")
COLORS = ("red", "blue", "white", "gold", "green")
METRES_AN_EDIT = 20
"""Spread edits lie in a square that gives each about this much room, squared."""
REPEATED_WITHIN_M = 100
STEPS_A_COMMIT = 2_000


class Designer:
    """Seeded edits.

    Spread: 55% new things, 5% fences, 5% strokes of the brush, 28% changes and 7% removals.
    Repeated: nine things, each moved about the four tiles at the start or repainted, for ever.
    """

    def __init__(self, edits: int, habit: Habit = "spread", seed: int = 7) -> None:
        self.made: list[str] = []
        self._habit, self._chance = habit, random.Random(seed)
        self._half_m = METRES_AN_EDIT * edits**0.5 / 2 if habit == "spread" else REPEATED_WITHIN_M

    def edit(self) -> dict[str, Any]:
        chance, is_spread = self._chance, self._habit == "spread"
        x, y = (round(chance.uniform(-self._half_m, self._half_m), 1) for _ in "xy")
        if not is_spread and len(self.made) < len(KINDS):
            return {"op": "create", "kind": KINDS[len(self.made)], "at": [x, y]}
        roll = (chance.random() if is_spread else chance.uniform(0.65, 0.85)) if self.made else 0
        if roll < 0.55:
            return {"op": "create", "kind": chance.choice(KINDS), "at": [x, y]}
        if roll < 0.6:
            return {"op": "create", "kind": "fence", "path": [[x, y], [x + 15, y + 4]]}
        if roll < 0.65:
            return {"op": "raise_ground", "at": [x, y], "radius": 10, "rise": 1}
        index = chance.randrange(len(self.made))
        if roll < 0.93:
            change = {"at": [x, y]} if roll < 0.75 else {"attributes": {"color": chance.choice(COLORS)}}
            return {"op": "update", "id": self.made[index], **change}
        return {"op": "remove", "id": self.made.pop(index)}


def long_world(edits: int, habit: Habit, kept_in: Path, copy: Path) -> Path:
    """A copy of a database that is built the first time that it is asked for."""
    kept = kept_in / f"{habit}-{edits}.db"
    if not kept.exists():
        copy.unlink(missing_ok=True)
        _build(edits, habit, copy)
        kept_in.mkdir(parents=True, exist_ok=True)
        shutil.move(copy, kept)
    return shutil.copyfile(kept, copy)


def _build(edits: int, habit: Habit, database: Path) -> None:
    """One version an edit. Ticks pass only at the start, so that a new process finds every edit still to take in."""
    with worldwright.Studio(database, engine="reference") as studio:
        world = studio.create(NAME, seed=7, preset="blank")
        world.edit({"op": "create", "kind": "guard", "at": [0, 0], "attributes": {"order": {"action": "wander"}}})
        world.step(30)
    with closing(Store(database)) as store:
        designer, features, steps = Designer(edits, habit), Rebuilt(lambda version: []), []
        maker = Lands(store, 2**20).maker(world.opened)
        features.advance([])
        for version in range(2, edits + 1):
            batch = inputs.EDITS.validate_python([edit := designer.edit()])
            changes = apply_edits(Draft(features), batch, maker).draft.changes()
            features.advance(changes)
            designer.made += [changes[0].id] if edit["op"] == "create" else []
            steps.append(Step("edit", Cause(text=report(changes)), changes, tuple(map(edit_json, batch))))
            if len(steps) == STEPS_A_COMMIT or version == edits:
                store.commit(store.world(world.id), steps, {})
                print(f"\rBuilding: {version:,} of {edits:,} {habit} edits", end="", file=sys.stderr)
                steps = []
                gc.freeze()  # or each collection would walk the whole world
    print(file=sys.stderr)
