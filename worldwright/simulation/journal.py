"""What the ticks since the last save were made from, gathered for the store."""

import zlib
from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from logic_engine.state import Tie
from world_record.creatures import Report
from world_record.features import WorldObject
from world_record.store.timeline import Checkpoint, Passage, Run
from worldwright.simulation.simulation import Stride


class Inputs(BaseModel):
    """All that a run of ticks took from outside, edits apart."""

    actions: dict[int, dict[str, int]] = {}
    """By tick and avatar."""
    ties: dict[int, list[Tie]] = {}
    """By tick: how the engine settled choices so close that another machine might settle them otherwise."""
    joined: WorldObject | None = None
    left: str | None = None

    def encoded(self) -> bytes | None:
        written = self.model_dump_json(exclude_defaults=True)
        return None if written == "{}" else zlib.compress(written.encode())

    @classmethod
    def decoded(cls, body: bytes | None) -> "Inputs":
        return cls.model_validate_json(zlib.decompress(body)) if body else cls()


class Journal:
    def __init__(self, tick: int) -> None:
        self.first = self.last = tick
        self.checkpoints: list[Checkpoint] = []
        self.reports: list[Report] = []
        self._runs: list[tuple[Run, Inputs]] = []

    def __bool__(self) -> bool:
        return bool(self._runs or self.checkpoints)

    def note_visit(self, version: int, visit: Inputs) -> None:
        self._runs.append((Run(self.last, self.last, version, ""), visit))

    def note_stride(self, stride: Stride, version: int, engine: str, actions: Mapping[str, int]) -> None:
        run, inputs = Run(stride.first, stride.last, version, engine), Inputs()
        if self._runs and (before := self._runs[-1][0]).first < before.last and before.version == version:
            run, inputs = run._replace(first=before.first, engine=engine or before.engine), self._runs.pop()[1]
        if actions:
            inputs.actions[stride.first] = dict(actions)
        if stride.ties:
            inputs.ties[stride.first] = list(stride.ties)
        self._runs.append((run, inputs))
        self.last = stride.last

    def passage(self) -> Passage:
        runs: Sequence[Run] = [run._replace(inputs=inputs.encoded()) for run, inputs in self._runs]
        return Passage(self.first, self.last, runs, self.checkpoints, self.reports)
