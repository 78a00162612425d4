"""Brings one side's changes since a common base to the other side, attribute by attribute."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from world_record.features import Feature, Prefab, Removal, WorldObject
from world_record.motion import Motion
from worldwright.history.fields import ATTRIBUTE, alike, fields_of, same_features
from worldwright.history.shapes import Side
from worldwright.history.world_at import WorldAt, is_generated

EXISTS, PLACE = "exists", "place"


class Three(NamedTuple):
    base: Any
    ours: Any
    theirs: Any


class Clash(NamedTuple):
    subject: Feature
    attribute: str
    values: Three


class _Merged(NamedTuple):
    stored: Feature | None
    """What the record is to hold."""
    seen: Feature | None
    sides: Three
    """How each side saw it."""


class ThreeWay:
    """`settle` is asked about each clash. Members of an area are compared as if every side's area stood alike."""

    def __init__(self, base: WorldAt, ours: WorldAt, theirs: WorldAt, settle: Callable[[Clash], Side]) -> None:
        self._worlds = base, ours, theirs
        self._settle = settle
        self._merged: dict[str, _Merged | None] = {}
        self._waiting: list[str] = []

    def writes(self) -> dict[str, Feature | None]:
        """What our side must store, by id."""
        base, ours, theirs = self._worlds
        ids = base.ids_that_may_differ(theirs)
        ours.features.load(ids)
        self._waiting = [each for each in ids if not same_features(base.features.get(each), theirs.features.get(each))]
        for feature_id in self._waiting:  # it grows by the members of the areas that change
            self._merge(feature_id)
        results = {each: merged.stored for each, merged in self._merged.items() if merged}
        return {each: result for each, result in results.items() if not same_features(ours.features.get(each), result)}

    def _merge(self, feature_id: str) -> _Merged | None:
        """None for what no side has stored."""
        if feature_id not in self._merged:
            self._merged[feature_id] = None
            stored = Three(*(world.features.get(feature_id) for world in self._worlds))
            if any(stored):
                self._merged[feature_id] = merged = self._within_its_area(feature_id, stored)
                if _is_area(*merged.sides) and not all(_stand_alike(side, merged.seen) for side in merged.sides):
                    self._waiting += [
                        each.id for world in self._worlds[1:] for each in world.features.children(feature_id)
                    ]
        return self._merged[feature_id]

    def _within_its_area(self, feature_id: str, stored: Three) -> _Merged:
        seen = self._seen(feature_id, stored)
        parent_id = next(filter(None, (getattr(side, "parent", None) for side in stored)), None)
        area = self._merge(parent_id) if parent_id else None
        if area is None:
            return _Merged(*self._reconciled(feature_id, stored, seen), seen)
        if area.seen is None:
            return _Merged(None, None, seen)
        if area.sides.ours is None or area.sides.theirs is None:
            keeper = 1 if area.sides.ours else 2
            return _Merged(stored[keeper], seen[keeper], seen)
        moved = (Three(*map(_carried, each, area.sides, [area.seen] * 3)) for each in (stored, seen))
        return _Merged(*self._reconciled(feature_id, *moved), seen)

    def _seen(self, feature_id: str, stored: Three) -> Three:
        """A generated object that has given way on one side, to a reroll say, has not been removed by that side."""
        seen = [world.seen(feature_id, generated=is_generated(*stored)) for world in self._worlds]
        if is_generated(*stored):
            unedited = [each for each, kept in zip(seen, stored, strict=True) if kept is None]
            stand_in = next(filter(None, [seen[0], *unedited, *seen]), None)
            seen = [each if each or kept else stand_in for each, kept in zip(seen, stored, strict=True)]
        return Three(*seen)

    def _reconciled(self, feature_id: str, stored: Three, seen: Three) -> tuple[Feature | None, Feature | None]:
        ours, theirs = (stored.ours, seen.ours), (stored.theirs, seen.theirs)
        if seen.ours is None or seen.theirs is None:
            if seen.ours is None and seen.theirs is None:
                return ours if stored.ours or not stored.theirs else theirs
            keeping, removing, keeper = (ours, theirs, 1) if seen.ours else (theirs, ours, 2)
            if seen.base is None:
                return keeping
            if same_features(seen.base, keeping[1]) and not self._has_new_work_inside(feature_id, keeper):
                return removing
            clash = Clash(keeping[1], EXISTS, Three(*(side is not None for side in seen)))
            return ours if self._settle(clash) == "ours" else theirs
        if same_features(stored.base, stored.theirs) or same_features(stored.ours, stored.theirs):
            return ours
        if same_features(stored.base, stored.ours):
            return theirs
        if isinstance(seen.ours, WorldObject):
            merged = self._by_attribute(seen, stored.ours or stored.theirs)
            return merged, merged
        if isinstance(seen.ours, Prefab):
            clash = Clash(seen.ours, "parts", Three(*(fields_of(side).get("parts") for side in seen)))
            return ours if self._settle(clash) == "ours" else theirs
        return ours

    def _by_attribute(self, seen: Three, pinned: WorldObject) -> WorldObject:
        base, ours, theirs = map(_mergeable, seen)
        merged = {}
        for name in ours | theirs:
            values = Three(base.get(name), ours.get(name), theirs.get(name))
            if alike(values.base, values.theirs) or alike(values.ours, values.theirs):
                merged[name] = values.ours
            elif alike(values.base, values.ours):
                merged[name] = values.theirs
            else:
                side = self._settle(Clash(seen.ours, name.removeprefix(ATTRIBUTE), values))
                merged[name] = getattr(values, side)
        own = merged.pop(PLACE) | {name: merged.pop(name) for name in ("name", "radius", "locked")}
        attributes = {name.removeprefix(ATTRIBUTE): value for name, value in merged.items() if value is not None}
        return pinned.model_copy(update=own | {"attributes": attributes})

    def _has_new_work_inside(self, area_id: str, side: int) -> bool:
        """To have removed some of an area's members is no reason to keep the rest."""
        members: Iterable[Feature] = self._worlds[side].features.children(area_id)
        kept = (member for member in members if not isinstance(member, Removal))
        return any(not same_features(self._worlds[0].features.get(member.id), member) for member in kept)


def _mergeable(item: WorldObject | None) -> dict[str, Any]:
    """A line's middle and its path go together."""
    if item is None:
        return {"locked": False}
    fields = fields_of(item)
    place = {name: fields.pop(name) for name in ("at", "path")}
    return fields | {PLACE: place}


def _is_area(*sides: Feature | None) -> bool:
    return any(isinstance(side, WorldObject) and side.family == "area" for side in sides)


def _stand_alike(first: Any, second: Any) -> bool:
    return bool(first and second and Motion.of_members(first, second).is_still)


def _carried(member: Feature | None, area: Any, merged_area: Any) -> Feature | None:
    if member is None or area is None or _stand_alike(area, merged_area):
        return member
    return Motion.of_members(area, merged_area).member(member)
