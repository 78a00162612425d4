"""Pictures of a world on a server."""

from typing import TYPE_CHECKING, Unpack

from renderer.choices import RendererName
from worldwright.client.handle import RemoteHandle
from worldwright.client.looking import kinds_on
from worldwright.facets.handle import When

if TYPE_CHECKING:
    from worldwright.picturing.local import LocalCamera


class RemotePicturing(RemoteHandle):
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
        """Up to a span of 128 m a server gives the player's view."""
        return self.view(x, y, span, size, labels=labels, **when)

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
        return self._get("/view.png", x=x, y=y, span=span, size=size, renderer=renderer, labels=labels, **when).content

    def tile_ground(self, tx: int, ty: int, *, version: int | None = None) -> bytes:
        return self._get(f"/tiles/{tx}/{ty}/ground.safetensors", version=version).content

    def camera(self, renderer: RendererName = "unet", span: float = 32, size: int = 256) -> "LocalCamera":
        """Draws the views of a live session on this machine."""
        from worldwright.picturing.local import LocalCamera

        def ground(tx: int, ty: int, version: int) -> bytes:
            return self.tile_ground(tx, ty, version=version)

        return LocalCamera(ground, lambda: kinds_on(self._http), renderer, span, size)
