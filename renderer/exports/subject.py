"""What is exported: one box of one moment of a world, read a window at a time so that memory stays bounded."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Any, Self

import numpy as np
import shapely

from compiler.contents import contents_of
from compiler.sources import Sources
from renderer.exports.options import ExportOptions
from world_record.features import WorldObject
from world_record.geometry import Box, Point

WINDOW_M = 512


@dataclass(frozen=True)
class Subject:
    sources: Sources
    options: ExportOptions
    about: Mapping[str, Any]
    """The world's id, name, version and tick."""
    living: Callable[[list[WorldObject], Box], list[WorldObject]]
    """Takes what was made or generated in a box, and returns it with the creatures that are there now."""
    progress: Callable[[float], None]
    """Is told the share that is done. It may raise, to cancel."""

    @property
    def box(self) -> Box:
        return self.options.box

    def stage(self, start: float, end: float) -> Self:
        """The same, for work that takes the progress from one share to another."""
        return replace(self, progress=lambda share: self.progress(start + share * (end - start)))

    def windows(self) -> Iterator[Box]:
        box = self.box
        across, up = (
            pairwise(np.linspace(low, high, math.ceil((high - low) / WINDOW_M) + 1).tolist())
            for low, high in ((box.x0, box.x1), (box.y0, box.y1))
        )
        windows = [Box(x0, y0, x1, y1) for (y0, y1), (x0, x1) in product(up, across)]
        for done, window in enumerate(windows, start=1):
            yield window
            self.progress(done / len(windows))

    def objects(self) -> Iterator[WorldObject]:
        """Whatever touches the box, once each. Plants are too many to remember, so each has one window as its own."""
        seen: set[str] = set()
        for window in self.windows():
            contents = contents_of(self.sources, window)
            things = [item for item in self.living(contents.things, window) if item.id not in seen]
            seen.update(item.id for item in things)
            plants = (plant.as_object() for plant in contents.plants if _falls_in(plant.at, window, self.box))
            yield from filter(self.owns, (*things, *plants))

    def owns(self, item: WorldObject) -> bool:
        """Of the pieces of a larger box, exactly one owns each object."""
        if self.options.part_of is None:
            return True
        whole, anchor = Box(*self.options.part_of), item.at
        if item.path:
            anchor = shapely.shortest_line(shapely.LineString(item.path), shapely.box(*whole)).coords[0]
        return _falls_in(anchor, self.box, whole)


def _falls_in(point: Point, part: Box, whole: Box) -> bool:
    """A part has its west and south edges, and what lies beyond the edges that it shares with the whole."""
    return (
        (part.x0 <= point[0] or part.x0 <= whole.x0)
        and (point[0] < part.x1 or part.x1 >= whole.x1)
        and (part.y0 <= point[1] or part.y0 <= whole.y0)
        and (point[1] < part.y1 or part.y1 >= whole.y1)
    )
