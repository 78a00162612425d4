"""Snake with 1,024 players, stepped by the learned engine alone; and Snake's state read back from the U-Net's pictures.

python -m benchmarks.snake_crowd [--work DIR] [--players N] [--ticks N]

The engine and the look are those that `benchmarks.eight_games snake` learned on a 16 x 16 board.
"""

import argparse
import math
import random
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from examples.games import snake
from examples.games.art import CELL
from examples.games.grid import Entity, cell_of
from logic_engine.learned import LearnedEngine
from logic_engine.recorder import state_document
from logic_engine.recording import Recording
from logic_engine.state import NO_ACTION, GridMap, Ints, State
from planner.noise import Floats
from renderer.learned.look import Look

CELLS_A_PLAYER = 16


def state_of(
    engine: LearnedEngine, things: list[Entity], actions: dict[int, str], ground: GridMap
) -> tuple[State, Ints]:
    kinds, ways = list(engine.schema.kinds), {way: index for index, way in enumerate(engine.schema.actions)}
    rows = [
        (
            *(each["id"], kinds.index(each["kind"]), each["x"], each["y"]),
            *(ways.get(each.get("facing"), 0), each.get("length", 2), each.get("life", 1)),
            ways.get(actions.get(each["id"]), NO_ACTION),
        )
        for each in things
    ]
    table = np.array(rows, np.int64)
    return State(table[:, 0], table[:, 1], table[:, 2:4], table[:, 4:7], ground), table[:, 7]


def endure(engine: LearnedEngine, players: int, ticks: int) -> None:
    """Each tick starts from the engine's own last state. The rules only mark it."""
    pit = snake.Pit(random.Random(2), math.isqrt(CELLS_A_PLAYER * players), players, players // 16, longest_born=2)
    things, ground = pit.restocked([], []), GridMap(np.array([pit.rows]))
    records = wrong = invalid = overruled = 0
    seconds = 0.0
    for tick in range(1, ticks + 1):
        actions = pit.steer(things)
        state, taken = state_of(engine, things, actions, ground)
        started = time.process_time()
        step = engine.step(state, taken)
        seconds += time.process_time() - started
        after = state_document(engine.schema, step.state, step.state.ids.tolist(), with_map=False)["entities"]
        said, truth = ({each["id"]: each for each in listed} for listed in (after, pit.step(things, actions)))
        wrong += sum(said.get(each["id"]) != truth.get(each["id"]) for each in things)
        heads = [cell_of(each) for each in after if each["kind"] == "head"]
        invalid += len(heads) - len(set(heads) - pit.walls)
        records, overruled, things = records + len(things), overruled + step.overruled, pit.restocked(things, after)
        if tick % 500 == 0 or tick == ticks:
            print(
                f"{players:,} players, {tick:,} ticks: {1 - wrong / records:.3%} of {records:,} records exact, "
                f"{invalid:,} heads in a wall or in another head, {overruled:,} records overruled by the selector, "
                f"{tick / seconds:.1f} ticks a second of the engine's CPU",
                flush=True,
            )


def _cells(image: Image.Image) -> Floats:
    pixels = np.asarray(image, float)[::-1]
    return pixels.reshape(len(pixels) // CELL, CELL, -1, CELL, 3).swapaxes(1, 2).reshape(-1, 3 * CELL**2)


def _labels(state: State) -> Ints:
    """For each cell, its ground, the kind of what is on it, and a head's facing."""
    assert isinstance(state.terrain, GridMap)
    labels = state.terrain.layers[0].astype(np.int64)
    labels[state.xy[:, 1], state.xy[:, 0]] = 2 + 4 * state.kinds + state.fields[:, 0]
    return np.ravel(labels)


def read_back(folder: Path) -> None:
    """The parser takes the label of the nearest cell among the game's own frames of the training episodes."""
    frames = {
        name: [
            (line, path)
            for line in Recording(folder / f"{name}.jsonl")
            if (path := folder / name / f"{line.episode}_{line.tick}.png").exists()
        ]
        for name in ("film", "test_film")
    }
    known: dict[bytes, int] = {}
    for line, path in frames["film"]:
        known |= zip(map(bytes, _cells(Image.open(path))), _labels(line.state).tolist(), strict=True)
    templates, labels = np.array(list(map(np.frombuffer, known))), np.array(list(known.values()))
    look, is_right, is_taken = Look.load(folder / "look"), [], []
    for line, _ in frames["test_film"]:
        nearest = (np.square(templates).sum(1) - 2 * _cells(look.draw(line.state)) @ templates.T).argmin(1)
        is_right += (labels[nearest] == _labels(line.state)).tolist()
        is_taken += (_labels(line.state) >= 2).tolist()
    print(
        f"read back: {np.mean(is_right):.4f} of {len(is_right):,} cells, "
        f"{np.mean(is_right, where=is_taken):.4f} of those with an entity"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, default=Path("build/games"))
    parser.add_argument("--players", type=int, default=1_024)
    parser.add_argument("--ticks", type=int, default=10_000)
    options = parser.parse_args()
    torch.set_num_threads(1)
    read_back(options.work / "snake")
    endure(LearnedEngine.load(options.work / "snake" / "engine"), options.players, options.ticks)


if __name__ == "__main__":
    main()
