"""What grows where: the kinds, species and sizes of plants, from the ground and from Micro's plans."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from compiler.lattice import Lattice, Spots
from compiler.points import Codes, Indexes, rows_of
from compiler.sources import Sources
from compiler.traits import is_park
from planner.climate import BIOMES
from planner.noise import Floats, Mask, noise
from planner.plans import Density, LandUse, PlantCommunity, ZoneChoice
from planner.portable import hypot
from world_record.catalogue import Biome
from world_record.features import MEMBER_MARK, WorldObject
from world_record.geometry import TILE_M, Point

START_CLEARING_M = 25
"""A designer arrives at the origin, so nothing solid is scattered there."""
ZONE_FRAY_M = 24
"""How far one zone's plants may stray into the next, which hides the zones' straight edges."""
WILLOWS_WITHIN_M = 9
WIDEST_M = 10

TREE_SIZES_M = {  # the crown's width and the height, when grown
    "oak": (8.2, 13), "beech": (7.6, 16), "elm": (7.4, 15), "maple": (6.8, 11), "birch": (5.2, 12),
    "willow": (7.8, 9), "pine": (5.8, 16), "spruce": (5.2, 17), "fir": (5.0, 15), "palm": (5.6, 10),
    "acacia": (7.6, 7), "cactus": (1.6, 3.5), "apple": (4.8, 5), "cherry": (5.2, 6),
}  # fmt: skip
USUAL_TREE_M = (6.5, 11)
COMMUNITY_TREES: dict[PlantCommunity, tuple[str, ...]] = {
    "none": ("oak", "birch"),
    "grasses": ("oak", "birch", "elm"),
    "broadleaf": ("birch", "beech", "oak", "oak", "elm", "maple"),
    "conifer": ("birch", "spruce", "pine", "pine", "fir"),
    "wetland": ("birch", "willow", "willow"),
    "scrub": ("pine", "acacia"),
    "tropical": ("palm", "palm", "elm", "beech"),
    "alpine": ("fir", "spruce", "pine"),
}
BIOME_TREES: dict[Biome, tuple[str, ...]] = {
    "desert": ("cactus",),
    "savanna": ("acacia",),
    "taiga": COMMUNITY_TREES["conifer"],
    "snow": COMMUNITY_TREES["alpine"],
    "jungle": COMMUNITY_TREES["tropical"],
}
TREES_BY_USE: dict[LandUse, float] = {
    "wilderness": 1, "woodland": 1, "park": 1, "water": 1, "meadow": 0.75, "settlement": 0.7, "pasture": 0.6,
    "farmland": 0.6,
}  # fmt: skip
TREES_BY_DENSITY: dict[Density, float] = {"sparse": 0.72, "medium": 0.88, "dense": 1.0}
UNDERGROWTH: dict[Biome, tuple[float, float, float]] = {  # the share of free spots with a stone, a bush and a flower
    "grassland": (0.005, 0.018, 0.03), "forest": (0.008, 0.07, 0.015), "desert": (0.02, 0.012, 0),
    "swamp": (0, 0.11, 0.015), "snow": (0.012, 0, 0), "beach": (0.012, 0.004, 0), "rock": (0.09, 0.008, 0),
    "farmland": (0, 0.01, 0.01), "savanna": (0.008, 0.04, 0.004), "taiga": (0.025, 0.04, 0.004),
    "tundra": (0.04, 0.03, 0.012), "jungle": (0, 0.14, 0.03),
}  # fmt: skip
EDGE_BUSHES = 0.7
"""Bushes crowd the edge of a wood, where the trees thin out."""
FLOWER_COLORS = ("white", "gold", "violet", "tomato", "lightskyblue")
LOW_SIZES_M = {"rock": (0.8, 0.8, 1.0), "bush": (1.4, 1.6, 1.3), "flower": (0.5, 0.3, 0.4)}
"""The least width, how much wider one may be, and the usual height."""
_LOW_KINDS = np.array([*LOW_SIZES_M, ""])
_UNDERGROWTH = np.array([UNDERGROWTH[biome] for biome in BIOMES])


class Plant(NamedTuple):
    """Far lighter than a WorldObject, for there can be a hundred thousand in one answer."""

    id: str
    kind: str
    at: Point
    width: float
    height: float
    species: str | None = None
    color: str | None = None
    parent: str | None = None
    rank: int = 0

    def attributes(self) -> dict[str, Any]:
        named = {"color": self.color, "height": self.height, "species": self.species, "width": self.width}
        return {name: value for name, value in named.items() if value is not None}

    def as_object(self) -> WorldObject:
        return WorldObject(
            id=self.id, kind=self.kind, at=self.at, parent=self.parent, rank=self.rank, attributes=self.attributes()
        )


class Bed(NamedTuple):
    """Free spots of one lattice, and the ground at each."""

    lattice: Lattice
    spots: Spots
    biome: Codes
    tree_cover: Floats
    shore_m: Floats

    def roll(self, purpose: str) -> Floats:
        return self.lattice.roll(purpose, self.spots)

    def where(self, chosen: Mask | Indexes) -> "Bed":
        return Bed(
            self.lattice, rows_of(self.spots, chosen), self.biome[chosen], self.tree_cover[chosen], self.shore_m[chosen]
        )

    def stands(self) -> Floats:
        """Numbers in [0, 1) that neighbours tend to share, so that each species grows in stands."""
        x, y = self.lattice.centre
        patches = noise(self.lattice.seed, self.spots.xs - x, self.spots.ys - y, 70)
        return np.clip(0.5 + 0.7 * patches + 0.5 * (self.roll("species") - 0.5), 0, 0.999)

    def each(self, *values: Floats | Codes | Mask) -> Iterator[tuple[Any, ...]]:
        """Column, row, x and y, then the values, of one spot after another."""
        return zip(*(column.tolist() for column in (*self.spots, *values)), strict=True)


def forest_trees(bed: Bed, wood: WorldObject) -> list[Plant]:
    """A wood's own `species`, `height` and `color` pass to its trees."""
    is_middle = (bed.spots.columns == 0) & (bed.spots.rows == 0) & (bed.tree_cover > 0)
    bed = bed.where((bed.roll("tree") < bed.tree_cover) | is_middle)
    named, height_m, color = (wood.attributes.get(name) for name in ("species", "height", "color"))
    mixture = (named,) if named else COMMUNITY_TREES["grasses" if is_park(wood) else "broadleaf"]
    trees = []
    for column, row, x, y, stand, growth in bed.each(bed.stands(), bed.roll("growth")):
        species = _one_of(mixture, stand)
        size_m = _tree_size_m(species, growth, height_m)
        tree_id = f"{wood.id}{MEMBER_MARK}tree_{column}_{row}"
        trees.append(Plant(tree_id, "tree", (x, y), *size_m, species, color, wood.id, wood.rank))
    return trees


def wild_plants(bed: Bed, sources: Sources) -> list[Plant]:
    """Blank land has no undergrowth, and trees only where an edit of the plan has asked for woods."""
    undergrowth = _undergrowth(bed) * (sources.recipe.preset != "blank")
    low = (bed.roll("low")[:, None] >= undergrowth).sum(axis=1)
    grows = (bed.roll("tree") < bed.tree_cover) | (_LOW_KINDS[low] != "")
    bed, low = bed.where(grows), low[grows]
    zones, digests = _zones(bed, sources)
    thinning = np.array([TREES_BY_USE[zone.land_use] * TREES_BY_DENSITY[zone.density] for zone in zones])
    kinds = np.where(bed.roll("tree") < bed.tree_cover * thinning, "tree", _LOW_KINDS[low])
    kinds[(hypot(bed.spots.xs, bed.spots.ys) < START_CLEARING_M) & np.isin(kinds, ["tree", "rock"])] = ""
    spots = bed.each(bed.stands(), bed.roll("growth"), bed.biome, bed.shore_m)
    plants = []
    for kind, zone, digest, spot in zip(kinds.tolist(), zones, digests, spots, strict=True):
        column, row, x, y, stand, growth, biome, shore_m = spot
        plant_id = f"wild_{column}_{row}_{digest}"
        if kind == "tree":
            species = _wild_species(zone, BIOMES[biome], shore_m, stand)
            plants.append(Plant(plant_id, kind, (x, y), *_tree_size_m(species, growth), species))
        elif kind:
            least_m, more_m, height_m = LOW_SIZES_M[kind]
            size_m = round(least_m + more_m * growth, 1), round(height_m * (0.6 + 0.8 * growth), 1)
            plants.append(
                Plant(
                    plant_id, kind, (x, y), *size_m, color=_one_of(FLOWER_COLORS, stand) if kind == "flower" else None
                )
            )
    return plants


def _undergrowth(bed: Bed) -> Floats:
    """For each spot, the rolls below which it has a stone, else a bush, else a flower."""
    shares = _UNDERGROWTH[bed.biome]
    shares[:, 1] += EDGE_BUSHES * np.maximum(bed.tree_cover - 0.1, 0) * (1 - bed.tree_cover)
    return np.cumsum(shares, axis=1)


def _zones(bed: Bed, sources: Sources) -> tuple[list[ZoneChoice], list[str]]:
    """The zone that each spot takes after, and the digest of its tile's plan."""
    xs = bed.spots.xs + 2 * ZONE_FRAY_M * (bed.roll("fray east") - 0.5)
    ys = bed.spots.ys + 2 * ZONE_FRAY_M * (bed.roll("fray north") - 0.5)
    halves = np.floor(np.column_stack([xs, ys]) / (TILE_M / 2)).astype(np.int64).tolist()
    plans = {tile: sources.planner.tile_plan(tile) for tile in {(east // 2, north // 2) for east, north in halves}}
    zones = [plans[east // 2, north // 2].zones[east % 2 + 2 * (north % 2)] for east, north in halves]
    return zones, [plans[east // 2, north // 2].digest[:8] for east, north in halves]


def _wild_species(zone: ZoneChoice, biome: Biome, shore_m: float, stand: float) -> str:
    if shore_m < WILLOWS_WITHIN_M and biome not in BIOME_TREES:
        return _one_of(COMMUNITY_TREES["wetland"], stand)
    return _one_of(BIOME_TREES.get(biome) or COMMUNITY_TREES[zone.plants], stand)


def _tree_size_m(species: str, growth: float, height_m: float | None = None) -> tuple[float, float]:
    width_m, usual_height_m = TREE_SIZES_M.get(species, USUAL_TREE_M)
    scale = 0.75 + 0.45 * growth
    return round(width_m * scale, 1), height_m or round(usual_height_m * scale, 1)


def _one_of(choices: Sequence[str], share: float) -> str:
    return choices[int(share * len(choices))]
