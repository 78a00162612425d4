"""A recording for the Logic Engine to learn from, an episode to a piece."""

import shutil
from functools import partial
from importlib.metadata import version
from itertools import chain, repeat
from pathlib import Path

from pydantic import BaseModel, Field

from world_record.errors import InputError
from worldwright.baking.crews import Crew
from worldwright.baking.tray import Progress, Tray


class RecordingJob(BaseModel, frozen=True, extra="forbid"):
    episodes: int = Field(16, ge=1, le=100_000)
    ticks: int = Field(200, ge=2, le=5_000)
    creatures: int = Field(300, ge=1, le=2_000)
    seed: int = Field(0, ge=0, le=2**32)


def bake_recording(
    path: Path, job: RecordingJob, crew: Crew, *, replace: bool = False, progress: Progress | None = None
) -> None:
    """The episodes wait in a folder beside the file until all are there."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; a recording is one file")
    folder = path.with_name(f"{path.name}.bake")
    pieces = {f"{number}.jsonl": partial(_record, job, number) for number in range(job.episodes)}
    tray = Tray(folder, {"release": version("worldwright"), **job.model_dump()}, replace=replace)
    tray.fill(pieces, crew, progress)
    with (folder / "all").open("wb") as whole:
        for number, name in enumerate(pieces):
            with (folder / name).open("rb") as episode:
                if number:
                    episode.readline()  # the schema again
                shutil.copyfileobj(episode, whole)
    (folder / "all").replace(path)
    shutil.rmtree(folder)


def _record(job: RecordingJob, number: int, folder: Path) -> None:
    from logic_engine.recorder import write_recording
    from logic_engine.world.recordings import episode
    from logic_engine.world.slots import RECORD_SCHEMA

    # Empty episodes write nothing, and give this one its number.
    episodes = chain(repeat((), number), [episode(job.seed + number, job.creatures, job.ticks)])
    write_recording(folder / f"{number}.jsonl", RECORD_SCHEMA, episodes)
