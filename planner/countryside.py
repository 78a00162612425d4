"""What stands between a region's settlements and roads: fields, named woods, ponds, docks, signs and landmarks."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from planner.chance import between, derive, pick, roll
from planner.climate import BIOME_CODES, Terrain, native_trees
from planner.country import Country
from planner.docks import possible_docks
from planner.macro import BARREN, LANDMARK_ROOM_M
from planner.names import feature_name
from planner.noise import Floats, Mask
from planner.plans import Ecology, Landmark
from planner.portable import hypot
from planner.routing import resampled
from planner.sites import Charter, least_turn, prominence_m, whim
from planner.survey import BORDER_GAP_M, DRY_M, FAR_M, Survey, gap_to_mask
from planner.things import extent_m, gap_m, placed
from planner.tracks import heading_of_dock, track_to_dock
from world_record.features import WorldObject
from world_record.geometry import Point, heading_to, step
from world_record.plan_edits import Fixture

FIELD_SLOPE = 0.17
FIELD_RADII_M = (24, 75)
FIELD_REACH_M = 260
"""How far from a settlement's rim its fields lie."""
FIELDS = {"hamlet": 2, "village": 4, "town": 7}
CROPS = ("wheat", "wheat", "barley", "oats", "flax", "cabbages")
WOODS: dict[Ecology, int] = {"open": 0, "mixed": 1, "wooded": 2}
WOOD_RADII_M = (45, 120)
WOOD_EDGE_COVER = 0.15
PEAK_M = 170
"""A summit this high has a name."""
HEDGEROW_M = 5
BARN_ROOM_M, FIELDS_TO_A_BARN = 12, 6
INSIDE_SHARE, PARK_SHARE, POND_SHARE = 0.56, 0.27, 0.16
"""Of a settlement's radius: how far from its centre a park or a pond lies, and the radius of each."""
PARK_DENSITY = 0.7
DOCK_APART = 40
"""In degrees, between the street to a dock and those that roads come in by."""
_MOST_FARM_FIELDS = 40
_DOCKS_TRIED = 6


class Countryside:
    """Places things one after another, each on the best ground that is still free."""

    def __init__(self, country: Country, ground: Survey, terrain: Terrain, clear_m: Floats, seed: int) -> None:
        self.objects: list[WorldObject] = []
        self._country, self._ground, self._seed = country, ground, seed
        self._tree_cover = terrain.tree_cover.reshape(clear_m.shape)
        self._biome = terrain.biome
        barren_codes = [BIOME_CODES[biome] for biome in (*BARREN, "beach")]
        self._barren = np.isin(terrain.biome, barren_codes).reshape(clear_m.shape)
        dry_m = np.minimum(gap_to_mask(ground.height_m < DRY_M), np.minimum(ground.river_gap_m, ground.lake_gap_m))
        self._free_m = np.minimum(np.minimum(dry_m - HEDGEROW_M, BORDER_GAP_M), clear_m)
        self._level_m = gap_to_mask(ground.slope > FIELD_SLOPE)
        self._road_points = np.empty((0, 2))
        self._road_gap_m = np.full(clear_m.shape, FAR_M)

    def keep_off(self, things: Iterable[WorldObject]) -> None:
        for item in things:
            if item.path:
                points = resampled(np.array(item.path))
                distance_m = self._ground.gap_to(points)
                if item.kind == "road":
                    self._road_points = np.vstack([self._road_points, points])
                    self._road_gap_m = np.minimum(self._road_gap_m, distance_m)
            else:
                distance_m = self._ground.distance_m(item.at)
            self._free_m = np.minimum(self._free_m, distance_m - extent_m(item) - HEDGEROW_M)

    def fields_around(self, charter: Charter) -> None:
        beyond_rim_m = self._ground.distance_m(charter.at) - charter.radius_m
        merit = -beyond_rim_m / 170 - self._road_gap_m / 110 - 1.5 * self._tree_cover
        count = FIELDS[charter.size] + 2 if charter.trade == "farming" else FIELDS[charter.size] // 2
        self._fields(count, beyond_rim_m < FIELD_REACH_M, merit)

    def farms(self, share: Floats) -> None:
        """Fills wished-for farmland with fields, and a barn to every few."""
        first = len(self.objects)
        self._barren &= share < 1
        self._fields(_MOST_FARM_FIELDS, share == 1, np.zeros_like(share))
        for field in () if self._country.nature.blank else self.objects[first::FIELDS_TO_A_BARN]:
            beside = self._ground.distance_m(field.at)
            if at := self._ground.best(-beside, self._room_m() >= BARN_ROOM_M):
                self._place("barn", at, heading=round(heading_to(at, field.at)) % 360)

    def woods(self, ecology: Ecology) -> None:
        """Gives names to the hearts of the woods that the climate has grown."""
        for _ in range(WOODS[ecology]):
            room_m = np.minimum(self._free_m, gap_to_mask(self._tree_cover < WOOD_EDGE_COVER) + WOOD_RADII_M[0] / 2)
            room_m = np.minimum(room_m, WOOD_RADII_M[1])
            merit = room_m / 40 + whim(self._ground, self._seed, "wood")
            if at := self._ground.best(merit, room_m >= WOOD_RADII_M[0]):
                trees = native_trees(self._biome[self._ground.index_of(at)])
                self._place("forest", at, self._name("forest", at), self._at(room_m, at), wild=True, **trees)

    def pond(self, near: Point | None) -> None:
        radius_m = between(14, 26, self._seed, "pond")
        merit = -40 * self._ground.slope - prominence_m(self._ground) - self._distance_m(near) / 150
        if at := self._ground.best(merit, (self._room_m() >= radius_m + 8) & (self._ground.slope < FIELD_SLOPE / 3)):
            self._add_pond(at, radius_m)

    def peak(self) -> None:
        ground = self._ground
        at = ground.best(ground.height_m, ground.height_m > PEAK_M)
        if at and self._at(BORDER_GAP_M, at) > FAR_M / 2:
            rise_m = round(float(ground.height_m.max() - np.median(ground.height_m)))
            name = feature_name("mountain", self._country.nature.seed, at)
            radius_m = min(FAR_M, self._at(BORDER_GAP_M, at))
            self.objects.append(placed("mountain", ground.region, at, name, radius_m, height=rise_m, natural=True))

    def landmark(self, kind: Landmark, near: Point | None) -> WorldObject | None:
        """Returns it, if it is one that a track should lead to."""
        if kind == "none":
            return None
        ground, high = self._ground, prominence_m(self._ground)
        road_gap_m = self._road_gap_m
        merit = {
            "tower": high + ground.height_m / 15,
            "castle": high - self._distance_m(near) / 60,
            "windmill": high - self._distance_m(near) / 25 - 5 * self._tree_cover,
            "lighthouse": -ground.sea_gap_m / 6 + high,
            "statue": high - road_gap_m / 8,
            "camp": -np.minimum(ground.river_gap_m, road_gap_m + 30) / 40 - 20 * ground.slope - 3 * self._tree_cover,
        }[kind] + whim(ground, self._seed, kind)
        allowed = (self._room_m() >= LANDMARK_ROOM_M[kind]) & ((ground.sea_gap_m < FAR_M / 3) | (kind != "lighthouse"))
        if not (at := ground.best(merit, allowed)):
            return None
        if kind != "camp":
            self._place(kind, at, self._name(kind, at), heading=self._facing_road(at))
            return self.objects[-1]
        self._place("campfire", at, self._name(kind, at))
        first = 360 * roll(self._seed, "tents")
        for heading in (round(first + turn) % 360 for turn in (0, 95, 200)):
            self._place("tent", step(at, heading, 8), heading=(heading + 180) % 360)
        return None

    def signs(self, forks: Iterable[Point], destination: str | None) -> None:
        """A signpost in the widest angle of each fork."""
        for fork in forks:
            places = [step(fork, heading, 7) for heading in range(0, 360, 30)]
            at = max(places, key=lambda place: round(float(hypot(*(self._road_points - place).T).min()), 2))
            self._place("sign", at, destination and f"To {destination}", heading=round(heading_to(at, fork)) % 360)

    def inside(self, charter: Charter, entrances: Sequence[float]) -> None:
        """A settlement's park and pond, each in the widest quarter between its streets."""
        taken = list(entrances)
        for part in charter.inside:
            taken.append(max(range(0, 360, 15), key=lambda heading: least_turn(heading, taken)))
            at = step(charter.at, taken[-1], INSIDE_SHARE * charter.radius_m)
            if part == "park":
                name = self._name("park", charter.at)
                self._place("forest", at, name, PARK_SHARE * charter.radius_m, park=True, density=PARK_DENSITY)
            else:
                self._add_pond(at, POND_SHARE * charter.radius_m)

    def dock(
        self, charter: Charter, entrances: Sequence[float], others: Sequence[WorldObject | Fixture]
    ) -> list[float]:
        """A dock, and where it can be, a track to it from an entrance of its own. Returns that entrance, if any."""
        possible = possible_docks(self._country, self._ground, charter)
        docks = list(islice((dock for dock in possible if self._is_off_the_roads(dock)), _DOCKS_TRIED))
        for dock in docks:
            heading = heading_of_dock(charter, dock)
            if charter.entrances or charter.stored:  # its streets are laid already
                has_way_out = heading in charter.entrances and heading not in entrances
            else:
                has_way_out = least_turn(heading, entrances) >= DOCK_APART
            if has_way_out and (way := track_to_dock(self._country, self._ground.region, charter, dock, others)):
                self.add(dock, way)
                return [heading]
        self.add(*docks[:1])
        return []

    def add(self, *things: WorldObject) -> None:
        self.objects += things
        self.keep_off(things)

    def _is_off_the_roads(self, dock: WorldObject) -> bool:
        return bool((gap_m([dock], *self._road_points.T) > HEDGEROW_M).all())

    def _fields(self, count: int, allowed: Mask, merit: Floats) -> None:
        merit = merit + 1.5 * whim(self._ground, self._seed, "fields")
        for _ in range(count):
            seed = derive(self._seed, "field", len(self.objects))
            room_m = np.minimum(self._room_m(), between(0.55, 1, seed) * FIELD_RADII_M[1])
            at = self._ground.best(merit + room_m / 30, allowed & ~self._barren & (room_m >= FIELD_RADII_M[0]))
            if not at:
                return
            traits: dict[str, Any] = {"crop": pick(CROPS, seed, "crop"), "heading": self._facing_road(at)}
            if self._biome[self._ground.index_of(at)] == BIOME_CODES["farmland"]:
                traits = {"open_field": True}
            self._place("field", at, None, self._at(room_m, at), **traits)

    def _add_pond(self, at: Point, radius_m: float) -> None:
        xs, ys = np.array([step(at, heading, radius_m) for heading in range(0, 360, 30)]).T.copy()
        level_m = round(float(self._country.heights_m(xs, ys).min()) - 0.4, 2)
        self._place("lake", at, self._name("pond", at), radius_m, level=level_m, depth=2.0)

    def _place(
        self, kind: str, at: Point, name: str | None = None, radius_m: float | None = None, **attributes: Any
    ) -> None:
        self.add(placed(kind, self._ground.region, at, name, radius_m, **attributes))

    def _room_m(self) -> Floats:
        return np.asarray(np.minimum(self._free_m, self._level_m))

    def _at(self, values: Floats, at: Point) -> float:
        return float(values.flat[self._ground.index_of(at)])

    def _distance_m(self, point: Point | None) -> Floats:
        return self._ground.distance_m(point or self._ground.box.centre)

    def _name(self, feature: str, at: Point) -> str:
        return feature_name(feature, self._seed, self._ground.index_of(at))

    def _facing_road(self, at: Point) -> int:
        if not len(self._road_points):
            return int(360 * roll(self._seed, "heading", self._ground.index_of(at)))
        x, y = self._road_points[hypot(*(self._road_points - at).T).argmin()]
        return round(heading_to(at, (x, y))) % 360
