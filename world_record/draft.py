"""A version that has not been committed: changes held in memory over the stored features."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Protocol

import shapely
from propcache.api import cached_property

from world_record.errors import LimitError
from world_record.features import (
    AnyFeature,
    Change,
    Feature,
    FeatureSource,
    FeatureType,
    Intent,
    Prefab,
    WorldObject,
    in_rank_order,
)
from world_record.geometry import Box
from world_record.patches import Patch
from world_record.reach import reach

RANKS_PER_VERSION = 100_000
MAX_NEW_FEATURES = 20_000


class Committed(FeatureSource, Protocol):
    """What editing needs to know of a committed version, beyond its features."""

    @property
    def version(self) -> int: ...

    def ever_held(self, feature_id: str) -> bool:
        """Whether this version or any before it had a feature of this id."""

    def patches(self, version: int) -> list[Patch]:
        """What the entry of that version changed."""

    def prefabs(self) -> list[Prefab]: ...


class Draft:
    """The version after `base`, as a FeatureSource."""

    def __init__(self, base: Committed) -> None:
        self.base = base
        self._written: dict[str, Feature | None] = {}
        self._children: defaultdict[str, set[str]] = defaultdict(set)
        self._ranks_taken = 0

    def copy(self) -> "Draft":
        twin = Draft(self.base)
        twin._ranks_taken = self._ranks_taken
        for feature_id, feature in self._written.items():
            twin.write(feature_id, feature)
        return twin

    def write(self, feature_id: str, feature: Feature | None) -> None:
        self._written[feature_id] = feature
        if parent := getattr(feature, "parent", None):
            self._children[parent].add(feature_id)
        vars(self).pop("_by_place", None)

    def has_written(self, feature_id: str) -> bool:
        return feature_id in self._written

    def take_rank(self) -> int:
        """A rank above every earlier one, which is the same in a preview and in its commit."""
        self._ranks_taken += 1
        if self._ranks_taken > MAX_NEW_FEATURES:
            raise LimitError(f"one batch may make {MAX_NEW_FEATURES:,} objects; send it in parts")
        return self.base.version * RANKS_PER_VERSION + self._ranks_taken

    def ever_held(self, feature_id: str) -> bool:
        return self.has_written(feature_id) or self.base.ever_held(feature_id)

    def changes(self) -> list[Change]:
        """What a commit would store, in the order first written."""
        changes = (Change(self.base.get(feature_id), after) for feature_id, after in self._written.items())
        return [change for change in changes if change.before or change.after]

    def get(self, feature_id: str) -> Feature | None:
        return self._written[feature_id] if self.has_written(feature_id) else self.base.get(feature_id)

    def touching(self, box: Box, types: Collection[FeatureType] | None = None) -> list[Feature]:
        tree, owners = self._by_place
        near = {owners[index].id: owners[index] for index in tree.query(shapely.box(*box))}
        written = (feature for feature in near.values() if types is None or feature.type in types)
        return self._over(self.base.touching(box, types), written)

    def children(self, parent_id: str) -> list[Feature]:
        written = filter(None, map(self._written.get, self._children.get(parent_id, ())))
        return self._over(self.base.children(parent_id), written)

    def objects(
        self, *, kinds: Collection[str] | None = None, named: bool = False, limit: int = 1000
    ) -> list[WorldObject]:
        stored = self.base.objects(kinds=kinds, named=named, limit=limit + len(self._written))
        objects = self._over(stored, self._written_of(WorldObject))
        return [item for item in objects if (kinds is None or item.kind in kinds) and (item.name or not named)][-limit:]

    def intents(self) -> list[Intent]:
        return self._over(self.base.intents(), self._written_of(Intent))

    def prefabs(self) -> list[Prefab]:
        return self._over(self.base.prefabs(), self._written_of(Prefab))

    @cached_property
    def _by_place(self) -> tuple[shapely.STRtree, list[Feature]]:
        parts = [(box, feature) for feature in filter(None, self._written.values()) for box in reach(feature)]
        return shapely.STRtree([shapely.box(*box) for box, _ in parts]), [feature for _, feature in parts]

    def _written_of(self, sort: type[AnyFeature]) -> list[AnyFeature]:
        return [feature for feature in self._written.values() if isinstance(feature, sort)]

    def _over(self, stored: Iterable[AnyFeature], written: Iterable[AnyFeature]) -> list[AnyFeature]:
        return in_rank_order([*(feature for feature in stored if not self.has_written(feature.id)), *written])
