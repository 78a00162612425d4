"""A version that has not been committed: changes held in memory over the stored features."""

from collections.abc import Callable, Collection, Iterable

from world_record.features import (
    Change,
    Feature,
    FeatureType,
    Intent,
    VersionedSource,
    WorldObject,
    in_rank_order,
)
from world_record.geometry import Box
from world_record.reach import reach

RANKS_PER_VERSION = 100_000


class Draft:
    """The version after `base`, as a FeatureSource."""

    def __init__(self, base: VersionedSource) -> None:
        self.base = base
        self._written: dict[str, Feature | None] = {}
        self._ranks_taken = 0

    def copy(self) -> "Draft":
        twin = Draft(self.base)
        twin._written, twin._ranks_taken = dict(self._written), self._ranks_taken
        return twin

    def write(self, feature_id: str, feature: Feature | None) -> None:
        self._written[feature_id] = feature

    def has_written(self, feature_id: str) -> bool:
        return feature_id in self._written

    def take_rank(self) -> int:
        """A rank above every earlier one, which is the same in a preview and in its commit."""
        self._ranks_taken += 1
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
        def wanted(feature: Feature) -> bool:
            return (types is None or feature.type in types) and any(box.touches(part) for part in reach(feature))

        return self._over(self.base.touching(box, types), wanted)

    def children(self, parent_id: str) -> list[Feature]:
        return self._over(self.base.children(parent_id), lambda feature: getattr(feature, "parent", None) == parent_id)

    def objects(
        self, *, kinds: Collection[str] | None = None, named: bool = False, limit: int = 1000
    ) -> list[WorldObject]:
        stored = self.base.objects(kinds=kinds, named=named, limit=limit + len(self._written))
        objects = (feature for feature in self._over(stored) if isinstance(feature, WorldObject))
        return [item for item in objects if (kinds is None or item.kind in kinds) and (item.name or not named)][-limit:]

    def intents(self) -> list[Intent]:
        return [feature for feature in self._over(self.base.intents()) if isinstance(feature, Intent)]

    def _over(self, stored: Iterable[Feature], wanted: Callable[[Feature], bool] = lambda _: True) -> list[Feature]:
        kept = [feature for feature in stored if not self.has_written(feature.id)]
        return in_rank_order(kept + [feature for feature in self._written.values() if feature and wanted(feature)])
