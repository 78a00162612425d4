"""Pictures and videos of a world."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from pydantic import PositiveInt, TypeAdapter

from renderer.choices import WIDEST_VIEW_M, RendererName
from world_record.errors import InputError
from world_record.geometry import Point
from worldwright import inputs
from worldwright.facets.handle import Handle, When
from worldwright.inputs import checking
from worldwright.picturing.settings import Lens, Picture

if TYPE_CHECKING:
    from PIL.Image import Image

_EVERY = TypeAdapter(PositiveInt)


class Picturing(Handle):
    def map(
        self,
        x: float = 0,
        y: float = 0,
        span: float = 1024,
        size: int = 768,
        *,
        labels: bool = False,
        **when: Unpack[When],
    ) -> bytes:
        """A PNG, `size` pixels square, of the `span` metres around (x, y)."""
        with checking("map"):
            view = inputs.MapView(x=x, y=y, span=span, size=size)
        return self.seen(**when).picture(view.x, view.y, view.span, view.size, labels=labels)

    def view(
        self,
        x: float = 0,
        y: float = 0,
        span: float = 32,
        size: int = 512,
        *,
        renderer: RendererName = "reference",
        labels: bool = False,
        **when: Unpack[When],
    ) -> bytes:
        """A PNG of what a player sees there. Beyond a span of 128 m, `reference` draws the map."""
        with checking("view"):
            asked = Picture(x=x, y=y, span=span, size=size, renderer=renderer)
        if asked.span > WIDEST_VIEW_M:
            return self.map(x, y, span, size, labels=labels, **when)
        from worldwright.picturing.staging import close_view
        from worldwright.simulation.frame import Frame

        seen = self.seen(**when)
        return close_view(seen, seen.tick if isinstance(seen, Frame) else self.tick, asked, labels)

    def tile_ground(self, tx: int, ty: int, *, version: int | None = None) -> bytes:
        """A tile's heights, water, biomes, cover and walkable cells as safetensors, for a client that draws."""
        from worldwright.picturing.ground import packed

        with checking("tile"):
            tile = inputs.TILE.validate_python((tx, ty))
        return packed(self._services.lands.tile(self.land(version), tile))

    def record(
        self,
        out: str | Path,
        *,
        follow: str | None = None,
        at: Point | None = None,
        start: When | None = None,
        end: When | None = None,
        renderer: RendererName = "reference",
        span: float = 32,
        size: int = 512,
        every: int = 1,
        progress: Callable[[int, int], None] | None = None,
    ) -> int:
        """Writes an MP4 of one tick in `every`, and returns its number of frames. `progress` is told both counts.

        The camera follows an id or a name, or stays `at` a place; with neither it follows the first player.
        `start` and `end` each give a `version`, a `tick` or both. Without them it is the whole history.
        """
        from worldwright.picturing import film, video

        with checking("video"):
            lens = Lens(renderer=renderer, span=span, size=size)
            (place,) = inputs.POINTS.validate_python([at or (0, 0)])
        with checking("every"):
            every = _EVERY.validate_python(every)
        if follow is not None and at is not None:
            raise InputError("the camera can follow someone or stay at a place, but not both")
        video.check_video(Path(out), lens.size)
        with self._services.lives.standing_still(self.id):
            world = self._now()
        given = [(each.get("version"), each.get("tick")) for each in (start or {}, end or {})]
        first, last = (film.When(*self._store.timeline.moment(world, *each)) for each in given)
        first = film.When(0, 0) if given[0] == (None, None) else first
        stretch = film.Film(self._services, world, first, last, every)
        subject = None if at else stretch.subject(follow)

        def images() -> Iterator["Image"]:
            for done, image in enumerate(
                stretch.images(lens, subject.at if subject else place, subject.id if subject else None), 1
            ):
                yield image
                if progress:
                    progress(done, stretch.frames)

        return video.write_video(Path(out), images(), lens.size)
