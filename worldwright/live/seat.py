"""One viewer's place in a world. It outlasts a dropped connection."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from worldwright.live.controls import Controls
from worldwright.live.protocol import Look, ViewerRecord
from worldwright.live.tables import Record, without_nulls


@dataclass(eq=False)
class Seat:
    name: str | None
    look: Look
    avatar: str | None = None
    id: str = field(default_factory=lambda: f"viewer-{secrets.token_hex(6)}")
    """An avatar carries it as an attribute, so that the seat can be made again after the server has restarted."""
    controls: Controls = field(default_factory=Controls)
    wake: Callable[[], None] | None = None
    """Tells its connection that there is news. It never waits. None while there is no connection."""
    away_since: float = field(default_factory=time.monotonic)
    _shown: tuple[object, Record] | None = None

    def record(self) -> Record:
        look, connected = state = self.look, self.wake is not None
        if self._shown is None or self._shown[0] != state:
            viewer = ViewerRecord(
                name=self.name,
                role="player" if self.avatar else "spectator",
                connected=connected,
                avatar=self.avatar,
                at=None if self.avatar else look.at,
                cursor=look.cursor,
                selection=look.selection,
            )
            self._shown = state, Record(self.id, without_nulls(viewer.model_dump(mode="json")))
        return self._shown[1]
