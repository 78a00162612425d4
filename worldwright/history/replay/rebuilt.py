"""A world's features in memory, as far as a replay has got."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from world_record.features import Change, Feature, FeatureType, Intent, Prefab, WorldObject, in_rank_order
from world_record.geometry import TILE_M, Box, Cell
from world_record.patches import Patch
from world_record.reach import reach
from world_record.store.projecting import squares_of
from world_record.store.projection import CELL_SIZES_M


class Rebuilt:
    """Implements world_record.draft.Committed. Few edits ask what lies where, so that is indexed only when one does."""

    def __init__(self, patches: Callable[[int], list[Patch]]) -> None:
        self.version = 0
        self._patches = patches
        self._features: dict[str, Feature | None] = {}
        self._by_type: defaultdict[str, set[str]] = defaultdict(set)
        self._by_parent: defaultdict[str, set[str]] = defaultdict(set)
        self._by_square: defaultdict[tuple[int, Cell], set[str]] = defaultdict(set)
        self._unplaced: set[str] = set()

    def advance(self, changes: Iterable[Change]) -> None:
        self.version += 1
        for change in changes:
            self._features[change.id] = feature = change.after
            if feature:
                self._unplaced.add(feature.id)
                self._by_type[feature.type].add(feature.id)
                if parent := getattr(feature, "parent", None):
                    self._by_parent[parent].add(feature.id)

    def get(self, feature_id: str) -> Feature | None:
        return self._features.get(feature_id)

    def ever_held(self, feature_id: str) -> bool:
        return feature_id in self._features

    def patches(self, version: int) -> list[Patch]:
        return self._patches(version)

    def touching(self, box: Box, types: Collection[FeatureType] | None = None) -> list[Feature]:
        for feature in self._standing(self._unplaced):
            for square in squares_of(feature):
                self._by_square[square].add(feature.id)
        self._unplaced.clear()
        ids: Iterable[str] = self._features
        if (box.x1 - box.x0) * (box.y1 - box.y0) < len(self._features) * TILE_M**2:
            squares = ((level, cell) for level, size_m in enumerate(CELL_SIZES_M) for cell in box.cells(size_m))
            ids = {each for square in squares for each in self._by_square.get(square, ())}
        wanted = (feature for feature in self._standing(ids) if types is None or feature.type in types)
        return [feature for feature in wanted if any(map(box.touches, reach(feature)))]

    def children(self, parent_id: str) -> list[Feature]:
        return self._standing(self._by_parent.get(parent_id, ()))

    def objects(
        self, *, kinds: Collection[str] | None = None, named: bool = False, limit: int = 1000
    ) -> list[WorldObject]:
        objects = (each for each in self._standing(self._by_type["object"]) if isinstance(each, WorldObject))
        return [item for item in objects if (kinds is None or item.kind in kinds) and (item.name or not named)][-limit:]

    def intents(self) -> list[Intent]:
        return [each for each in self._standing(self._by_type["intent"]) if isinstance(each, Intent)]

    def prefabs(self) -> list[Prefab]:
        return [each for each in self._standing(self._by_type["prefab"]) if isinstance(each, Prefab)]

    def _standing(self, ids: Iterable[str]) -> list[Feature]:
        return in_rank_order(filter(None, map(self._features.get, ids)))
