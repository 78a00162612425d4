"""Replaying against applying over HTTP, and opening an old version against the newest.

python -m benchmarks.history replay [--commands 10000]
python -m benchmarks.history open [--edits 100000] [--db FILE]
"""

import argparse
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import httpx

import worldwright
from world_record.draft import Draft
from world_record.editing import apply_edits
from world_record.edits import edit_json
from world_record.geometry import Box
from world_record.store.log import Cause, Step
from world_record.store.store import Store
from worldwright import inputs
from worldwright.history.replay.rebuilt import Rebuilt
from worldwright.streaming.lands import Lands

PROGRAM = [sys.executable, "-c", "from api.cli import main; main()"]
KINDS = ("house", "tree", "tree", "rock", "lamp", "well", "barn", "tower", "sheep")
COLORS = ("red", "blue", "white", "gold", "green")
METRES_AN_EDIT = 20
"""The edits lie in a square that gives each about this much room, squared."""
STEPS_A_COMMIT = 500
OPENINGS = 7


class Designer:
    """Seeded edits: 55% new things, 5% fences, 5% strokes of the brush, 28% changes and 7% removals."""

    def __init__(self, edits: int) -> None:
        self.made: list[str] = []
        self._chance, self._half_m = random.Random(7), METRES_AN_EDIT * edits**0.5 / 2

    def edit(self) -> dict[str, Any]:
        chance = self._chance
        x, y = (round(chance.uniform(-self._half_m, self._half_m), 1) for _ in "xy")
        roll = chance.random() if self.made else 0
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


def measure_replay(commands: int, folder: Path) -> None:
    database, designer = str(folder / "replay.db"), Designer(commands)
    with _serving(database) as url, httpx.Client(base_url=url, timeout=120) as client:
        world = client.post("/v1/worlds", json={"name": "Busy", "seed": 7, "preset": "blank"}).json()["id"]
        while "warming up" in client.get("/health").json().values():
            time.sleep(0.2)
        start = time.perf_counter()
        for _ in range(commands):
            answer = client.post(f"/v1/worlds/{world}/edits", json={"edits": [designer.edit()]})
            designer.made += answer.raise_for_status().json()["created"]
        applying_s = time.perf_counter() - start
    replay = [*PROGRAM, "replay", world, "--db", database]
    replaying_s = statistics.median(_timed(lambda: subprocess.run(replay, check=True)) for _ in range(3))
    print(f"{commands:,} typed edits over HTTP, one after another on one connection: {applying_s:.1f} s")
    print(f"`worldwright replay`, the program's start included: {replaying_s:.2f} s")
    print(f"The replay is {applying_s / replaying_s:.1f} times as fast; the target is 10.")


def measure_opening(edits: int, database: Path) -> None:
    if not database.exists():
        _build(edits, database)
    with worldwright.Studio(database) as studio:
        newest = studio.open("Long").version
    versions = [newest, 1, newest // 100, newest // 2, newest - 1]
    _open(database, newest)  # loads the kernels
    rounds = [[_open(database, version) for version in versions] for _ in range(OPENINGS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for version, seconds in zip(versions, medians, strict=True):
        print(f"version {version:>7,}: {1000 * seconds:6.1f} ms, {seconds / medians[0]:.2f} times the newest")
    print(f"An old version costs at most {max(medians[1:]) / medians[0]:.2f} times the newest; the target is 3.")


def _open(database: Path, version: int) -> float:
    """With empty caches: the world, the objects of a 512 m box with its creatures, and the four tiles at the start."""
    with worldwright.Studio(database, engine="reference") as studio:
        start = time.perf_counter()
        world = studio.open("Long")
        world.objects(Box.around((0, 0), 256), version=version)
        for tile in Box.around((0, 0), 1).cells():
            world.tile(*tile, version=version)
        return time.perf_counter() - start


def _build(edits: int, database: Path) -> None:
    """One version an edit. Ticks pass only at the start and at the end, which is the worst case for the past."""
    with worldwright.Studio(database, engine="reference") as studio:
        world = studio.create("Long", seed=7, preset="blank")
        world.edit({"op": "create", "kind": "guard", "at": [0, 0], "attributes": {"order": {"action": "wander"}}})
        world.step(30)
    with closing(Store(database)) as store:
        designer, features, steps = Designer(edits), Rebuilt(lambda version: []), []
        maker = Lands(store, 2**20).maker(world.opened)
        features.advance([])
        for version in range(2, edits + 1):
            batch = inputs.EDITS.validate_python([edit := designer.edit()])
            changes = apply_edits(Draft(features), batch, maker).draft.changes()
            features.advance(changes)
            designer.made += [changes[0].id] if edit["op"] == "create" else []
            steps.append(Step("edit", Cause(text=edit["op"]), changes, tuple(map(edit_json, batch))))
            if len(steps) == STEPS_A_COMMIT or version == edits:
                store.commit(store.world(world.id), steps, {})
                print(f"\rBuilding: {version:,} of {edits:,} edits", end="", file=sys.stderr)
                steps = []
    print(file=sys.stderr)
    with worldwright.Studio(database, engine="reference") as studio:
        studio.open("Long").step(30)


@contextmanager
def _serving(database: str) -> Iterator[str]:
    with subprocess.Popen(
        [*PROGRAM, "serve", "--port", "0", "--db", database], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield next(found[0] for line in server.stdout or () if (found := re.search(r"http://[\d.]+:\d+", line)))
        finally:
            server.terminate()


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["replay", "open"])
    parser.add_argument("--commands", type=int, default=10_000)
    parser.add_argument("--edits", type=int, default=100_000)
    parser.add_argument("--db", type=Path, help="Keeps the long world here, and uses it again if it is there.")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if asked.measure == "replay":
            measure_replay(asked.commands, Path(folder))
        else:
            measure_opening(asked.edits, asked.db or Path(folder) / "long.db")


if __name__ == "__main__":
    main()
