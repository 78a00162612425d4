"""One version of one world, and the ways to name a version."""

import re
from typing import TYPE_CHECKING

from propcache.api import cached_property

from world_record.errors import InputError, NotFoundError
from world_record.features import Feature, Removal, WorldObject
from world_record.geometry import Point
from world_record.store.chronicle import Chronicle
from world_record.store.log import Entry
from world_record.store.named_checkpoints import NamedCheckpoints
from world_record.store.worlds import WorldRow
from worldwright.history.shapes import Revision, Subject

if TYPE_CHECKING:
    from worldwright.services import Services
    from worldwright.simulation.frame import Presence
    from worldwright.streaming.land import Land

Ref = int | str | None
"""A version's number or a checkpoint's name; `latest` or None for the newest; `NAME~3` for three before NAME."""

LATEST = "latest"
NUMBER = re.compile(r"v?(-?[0-9]{1,18})")
_STEPS_BACK = re.compile(r"(.*)~([0-9]{1,9})", re.DOTALL)


def read_ref(services: "Services", world: WorldRow, ref: Ref) -> tuple[int, int | None]:
    """The version and, for a checkpoint, its tick."""
    if not isinstance(ref, str):
        if isinstance(ref, bool) or not isinstance(ref, int | None):
            raise InputError(f"a version is a whole number or a checkpoint's name, not {ref!r:.40}")
        return world.checked(ref), None
    text, back = ref.strip(), 0
    if stepping := _STEPS_BACK.fullmatch(text):
        text, back = stepping[1].strip() or LATEST, int(stepping[2])
    if number := NUMBER.fullmatch(text):
        return world.checked(int(number[1]) - back), None
    if text.casefold() == LATEST:
        return world.checked(world.version - back), None
    named = NamedCheckpoints(services.store.database, world.key).get(text)
    return world.checked(named["version"] - back), None if back else named["tick"]


class WorldAt:
    def __init__(self, services: "Services", world: WorldRow, ref: Ref = None) -> None:
        self.services, self.world = services, world
        self.version, self._tick = read_ref(services, world, ref)
        self.features = services.store.features(world, self.version)
        self.chronicle = Chronicle(services.store.database, world, self.version)

    def at(self, ref: Ref) -> "WorldAt":
        return WorldAt(self.services, self.world, ref)

    @property
    def revision(self) -> Revision:
        return Revision(world=self.world.id, name=self.world.name, version=self.version)

    @cached_property
    def land(self) -> "Land":
        return self.services.lands.maker(self.world).land(self.features)

    @cached_property
    def presence(self) -> "Presence":
        """With the creatures where they had got to."""
        return self.services.lives.frame(self.world, self.version, self._tick)

    def entry(self, version: int | None = None) -> Entry:
        version = self.version if version is None else version
        found = self.services.store.history(self.world, version, version)
        if not found:
            raise NotFoundError(f"version {version} has no entry; the first change is version 1")
        return found[0]

    def seen(self, feature_id: str, *, generated: bool) -> Feature | None:
        """The feature as a designer knows it, whether the record or the generator holds it."""
        stored = self.features.get(feature_id)
        if stored is None and generated:
            return self.land.find(feature_id)
        return None if isinstance(stored, Removal) else stored

    def parted_from(self, other: "WorldAt") -> int:
        """The last version that the two share."""
        if self.world.key == other.world.key:
            return min(self.version, other.version)
        shared = self.chronicle.shared_with(other.chronicle)
        if shared < 0:
            raise InputError(
                f"{self.world.name!r} and {other.world.name!r} are different lands: neither is a fork of the other, "
                "and they were not made from the same seed and settings"
            )
        return shared

    def ids_that_may_differ(self, other: "WorldAt") -> list[str]:
        """Both sides fetch them, ready to be compared."""
        first = self.parted_from(other) + 1
        ids = list(dict.fromkeys([*other.chronicle.changed_ids(first), *self.chronicle.changed_ids(first)]))
        self.features.load(ids)
        other.features.load(ids)
        return ids


def is_generated(*sides: Feature | None) -> bool:
    return any(getattr(side, "origin", None) for side in sides)


def place_of(feature: Feature) -> Point | None:
    if isinstance(feature, Removal):
        return feature.origin.centre
    return getattr(getattr(feature, "edit", feature), "at", None)


def subject_of(feature: Feature) -> Subject:
    kind = feature.kind if isinstance(feature, WorldObject) else feature.type
    name = getattr(getattr(feature, "edit", feature), "name", None)
    return Subject(id=feature.id, kind=kind, name=name, at=place_of(feature))
