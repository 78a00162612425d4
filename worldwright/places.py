"""Named places: those to write on a map, and those that fit a search."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel, Field
from rapidfuzz import fuzz

from world_record.catalogue import KINDS
from world_record.features import FeatureSource, Intent, WorldObject
from world_record.geometry import Box, Point, project_on_path
from world_record.plan_edits import Intend

if TYPE_CHECKING:
    from worldwright.simulation.frame import Presence

LANDMARKS_M = 3_000
INHABITANTS_M = 200
"""Generated names never end, so a search has two horizons: one for places, one for people and buildings."""
MOST_STORED = 20_000
_CLOSE_SPELLING = 80
_SHORTEST_MISSPELT = 4


class Place(BaseModel, frozen=True):
    id: str
    kind: str
    name: str | None
    at: Point = Field(description="Of a line, its point nearest to where was asked.")
    radius: float | None = None
    intended: bool = Field(False, description="Whether it is an intent, and `id` the intent's.")

    @classmethod
    def of(cls, item: WorldObject, near: Point) -> Self:
        at = project_on_path(near, item.path)[0] if item.path else item.at
        return cls(id=item.id, kind=item.kind, name=item.name, at=at, radius=item.radius)


def places_around(seen: "Presence", centre: Point, reach_m: float, limit: int) -> list[Place]:
    """The named places in a square: settlements first, then the nearest."""
    landmarks = seen.land.landmarks(Box.around(centre, reach_m))
    named = (Place.of(item, centre) for item in landmarks if item.name and item.family != "creature")
    places = _one_of_each(named, centre)
    return sorted(places, key=lambda place: "settlement" not in KINDS[place.kind].groups)[:limit]


def search(seen: "Presence", stored: FeatureSource, words: str, near: Point, limit: int) -> list[Place]:
    """What has that name or kind, the best fit first. Hand-named things and intents are found at any distance."""
    wanted = words.strip().casefold()
    kinds = [kind.name for kind in KINDS.values() if wanted in (kind.name, *kind.words)]
    items = [
        *map(seen.shown, stored.objects(named=True, limit=MOST_STORED)),
        *map(seen.shown, stored.objects(kinds=kinds) if kinds else ()),
        *map(seen.shown, seen.land.landmarks(Box.around(near, LANDMARKS_M))),
        *seen.objects(Box.around(near, INHABITANTS_M)),
    ]

    def misfit(name: str | None, kind: str) -> int | None:
        fit = _misfit(wanted, name.casefold()) if name else None
        return 3 if fit is None and kind in kinds else fit

    fitting = (Place.of(item, near) for item in items if misfit(item.name, item.kind) is not None)
    places = _one_of_each(fitting, near)
    met = {(place.name, place.kind) for place in places}
    wished = (place for place in _wishes(stored.intents()) if (place.name, place.kind) not in met)
    places += [place for place in wished if misfit(place.name, place.kind) is not None]
    return sorted(places, key=lambda place: misfit(place.name, place.kind) or 0)[:limit]


def _misfit(wanted: str, name: str) -> int | None:
    """0 for the very name, and more the looser the fit."""
    if wanted in name:
        return 0 if wanted == name else 1 if f" {wanted}" in f" {name}" else 2
    is_long = min(len(wanted), len(name)) >= _SHORTEST_MISSPELT
    return 4 if is_long and fuzz.partial_ratio(wanted, name) >= _CLOSE_SPELLING else None


def _one_of_each(places: Iterable[Place], near: Point) -> list[Place]:
    """Nearest first. A generated river or road comes in stretches of one name, and the nearest stands for all."""
    kept: dict[object, Place] = {}
    for place in sorted(places, key=lambda place: (math.dist(place.at, near), place.id)):
        is_stretch = place.name and KINDS[place.kind].family == "line"
        kept.setdefault((place.kind, place.name) if is_stretch else place.id, place)
    return list(kept.values())


def _wishes(intents: Iterable[Intent]) -> list[Place]:
    return [
        Place(id=intent.id, kind=wish.kind, name=wish.name, at=wish.at, radius=wish.radius_m, intended=True)
        for intent in intents
        if isinstance(wish := intent.edit, Intend)
    ]
