"""The ground of one place as a function of position. Tiles, single points and maps all sample this one function."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property

from compiler.bars import X0, X1, Y0, Y1, Bars
from compiler.cover import cover_areas, green_banks, surface_roads
from compiler.earthworks import SHOULDER_M, Deck, bed_roads, join_decks, level_floors
from compiler.landforms import Landform, shape_landforms
from compiler.points import Points
from compiler.relief import Relief
from compiler.surface import Surface
from compiler.traits import heading_of, planned_list
from compiler.waters import Water, carve_waters
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box, Point, step
from world_record.reach import stands_as_generated

GRADE_STEP_M = 6
WIDEST_GRADED_M = 12
"""A wider road is a square or a yard, and lies on the ground as it is."""
DOOR_TO_STREET_M = 4
LEAST_HALF_M = 0.71
"""Half a cell's diagonal: anything thinner could slip between the points of the grid."""


@dataclass(frozen=True)
class Terrain:
    """Holds for points in `box`. Sequences are in the order in which they are applied."""

    relief: Relief
    box: Box
    landforms: Sequence[Landform] = ()
    roads: Sequence[WorldObject] = ()
    buildings: Sequence[WorldObject] = ()
    waters: Sequence[Water] = ()
    decks: Sequence[Deck] = ()
    areas: Sequence[WorldObject] = ()

    def bedrock(self, points: Points) -> Surface:
        """The ground that things are built on."""
        ground = Surface.natural(self.relief, points)
        bed_roads(ground, self._planned_beds)
        shape_landforms(ground, self.landforms)
        return ground

    def sample(self, points: Points) -> Surface:
        """The finished ground. These are the stages of the terrain, in order."""
        ground = self.bedrock(points)
        level_floors(ground, self._floors)
        bed_roads(ground, self._graded_beds)
        carve_waters(ground, self.waters)
        join_decks(ground, self.decks)
        green_banks(ground)
        cover_areas(ground, self.areas)
        surface_roads(ground, self.road_bars)
        return ground

    @cached_property
    def road_bars(self) -> Bars:
        return self._nearby(Bars.of_lines(self.roads, LEAST_HALF_M))

    @cached_property
    def _planned_beds(self) -> Bars:
        profiles = ((road, planned_list(road, "heights")) for road in self.roads)
        return Bars.joined(
            Bars.along(np.array(road.path), road.size("width") / 2, np.array(heights))
            for road, heights in profiles
            if heights
        )

    @cached_property
    def _graded_beds(self) -> Bars:
        """A road without planned heights follows the ground along its middle."""
        graded = [
            road for road in self.roads if road.size("width") <= WIDEST_GRADED_M and not planned_list(road, "heights")
        ]
        beds = self._nearby(self._nearby(Bars.of_lines(graded)).split(GRADE_STEP_M))
        if not len(beds):
            return beds
        ends = Points.of(np.vstack([beds.table[:, [X0, Y0]], beds.table[:, [X1, Y1]]]))
        return beds.at_heights(*np.maximum(self.bedrock(ends).height_m, 0).reshape(2, -1))

    @cached_property
    def _floors(self) -> Bars:
        floors = Bars.under(self.buildings)
        if not len(floors):
            return floors
        # Road beds are left out: a large building's middle may be farther from them than this terrain can see.
        middles = Surface.natural(self.relief, Points.of([_datum(building) for building in self.buildings]))
        shape_landforms(middles, self.landforms)
        return floors.at_heights(middles.height_m, middles.height_m)

    def _nearby(self, bars: Bars) -> Bars:
        return bars.touching(self.box.grown(SHOULDER_M + 2))


def _datum(building: WorldObject) -> Point:
    """Where a floor takes its level from. A settlement's houses take their street's, so that one can reach the door."""
    if building.parent and stands_as_generated(building):
        half_m = min(building.size("length"), KINDS["church"].length) / 2
        return step(building.at, heading_of(building), half_m + DOOR_TO_STREET_M)
    return building.at
