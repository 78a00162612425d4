"""An area of any size, compiled and exported as a grid of pieces that fit together."""

import math
import threading
from collections.abc import Callable
from functools import partial
from importlib.metadata import version as release_of
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, Field, model_validator

from renderer.exports.formats import format_named
from renderer.exports.options import Corners, Engine, ExportOptions, Finite
from world_record.errors import NotFoundError
from world_record.geometry import REGION_M
from worldwright.baking.crews import Crew
from worldwright.baking.tray import Progress, Tray, read_manifest
from worldwright.errors import BakeError
from worldwright.inputs import checking
from worldwright.studio import Studio
from worldwright.world import World

MAX_PIECES = 100_000
FLAT_RANGE_M = 1.0
_ROUNDING = 1e-9


class AreaJob(BaseModel, frozen=True, extra="forbid"):
    bbox: Corners
    format: str = "glb"
    piece: Finite = Field(REGION_M, ge=16, le=8_192, description="Metres along the side of one piece.")
    resolution: float | None = None
    preset: Engine | None = None
    height_range: tuple[Finite, Finite] | None = None

    @model_validator(mode="after")
    def _can_be_cut(self) -> Self:
        if self.bbox[0] >= self.bbox[2] or self.bbox[1] >= self.bbox[3]:
            raise ValueError("bbox runs from south-west to north-east: x0 < x1 and y0 < y1")
        if (count := math.prod(self._grid)) > MAX_PIECES:
            raise ValueError(f"that makes {count:,} pieces, and the limit is {MAX_PIECES:,}; make them larger")
        return self

    def boxes(self) -> dict[str, Corners]:
        """By name, counted from the north-west corner as engines count tiles."""
        (west, south, east, north), (across, down) = self.bbox, self._grid
        xs = [*(west + column * self.piece for column in range(across)), east]
        ys = [*(north - row * self.piece for row in range(down)), south]
        return {f"land_x{x}_y{y}": (xs[x], ys[y + 1], xs[x + 1], ys[y]) for y in range(down) for x in range(across)}

    @property
    def _grid(self) -> tuple[int, int]:
        west, south, east, north = self.bbox
        across, down = (max(1, math.ceil(side / self.piece - _ROUNDING)) for side in (east - west, north - south))
        return across, down


class Baked(NamedTuple):
    version: int
    pieces: int
    made: int
    """The others were there already."""


class _Source(NamedTuple):
    """How any process finds the world."""

    db: str
    world_id: str
    release: str


def bake_area(
    db: str | Path,
    world: str,
    folder: Path,
    job: AreaJob,
    hire: Callable[[], Crew],
    *,
    version: int | str | None = None,
    replace: bool = False,
    progress: Progress | None = None,
) -> Baked:
    """Without `version`, an unfinished bake in the folder goes on at its own. `hire` is called once all is checked."""
    chosen, boxes = format_named(job.format), job.boxes()
    terms = job.model_dump(include={"resolution", "preset", "height_range"}, exclude_none=True)
    with checking("bake"):
        chosen.check(ExportOptions(bbox=next(iter(boxes.values())), part_of=job.bbox, **terms))
    with Studio(db) as studio:
        opened = studio.open(world)
        source, moment = _Source(_address(db), opened.id, release_of("worldwright")), _moment(opened, folder, version)
    about = {"release": source.release, "world": opened.id, **moment, **job.model_dump(exclude_none=True)}
    tray, crew = Tray(folder, about, replace=replace), hire()
    try:
        if "height_range" in chosen.options and not job.height_range:
            # Neighbours share their border rows only under one range, so the whole area is measured first.
            surveys = {name: partial(_survey, source, box, terms | moment) for name, box in boxes.items()}
            lows, highs = zip(*tray.measure(surveys, crew, _in_pass(0, progress)), strict=True)
            terms["height_range"] = min(lows), max(highs) if max(highs) > min(lows) else min(lows) + FLAT_RANGE_M
            progress = _in_pass(1, progress)
        terms |= moment | {"part_of": job.bbox}
        pieces = {name: partial(_export, source, name + chosen.endings[0], box, terms) for name, box in boxes.items()}
        return Baked(moment["version"], len(pieces), tray.fill(pieces, crew, progress))
    finally:
        if own := _studios.pop(source.db, None):
            own.close()


def _address(db: str | Path) -> str:
    """Workers have other working folders."""
    text = str(db)
    path = text.removeprefix("sqlite:///")
    return text if "://" in path else str(Path(path).expanduser().resolve())


def _moment(world: World, folder: Path, version: int | str | None) -> dict[str, Any]:
    earlier = read_manifest(folder)
    if earlier and not earlier.finished and earlier.job.get("world") == world.id:
        begun = {name: earlier.job.get(name) for name in ("version", "tick")}
        if version is None or world.version_of(str(version)) == begun["version"]:
            return begun
    when = world.when(None if version is None else str(version))
    return dict(zip(("version", "tick"), world.moment(when.get("version"), when.get("tick")), strict=True))


def _in_pass(number: int, progress: Progress | None) -> Progress | None:
    return progress and (lambda done, total: progress(number * total + done, 2 * total))


_studios: dict[str, Studio] = {}
_opening = threading.Lock()


def _open(source: _Source) -> World:
    """A worker keeps its Studio from piece to piece."""
    if (release := release_of("worldwright")) != source.release:
        raise BakeError(f"a worker has Worldwright {release}, and this command is from {source.release}")
    with _opening:
        if source.db not in _studios:
            _studios[source.db] = Studio(source.db)
        studio = _studios[source.db]
    try:
        return studio.get(source.world_id)
    except NotFoundError:
        raise BakeError(f"a worker does not find the world in {studio.database}; is that its database too?") from None


def _survey(source: _Source, box: Corners, terms: dict[str, Any]) -> tuple[float, float]:
    return _open(source).height_range(box, **terms)


def _export(source: _Source, name: str, box: Corners, terms: dict[str, Any], folder: Path) -> None:
    _open(source).export(folder / name, box, **terms)
