"""One export, checked and tied to its moment before any of it is written."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from renderer.exports.formats import Format
from renderer.exports.options import ExportOptions
from renderer.exports.output import Output

if TYPE_CHECKING:
    from renderer.exports.subject import Subject
    from worldwright.simulation.frame import Frame

CACHE_BYTES = 8 * 2**20
"""An export has a cache of its own, so that it does not push out the tiles that players are looking at."""

Progress = Callable[[float], None]


@dataclass(frozen=True)
class Export:
    name: str
    format: Format
    options: ExportOptions
    frame: "Frame"
    world: Mapping[str, Any]

    def write(self, folder: Path, progress: Progress | None = None) -> Output:
        output = Output(folder, self.name, self.format.name)
        self.format.write(self.subject(progress), output)
        return output

    def subject(self, progress: Progress | None = None) -> "Subject":
        from renderer.exports.subject import Subject
        from worldwright.streaming.caches import LandCaches

        sources = replace(self.frame.land.sources, memo=LandCaches(CACHE_BYTES))
        about = {**self.world, "version": self.frame.version, "tick": self.frame.tick}
        return Subject(sources, self.options, about, self.frame.among, progress or (lambda share: None))
