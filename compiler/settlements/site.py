"""What a settlement's layout is made from. Places are in metres from its centre until they become members."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from compiler.points import Points
from compiler.surface import Surface
from compiler.terrain import Terrain
from compiler.traits import number, radius_of, seed_of
from planner.chance import between, pick, roll
from planner.noise import Floats, Mask, ramp
from planner.portable import hypot
from world_record.angles import bearing, sin_cos
from world_record.catalogue import KINDS
from world_record.features import MEMBER_MARK, WorldObject
from world_record.geometry import Point, path_middle
from world_record.reach import BLEND_M, origin_of

LEAST_RADIUS_M = 22
PATTERNS = ("linear", "radial", "grid")
SHORE_MARGIN_M = 2.5
DEEPEST_DENT = 0.2
"""As a share of the radius."""


@dataclass(frozen=True)
class Site:
    area: WorldObject
    terrain: Terrain
    seed: int
    radius_m: float
    pattern: str
    entrances: tuple[float, ...]
    """The headings from the centre at which roads meet the rim."""
    walled: bool

    @classmethod
    def of(cls, area: WorldObject, terrain: Terrain) -> Self:
        seed, given = seed_of(area), area.attributes
        pattern = given.get("street_pattern")
        if pattern not in PATTERNS:
            pattern = pick(("radial", "grid"), seed, "pattern") if area.kind == "town" else "radial"
        entrances = given.get("entrances")
        if not (isinstance(entrances, list | tuple) and entrances):
            entrances = _own_entrances(seed, pattern)
        walled = given.get("walled", area.kind == "town") is True
        return cls(area, terrain, seed, max(radius_of(area), LEAST_RADIUS_M), pattern, tuple(entrances), walled)

    @property
    def is_town(self) -> bool:
        return self.area.kind == "town"

    @property
    def trade(self) -> object:
        return self.area.attributes.get("trade", "market" if self.is_town else "farming")

    @property
    def density(self) -> float:
        return number(self.area, "density", 1, 0, 1)

    @property
    def core_m(self) -> float:
        """The radius for which the square and the streets are shaped, so that they stay put when it is resized."""
        if (origin := self.area.origin) is None:
            return min(self.radius_m, KINDS[self.area.kind].radius)
        planned_m = (origin.x1 - origin.x0) / 2 - BLEND_M
        if math.isclose(planned_m, self.radius_m):
            return self.radius_m
        return min(max(planned_m, LEAST_RADIUS_M), 2 * self.radius_m)

    @property
    def square_m(self) -> float:
        """The radius of the square."""
        return min(max(0.14 * self.core_m, 6.0), 16.0)

    def roll(self, *purpose: object) -> float:
        return roll(self.seed, *purpose)

    def between(self, low: float, high: float, *purpose: object) -> float:
        return between(low, high, self.seed, *purpose)

    def dented(self, places: Floats) -> Floats:
        """Places drawn in towards the centre between the entrances, so that no settlement is a perfect circle."""
        headings = heading_along(places)
        waves = sum(
            sin_cos(lobes * headings + math.degrees(self.between(0, 7, "dent", lobes)))[0] for lobes in (1, 2, 3)
        )
        from_entrance = np.abs((headings[:, None] - np.array(self.entrances) + 180) % 360 - 180).min(axis=1)
        dent = DEEPEST_DENT * np.clip(0.45 + 0.33 * waves, 0, 1) * ramp(from_entrance, 6, 45)
        return np.asarray(places * (1 - dent * np.minimum(hypot(*places.T) / self.core_m, 1))[:, None])

    def ground(self, places: Floats) -> Surface:
        return self.terrain.sample(Points.of(places.reshape(-1, 2) + self.area.at))

    def is_wet(self, places: Floats) -> Mask:
        ground = self.ground(places)
        return ground.wet | (ground.shore_m < SHORE_MARGIN_M)

    def placed(
        self, role: str, kind: str, place: Floats, name: str | None = None, radius: float | None = None, **traits: Any
    ) -> WorldObject:
        return self._member(role, kind, traits, at=self._in_world(place), name=name, radius=radius)

    def line(self, role: str, kind: str, line: Floats, name: str | None = None, **traits: Any) -> WorldObject:
        path = tuple(self._in_world(place) for place in line)
        middle = np.subtract(path_middle(path), self.area.at)
        return self._member(role, kind, traits, at=self._in_world(middle), path=path, name=name)

    def _member(self, role: str, kind: str, traits: dict[str, Any], **fields: Any) -> WorldObject:
        rounded = {
            name: round(float(value), 2) if isinstance(value, float) else value for name, value in traits.items()
        }
        if "heading" in rounded:
            rounded["heading"] = round(rounded["heading"] % 360, 2) % 360
        area = self.area
        member = WorldObject(
            id=area.id + MEMBER_MARK + role, kind=kind, parent=area.id, rank=area.rank, attributes=rounded, **fields
        )
        return member.model_copy(update={"origin": origin_of(member)})

    def _in_world(self, place: Floats) -> Point:
        (x, y), east, north = self.area.at, round(float(place[0]), 2), round(float(place[1]), 2)
        return round(x + east, 6), round(y + north, 6)


def toward(headings: Floats | float, distances_m: Floats | float = 1) -> Floats:
    """The places at some headings and distances from the centre."""
    east, north = sin_cos(headings)
    return np.stack(np.broadcast_arrays(east * distances_m, north * distances_m), axis=-1)


def heading_along(vectors: Floats) -> Floats:
    return np.asarray(bearing(vectors[..., 0], vectors[..., 1]))


def _own_entrances(seed: int, pattern: str) -> list[float]:
    count = {"linear": 2, "radial": 3, "grid": 4}[pattern]
    first, wander = between(0, 360, seed, "entrance"), 0 if pattern == "grid" else 20
    return [(first + 360 * n / count + between(-wander, wander, seed, "entrance", n)) % 360 for n in range(count)]
