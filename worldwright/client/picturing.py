"""Pictures of a world on a server."""

from typing import Unpack

from worldwright.client.handle import RemoteHandle
from worldwright.facets.handle import When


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
        return self._get("/view.png", x=x, y=y, span=span, size=size, labels=labels, **when).content
