"""What an edit, a tile and a fork cost with ten times the history, and how the record grows.

python -m benchmarks.record [--edits 3000] [--sentences] [--keep FOLDER]

The two worlds take turns, so that both meet the same machine. Times are medians, on the clock.
"""

import argparse
import multiprocessing
import random
import secrets
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from typing import Any, get_args

import worldwright
from benchmarks.long_worlds import KINDS, Designer, Habit, long_world
from world_record.geometry import Box, cell_of
from worldwright import World

WARM_ROUNDS, COLD_ROUNDS = 100, 7
GROWTH_EDITS = 500
GROWTH_SENTENCES = 200
SENTENCES = ("build a red house here", "put a tall stone tower 20 m north of here", "make it blue", "plant an oak here")
NEAR_THE_START = 1_600
"""The measured edits lie where a world of this many would, well inside the smallest."""
WORKS = ("edit", "tile", "fork")

Times = dict[str, float]


def studio_on(database: Path) -> worldwright.Studio:
    return worldwright.Studio(database, engine="reference")


def designer_in(world: World, habit: Habit, seed: int) -> Designer:
    designer = Designer(NEAR_THE_START, habit, seed)
    if habit == "repeated":
        designer.made = [item.id for item in world.objects(Box.around((0, 0), 128)) if item.kind in KINDS]
    return designer


def edit(world: World, designer: Designer, key: str | None = None) -> worldwright.Outcome:
    outcome = world.edit(designer.edit(), idempotency_key=key)
    designer.made += outcome.created
    return outcome


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def warm_round(world: World, designer: Designer, number: int) -> Times:
    """The tile is one that has just changed, so it is read from the record and compiled."""
    times, at = {"edit": timed(lambda: edit(world, designer))}, (number % 2 * 128 - 64, number // 2 % 2 * 128 - 64)
    marker = world.edit({"op": "create", "kind": "rock", "at": [at[0] + number / 10, at[1]]}).created[0]
    times["tile"] = timed(lambda: world.tile(*cell_of(at)))
    world.edit({"op": "remove", "id": marker})
    return times | {"fork": timed(world.fork)}


def first_work(database: Path, work: str, designer: Designer) -> float:
    start = time.perf_counter()
    with studio_on(database) as studio:
        world = studio.worlds()[0]
        edit(world, designer) if work == "edit" else world.tile(0, 0) if work == "tile" else world.fork()
        return time.perf_counter() - start


def cold_round(database: Path, designer: Designer) -> Times:
    """Each in a process that has its modules and kernels loaded, and has never seen the database."""
    times = {}
    for work in WORKS:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
            times[work] = process.submit(first_work, database, work, designer).result()
    return times


def growth(database: Path, habit: Habit, *, keyed: bool) -> float:
    """Bytes of the file for each further edit through the library."""
    before = database.stat().st_size
    with studio_on(database) as studio:
        designer = designer_in(world := studio.worlds()[0], habit, seed=keyed)
        for _ in range(GROWTH_EDITS):
            edit(world, designer, secrets.token_hex(16) if keyed else None)
    return (database.stat().st_size - before) / GROWTH_EDITS


def growth_by_sentences(database: Path, *, keyed: bool) -> float:
    """The same for commands as the editor sends them, each of which keeps its context and its Decision."""
    before, chance = database.stat().st_size, random.Random(keyed)
    with studio_on(database) as studio:
        world = studio.worlds()[0]
        first = world.version
        for sentence in islice(cycle(SENTENCES), GROWTH_SENTENCES):
            x, y, heading = (round(chance.uniform(0, 2000), 2) for _ in range(3))
            key = secrets.token_hex(16) if keyed else None
            context: dict[str, Any] = {"position": (x - 20, y), "heading": heading % 360, "cursor": (x, y)}
            world.say(sentence, **context, conversation="5e1f03b7", idempotency_key=key)
        made = world.version - first
    return (database.stat().st_size - before) / made


def tell(habit: Habit, process: str, rounds: list[list[Times]]) -> None:
    for work in WORKS:
        short, long = (1000 * statistics.median(each[work] for each in side) for side in zip(*rounds, strict=True))
        print(f"| {habit} | {process} | {work} | {short:.1f} ms | {long:.1f} ms | {long / short:.2f} |", flush=True)


def measure(edits: int, habit: Habit, kept_in: Path, folder: Path) -> str:
    pair = [long_world(count, habit, kept_in, folder / f"{count}.db") for count in (edits, 10 * edits)]
    whole = pair[1].stat().st_size / (10 * edits)
    designers = []
    for database in pair:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
            designers.append(process.submit(_designer_of, database, habit).result())
    tell(habit, "cold", [list(map(cold_round, pair, designers)) for _ in range(COLD_ROUNDS)])
    with ExitStack() as stack:
        worlds = [stack.enter_context(studio_on(database)).worlds()[0] for database in pair]
        sides = list(zip(worlds, designers, strict=True))
        tell(habit, "warm", [[warm_round(*side, number) for side in sides] for number in range(WARM_ROUNDS)])
    plain, keyed = (growth(pair[1], habit, keyed=keyed) for keyed in (False, True))
    return (
        f"{habit}: the larger file holds {whole:.0f} bytes an edit, and grows by {plain:.0f} for each further one, "
        f"or by {keyed:.0f} with an idempotency key."
    )


def _designer_of(database: Path, habit: Habit) -> Designer:
    with studio_on(database) as studio:
        return designer_in(studio.worlds()[0], habit, seed=8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--edits", type=int, default=3_000, help="of the shorter history")
    parser.add_argument("--habits", nargs="*", choices=get_args(Habit), default=get_args(Habit))
    parser.add_argument("--sentences", action="store_true", help="Also the growth by commands to the embedded model.")
    parser.add_argument("--keep", type=Path, help="Keeps the worlds in this folder, and uses them again.")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        other = long_world(50, "spread", folder, folder / "other.db")
        for work in WORKS:
            first_work(other, work, Designer(50))
        print(f"| edits | process | work | after {asked.edits:,} | after {10 * asked.edits:,} | ratio |")
        print("|---|---|---|---|---|---|")
        sizes = [measure(asked.edits, habit, asked.keep or folder, folder) for habit in asked.habits]
        if asked.sentences:
            plain, keyed = (growth_by_sentences(other, keyed=keyed) for keyed in (False, True))
            sizes.append(f"A sentence adds {plain:.0f} bytes, or {keyed:.0f} with an idempotency key.")
    print("", *sizes, "The targets are ratios under 1.5, and under 1,000 bytes.", sep="\n")


if __name__ == "__main__":
    main()
