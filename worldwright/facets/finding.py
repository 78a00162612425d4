"""Places by where they lie, and things by their names or ids."""

from collections.abc import Sequence
from typing import Unpack

from pydantic import BaseModel, Field

from world_record.features import WorldObject
from world_record.geometry import WORLD_EDGE_M, Point
from world_record.values import Id
from worldwright import places
from worldwright.facets.handle import Handle, When
from worldwright.inputs import WorldName, checking
from worldwright.places import Place

MAX_REACH_M = 8_192
MAX_LOOKED_UP = 1_000


class _Around(BaseModel, frozen=True):
    x: float = Field(0, ge=-WORLD_EDGE_M, le=WORLD_EDGE_M)
    y: float = Field(0, ge=-WORLD_EDGE_M, le=WORLD_EDGE_M)
    limit: int = Field(100, ge=1, le=1_000)
    version: int | None = Field(None, ge=0)


class PlaceQuery(_Around, frozen=True):
    reach: float = Field(2_048, gt=0, le=MAX_REACH_M, description="Metres from (x, y) to each side of the square.")


class SearchQuery(_Around, frozen=True):
    q: WorldName = Field(description="A name, part of one, or a kind.")


class Lookup(BaseModel, frozen=True, extra="forbid"):
    ids: list[Id] = Field(max_length=MAX_LOOKED_UP)
    version: int | None = Field(None, ge=0)
    preview: str | None = None


class Finding(Handle):
    def find_all(self, ids: Sequence[str], **when: Unpack[When]) -> list[WorldObject]:
        """Those of the objects that exist, in the order asked, all at one moment."""
        with checking("ids"):
            ids = Lookup(ids=list(ids)).ids
        return list(filter(None, map(self.seen(**when).find, ids)))

    def places(
        self, centre: Point = (0, 0), reach: float = 2_048, *, limit: int = 100, version: int | None = None
    ) -> list[Place]:
        """The named places within `reach` metres: settlements first, then the nearest. It compiles no tile."""
        with checking("places"):
            asked = PlaceQuery(x=centre[0], y=centre[1], reach=reach, limit=limit, version=version)
        return places.places_around(self.seen(asked.version), (asked.x, asked.y), asked.reach, asked.limit)

    def search(self, words: str, near: Point = (0, 0), *, limit: int = 100, version: int | None = None) -> list[Place]:
        """What has that name or kind: hand-made things and intents anywhere, generated ones around `near`."""
        with checking("search"):
            asked = SearchQuery(q=words, x=near[0], y=near[1], limit=limit, version=version)
        seen, stored = self.seen(asked.version), self._store.features(self._now(), asked.version)
        return places.search(seen, stored, asked.q, (asked.x, asked.y), asked.limit)
