"""A scene: all that bears on one place, stored or generated, after pins, removals and making way."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from propcache.api import cached_property  # before Python 3.12, functools' makes all threads queue for one lock

from compiler.landforms import Landform
from compiler.making_way import standing
from compiler.points import Points
from compiler.relief import Relief
from compiler.sources import Sources, fingerprint
from compiler.surface import SEA_LEVEL_M
from compiler.terrain import Terrain
from compiler.traits import covers_ground, is_building, precedence
from world_record.catalogue import KINDS
from world_record.features import Feature, FeatureType, WorldObject, in_rank_order
from world_record.geometry import REGION_M, Box
from world_record.reach import (
    BLEND_M,
    SETTLEMENT_KINDS,
    hull,
    is_creature,
    is_deck,
    is_landform,
    is_road,
    is_water,
    origin_of,
    reach,
    takes_its_level_from_the_ground,
)

STORED_TYPES: tuple[FeatureType, ...] = ("object", "removal", "stroke")
CELL_MARGIN_M = 3
"""Holds the cell round a point, and the plants that can block it."""


@dataclass(frozen=True)
class Scene:
    """Exact inside its windows. Making one reads the record; nothing is planned until its things are asked for."""

    sources: Sources
    windows: Sequence[Box]
    stored: Sequence[Feature]
    has_creatures: bool
    planned_kinds: Collection[str] | None = None
    """Leaves the other planned kinds out, for a view too wide to plan."""
    points: Points | None = None
    """The only places that will be asked about, when they are a scattered few."""

    @classmethod
    def of(cls, sources: Sources, box: Box, *, creatures: bool, planned: Collection[str] | None = None) -> Self:
        stored = (item for item in sources.features.touching(box, STORED_TYPES) if creatures or not is_creature(item))
        near = [feature for feature in stored if any(part.touches(box) for part in reach(feature))]
        return cls(sources, [box], near, creatures, planned)

    @classmethod
    def around(cls, sources: Sources, points: Points) -> Self:
        """For points that may be far apart: one window on each region that holds any."""
        places = np.column_stack([points.xs, points.ys])
        regions, region_of = np.unique(np.floor(places / REGION_M), axis=0, return_inverse=True)
        low, high = np.full(regions.shape, np.inf), np.full(regions.shape, -np.inf)
        np.minimum.at(low, region_of.ravel(), places)
        np.maximum.at(high, region_of.ravel(), places)
        windows = [Box(*edges).grown(CELL_MARGIN_M) for edges in np.hstack([low, high]).tolist()]
        stored = (item for item in sources.features.touching(hull(windows), STORED_TYPES) if not is_creature(item))
        near = [item for item in stored if any(points.within(part.grown(CELL_MARGIN_M)).size for part in reach(item))]
        return cls(sources, windows, near, has_creatures=False, points=points)

    @cached_property
    def box(self) -> Box:
        return hull(self.windows)

    @cached_property
    def key(self) -> bytes:
        """A digest of the scene's inputs: equal keys, equal scenes, in any world and at any version."""
        footings = [self.sources.footing(item) for item in self._made if takes_its_level_from_the_ground(item)]
        plans = self.sources.planner.key(self.box.grown(BLEND_M))
        kinds = [KINDS[kind] for kind in sorted({item.kind for item in self._made})]  # a team may redefine its own
        return fingerprint(self.stored, self.windows, plans, footings, sorted(self.replaced), kinds)

    @cached_property
    def replaced(self) -> set[str]:
        """The ids of generated objects that the record has pinned or removed."""
        replaced = {feature.id for feature in self.stored}
        # Resizing a settlement moves its members away from the origins under which their pins are indexed.
        for settlement in (item for item in self._made if item.kind in SETTLEMENT_KINDS):
            if children := {child.id for child in self.sources.features.children(settlement.id)}:
                replaced |= children & {member.id for member in self._laid_out(settlement)}
        return replaced

    @cached_property
    def outline(self) -> list[WorldObject]:
        """The stored and the planned objects, without the members of areas."""
        windows = [window.grown(BLEND_M) for window in self.windows]
        planned = self.sources.planned(windows, self.planned_kinds)
        stored = {feature.id for feature in self.stored}
        return [*self._made, *in_rank_order(item for item in planned if item.id not in stored)]

    @cached_property
    def things(self) -> list[WorldObject]:
        """Every object but the scattered plants, stones and wildlife. Stored ones come first."""
        settlements = self._settlements.values()
        members = [member for area in settlements for member in self._laid_out(area) if member.id not in self.replaced]
        generated = [*self.outline[len(self._made) :], *members]
        fixed = [*self._made, *(item for item in generated if item.family in ("line", "area"))]
        others = [*map(self._as_obstacle, self._made), *fixed[len(self._made) :]] if members else fixed
        placed = standing([item for item in generated if item.family in ("placed", "creature")], others)
        return [*fixed, *self._above_the_sea(placed)]

    @cached_property
    def terrain(self) -> Terrain:
        return self.terrain_of(self.things)

    def terrain_of(self, things: Sequence[WorldObject]) -> Terrain:
        things = in_rank_order(things)
        return Terrain(
            self._relief,
            self.box,
            landforms=self._landforms,
            roads=[item for item in things if is_road(item)],
            buildings=[item for item in things if is_building(item)],
            waters=[self.sources.water(item) for item in things if is_water(item)],
            decks=[self.sources.deck(item) for item in things if is_deck(item)],
            areas=sorted(filter(covers_ground, things), key=precedence),
        )

    @cached_property
    def _relief(self) -> Relief:
        return Relief(self.sources.planner, self.box if self.points is None else None)

    @cached_property
    def _made(self) -> list[WorldObject]:
        return [feature for feature in self.stored if isinstance(feature, WorldObject)]

    @cached_property
    def _settlements(self) -> dict[str, WorldObject]:
        return {item.id: item for item in self.outline if item.kind in SETTLEMENT_KINDS}

    @cached_property
    def _landforms(self) -> list[Landform]:
        floors = [item for item in self._made if is_building(item) and takes_its_level_from_the_ground(item)]
        return self.sources.landforms(
            [*self.stored, *(lower for item in floors for lower in self.sources.supports(item))]
        )

    def _laid_out(self, settlement: WorldObject) -> list[WorldObject]:
        if self.points is not None and not self.points.within(origin_of(settlement)).size:
            return []
        members = self.sources.layout(settlement).reaching(self.box)
        return [member for member in members if self.has_creatures or not is_creature(member)]

    def _as_obstacle(self, item: WorldObject) -> WorldObject:
        """A member that was pinned in an earlier layout of its settlement is a stranger to those of today's."""
        if item.origin is None or item.parent not in self._settlements or is_creature(item):
            return item
        today = self.sources.layout(self._settlements[item.parent]).members.get(item.id)
        has_its_plot = today is not None and np.allclose(origin_of(today), item.origin, rtol=0, atol=0.02)
        return item if has_its_plot else item.model_copy(update={"parent": None})

    def _above_the_sea(self, placed: list[WorldObject]) -> list[WorldObject]:
        if not (placed and any(map(is_landform, self.stored))):
            return placed
        terrain = Terrain(self._relief, self.box, self._landforms)
        heights_m = terrain.bedrock(Points.of([item.at for item in placed])).height_m
        return [item for item, height_m in zip(placed, heights_m, strict=True) if height_m >= SEA_LEVEL_M]
