"""Long work on a server's world. It is done on this machine, with a copy that is thrown away."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from renderer.choices import RendererName
from world_record.geometry import Point
from worldwright.client.remembering import RemoteRemembering
from worldwright.exchange.options import ExportTerms
from worldwright.facets.handle import When
from worldwright.history.asking import View
from worldwright.history.shapes import Replayed, Rereading
from worldwright.history.world_at import Ref

if TYPE_CHECKING:
    from worldwright.history.replay.replaying import Stop
    from worldwright.world import World


class RemoteCopying(RemoteRemembering):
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
        with self._copy() as world:
            return world.record(
                out, follow=follow, at=at, start=start, end=end, renderer=renderer, span=span, size=size, every=every,
                progress=progress,
            )  # fmt: skip

    def time_lapse(
        self,
        file: str | Path,
        until: Ref = None,
        *,
        frames: int = 60,
        progress: "Callable[[Stop], None] | None" = None,
        **view: Unpack[View],
    ) -> Replayed:
        with self._copy() as world:
            return world.time_lapse(file, until, frames=frames, progress=progress, **view)

    def height_range(self, bbox: Sequence[float | str], **terms: Unpack[ExportTerms]) -> tuple[float, float]:
        with self._copy() as world:
            return world.height_range(bbox, **terms)

    def reinterpret(self, model: str, until: Ref = None) -> Iterator[Rereading]:
        """The model is called from this machine, with its keys."""
        from assistant.gateway import Gateway
        from worldwright.history.replay.rereading import reread

        return reread(self.history(1, self.version_of(until)), Gateway(model))

    @contextmanager
    def _copy(self) -> Iterator["World"]:
        from worldwright.studio import Studio

        with tempfile.TemporaryDirectory() as folder, Studio(Path(folder, "copy.db")) as studio:
            self.archive(archive := Path(folder, "copy.wwa"))
            yield studio.restore(archive)
