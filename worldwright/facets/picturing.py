"""Pictures of a world."""

from typing import TYPE_CHECKING, Unpack

from worldwright import inputs
from worldwright.facets.handle import Handle, When
from worldwright.inputs import checking

if TYPE_CHECKING:
    pass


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
