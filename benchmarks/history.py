"""Replaying against applying over HTTP, and opening an old version against the newest.

python -m benchmarks.history replay [--commands 10000]
python -m benchmarks.history open [--edits 100000] [--keep FOLDER]
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import httpx

import worldwright
from benchmarks.long_worlds import NAME, Designer, Habit, long_world
from world_record.geometry import Box

PROGRAM = [sys.executable, "-c", "from api.cli import main; main()"]
OPENINGS = 7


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


def measure_opening(database: Path) -> None:
    with worldwright.Studio(database, engine="reference") as studio:
        studio.open(NAME).step(30)  # so the newest version has a checkpoint of its own, and the old ones have none
        newest = studio.open(NAME).version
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
        world = studio.open(NAME)
        world.objects(Box.around((0, 0), 256), version=version)
        for tile in Box.around((0, 0), 1).cells():
            world.tile(*tile, version=version)
        return time.perf_counter() - start


@contextmanager
def _serving(database: str) -> Iterator[str]:
    with subprocess.Popen(
        [*PROGRAM, "serve", "--port", "0", "--db", database],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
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
    parser.add_argument("--keep", type=Path, help="Keeps the long worlds in this folder, and uses them again.")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if asked.measure == "replay":
            measure_replay(asked.commands, Path(folder))
        else:
            for habit in get_args(Habit):
                print(f"{asked.edits:,} {habit} edits:")
                measure_opening(long_world(asked.edits, habit, asked.keep or Path(folder), Path(folder, "long.db")))


if __name__ == "__main__":
    main()
