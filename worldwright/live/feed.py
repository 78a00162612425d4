"""What one connection is sent: a snapshot, and then the difference between what it has and the latest news.

Nothing is queued. A client that reads slowly gets fewer, larger deltas, and costs the server no more for it.
"""

import math
from typing import Any

from world_record.geometry import Box, Point, cell_of
from worldwright.live.protocol import SQUARE_M, TABLES, EditNotice, Join
from worldwright.live.seat import Seat
from worldwright.live.seating import News, Seating
from worldwright.live.tables import EMPTY, encode

CELLS_RADIUS_M = 64
MAX_EDITS_TOLD = 100
"""A viewer that is further behind is sent a snapshot with the last of them."""


def area_around(centre: Point, radius_m: float) -> Box:
    """The square that holds the centre, with enough rings of squares around it to reach that far."""
    x, y = cell_of(centre, SQUARE_M)
    rings = math.ceil(radius_m / SQUARE_M)
    return Box(*(index * SQUARE_M for index in (x - rings, y - rings, x + rings + 1, y + rings + 1)))


class Feed:
    def __init__(self, room: Seating, seat: Seat, join: Join) -> None:
        self._room, self._seat, self._join = room, seat, join
        self._tables = dict.fromkeys(TABLES, EMPTY)
        self._sent: News | None = None
        self._header: dict[str, Any] = {}

    def is_quick(self, news: News) -> bool:
        """Whether the next message needs no land read, and so can be made without a thread."""
        same_land = self._sent is not None and self._sent.frame.habitat is news.frame.habitat
        return same_land and self._header["area"] == self._area(news)

    def message(self, news: News, *, quick: bool = False) -> str | None:
        """None if the viewer would learn nothing. `quick` keeps the area where it is."""
        frame, sent = news.frame, self._sent
        area = self._header["area"] if quick else self._area(news)
        ack, left = news.acks.get(self._seat.id, (0, 0))
        header = {"tick": frame.tick, "version": frame.version, "playing": news.playing, "area": area}
        header |= {"ack": ack, "left": left}
        is_delta = sent is not None and sent.era == news.era and frame.version - sent.frame.version <= MAX_EDITS_TOLD
        edits = self._edits(frame.version)
        tables = self._tables | {"creatures": self._room.census.within(frame, area), "viewers": news.viewers}
        is_stale = not is_delta or area != self._header["area"] or any(_reaches(edit, area) for edit in edits)
        if self._join.objects and is_stale:
            tables["objects"] = self._room.scenery.objects(frame.version, area)
        if self._join.cells and not quick:
            tables["cells"] = self._room.scenery.cells(frame.terrain, area_around(area.centre, CELLS_RADIUS_M))
        parts = {name: table.since(self._tables[name] if is_delta else EMPTY) for name, table in tables.items()}
        parts["edits"] = encode([edit.model_dump() for edit in edits])
        parts["reports"] = encode(self._reports(news))
        if is_delta:
            parts = {name: text for name, text in parts.items() if text not in ("{}", "[]")}
        is_news = bool(parts) or header != self._header
        self._tables, self._sent, self._header = tables, news, header
        opening = encode({"type": "delta" if is_delta else "snapshot"} | header)[:-1]
        return opening + "".join(f',"{name}":{text}' for name, text in parts.items()) + "}" if is_news else None

    def _area(self, news: News) -> Box:
        look, avatar = self._seat.look, news.frame.creatures.get(self._seat.avatar or "")
        return area_around(avatar.at if avatar else look.at, look.radius)

    def _edits(self, version: int) -> list[EditNotice]:
        known = self._sent.frame if self._sent else self._join.since
        first = max(known.version if known else version, version - MAX_EDITS_TOLD) + 1
        return [self._room.scenery.notice(each) for each in range(first, version + 1)]

    def _reports(self, news: News) -> list[dict[str, Any]]:
        if self._sent:
            fresh = news.reports[max(0, len(news.reports) - news.reports_made + self._sent.reports_made) :]
        else:
            fresh = tuple(each for each in news.reports if self._join.since and each.tick > self._join.since.tick)
        return [report.model_dump() for report in fresh]


def _reaches(edit: EditNotice, area: Box) -> bool:
    return edit.tiles is None or not set(area.cells()).isdisjoint(edit.tiles)
