"""A traveller crosses a natural world in a straight line, editing on the way, while the land streams in ahead.

    python -m benchmarks.journey [--km 100] [--speed 30] [--clock 1]

With `--clock N` the traveller's time runs N times as fast and the machine gets no faster, which is only harder.
"""

import argparse
import statistics
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from rich.progress import track

from world_record.geometry import Box, Cell, Point, step
from worldwright import Studio, World

SIGHT_M = 64
EDIT_EVERY_M = 1_000
EDIT_ASIDE_M = 20
START_PATIENCE_S = 300
REVISIT_EVERY = 4


@dataclass
class Log:
    seen: dict[Cell, tuple[int, str]] = field(default_factory=dict)
    """Each tile's digest, with the version at which it was last seen."""
    last_changed: dict[Cell, int] = field(default_factory=dict)
    waits_s: list[float] = field(default_factory=list)
    edits_s: list[float] = field(default_factory=list)
    resident_bytes: list[int] = field(default_factory=list)
    late_s: float = 0


def travel(world: World, length_m: float, heading: float, speed: float, clock: float) -> Log:
    """Once a second the traveller reports where it is, and needs every tile within sight."""
    log, process = Log(), psutil.Process()
    world.watch("traveller", (0, 0), heading=heading, speed=speed, sight=SIGHT_M)
    world.streaming(wait_s=START_PATIENCE_S)
    started_s = time.perf_counter()
    for second in track(range(round(length_m / speed)), "Travelling"):
        due_in_s = started_s + second / clock - time.perf_counter()
        time.sleep(max(due_in_s, 0))
        log.late_s = max(log.late_s, -due_in_s)
        position = step((0, 0), heading, second * speed)
        world.watch("traveller", position, heading=heading, speed=speed, sight=SIGHT_M)
        for tile in set(Box.around(position, SIGHT_M).cells()) - log.seen.keys():
            arrive(world, tile, log)
        if second * speed >= (len(log.edits_s) + 0.5) * EDIT_EVERY_M:
            build(world, step(position, heading + 90, EDIT_ASIDE_M), log)
        log.resident_bytes.append(process.memory_info().rss)
    world.leave("traveller")
    return log


def arrive(world: World, tile: Cell, log: Log) -> None:
    asked_s, ready = time.perf_counter(), world.land().has_tile(*tile)
    log.seen[tile] = world.version, world.tile(*tile).digest
    if not ready:
        log.waits_s.append(time.perf_counter() - asked_s)


def build(world: World, at: Point, log: Log) -> None:
    asked_s = time.perf_counter()
    outcome = world.edit(
        {"op": "raise_ground", "at": at, "radius": 12, "rise": 2},
        {"op": "create", "kind": "tower", "at": at, "name": f"Milestone {len(log.edits_s) + 1}"},
    )
    log.edits_s.append(time.perf_counter() - asked_s)
    log.last_changed |= dict.fromkeys(outcome.tiles, outcome.version)


def revisit(world: World, log: Log) -> tuple[int, int]:
    """A tile that was edited after it was seen is compared at the version seen; any other at the newest."""
    tiles = list(log.seen)[::REVISIT_EVERY]
    equal = 0
    for tile in track(tiles, "Revisiting"):
        version, digest = log.seen[tile]
        edited_since = log.last_changed.get(tile, 0) > version
        equal += world.tile(*tile, version=version if edited_since else None).digest == digest
    return equal, len(tiles)


def tenth(samples: list[int], number: int) -> float:
    return statistics.fmean(samples[len(samples) * (number - 1) // 10 : len(samples) * number // 10])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in {"km": 100, "speed": 30, "clock": 1, "heading": 70}.items():
        parser.add_argument(f"--{name}", type=float, default=default)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cache-mb", type=int, help="by default the server's")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "worlds.db")
        with Studio(file) as studio:
            studio.create("Journey", seed=options.seed)
        empty_bytes = file.stat().st_size
        with Studio(file, cache_mb=options.cache_mb) as studio:
            world = studio.open("Journey")
            log = travel(world, options.km * 1000, options.heading, options.speed, options.clock)
            equal, revisited = revisit(world, log)
        record_bytes = file.stat().st_size - empty_bytes

    second, last = (tenth(log.resident_bytes, number) / 2**20 for number in (2, 10))
    print(f"{options.km:g} km at {options.speed:g} m/s, on a clock {options.clock:g} times as fast as real time")
    print(
        f"tiles waited for: {len(log.waits_s)} of {len(log.seen)}, the longest wait {max(log.waits_s, default=0):.3f} s"
    )
    print(f"the traveller fell behind its clock by at most {log.late_s:.2f} s")
    print(f"edits: {len(log.edits_s)}, median {statistics.median(log.edits_s or [0]) * 1000:.0f} ms")
    print(f"memory: {second:.0f} MiB in the second tenth, {last:.0f} MiB in the last ({last / second - 1:+.1%})")
    print(f"revisited digests equal: {equal} of {revisited}")
    print(f"record: {record_bytes / options.km:,.0f} bytes a kilometre")


if __name__ == "__main__":
    main()
