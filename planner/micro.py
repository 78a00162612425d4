"""Micro: what each quarter of a tile is used for and what grows there, given its ground and the region's plan."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from planner.chance import digest
from planner.choosing import Rule, Subject, Weights
from planner.climate import BIOMES, HOT_C, Terrain
from planner.macro import BARREN, NEVER
from planner.noise import Floats
from planner.plans import Ecology, LandUse, PlantCommunity, StreetPattern, TilePlan, ZoneChoice
from planner.portable import hypot, power
from world_record.catalogue import Biome
from world_record.features import WorldObject
from world_record.geometry import TILE_M, Cell
from world_record.plan_edits import WishedLandUse

ZONES = ("south_west", "south_east", "north_west", "north_east")
SAMPLES = 9
"""In each zone, three by three."""
GRAZING_REACH_M = 260
CLEARED_M = 70
"""People clear the woods this far around a settlement."""
WOODED_COVER = 0.2
STEEP_M = 14
"""A zone whose ground rises more than this is not farmed."""

PLANTS: dict[Biome, dict[PlantCommunity, float]] = {
    "grassland": {"grasses": 1, "broadleaf": 1, "scrub": 0.02},
    "forest": {"broadleaf": 1, "conifer": 0.1, "grasses": 0.3},
    "desert": {"scrub": 1, "none": 0.05},
    "swamp": {"wetland": 1},
    "snow": {"none": 1, "alpine": 0.3},
    "beach": {"grasses": 1, "scrub": 0.1},
    "rock": {"alpine": 1, "none": 0.2},
    "farmland": {"grasses": 1, "broadleaf": 0.1},
    "savanna": {"scrub": 1, "grasses": 0.5},
    "taiga": {"conifer": 1, "grasses": 0.1},
    "tundra": {"alpine": 1, "conifer": 0.05},
    "jungle": {"tropical": 1},
}
_STEPS = (np.arange(3) + 0.5) * TILE_M / 6
_CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * TILE_M / 2
_OFFSETS = (_CORNERS[:, None] + np.array([(x, y) for y in _STEPS for x in _STEPS])).reshape(-1, 2)


@dataclass(frozen=True)
class Zone:
    """The facts about a quarter of a tile."""

    biome: Biome
    tree_cover: float
    rise_m: float
    temperature_c: float
    ecology: Ecology
    claimed_as: LandUse | None
    """What the region's plan, the sea or a designer has made of it already."""
    street_pattern: StreetPattern
    settlement_gap_m: float
    """To the nearest settlement's rim, up to GRAZING_REACH_M."""
    by_river: bool
    by_road: bool


def sample_points(tile: Cell) -> tuple[Floats, Floats]:
    """Zone by zone."""
    return _OFFSETS[:, 0] + tile[0] * TILE_M, _OFFSETS[:, 1] + tile[1] * TILE_M


def measure_zones(
    tile: Cell,
    terrain: Terrain,
    things: Sequence[WorldObject],
    ecology: Ecology,
    wished: Sequence[WishedLandUse | None],
) -> list[Zone]:
    """`terrain` is taken at the tile's sample points; `things` are the areas, rivers and roads that may bear on it."""
    xs, ys = (values.reshape(len(ZONES), SAMPLES) for values in sample_points(tile))
    claims: list[LandUse | None] = [*wished]
    patterns: list[StreetPattern] = ["none"] * len(ZONES)
    settlement_gap_m = np.full(len(ZONES), float(GRAZING_REACH_M))
    beside = {kind: np.zeros(len(ZONES), bool) for kind in ("river", "road")}
    for item in sorted(things, key=lambda item: -(item.radius or 0)):
        if item.path:
            course = np.array(item.path[::3])
            gaps_m = hypot(xs[:, SAMPLES // 2, None] - course[:, 0], ys[:, SAMPLES // 2, None] - course[:, 1])
            beside[item.kind] |= gaps_m.min(axis=1) < TILE_M / 3
            continue
        beyond_rim_m = hypot(xs - item.at[0], ys - item.at[1]) - (item.radius or 0)
        use = _use_of(item)
        if use == "settlement":
            settlement_gap_m = np.minimum(settlement_gap_m, beyond_rim_m.mean(axis=1))
        for index in np.flatnonzero((beyond_rim_m < 0).sum(axis=1) >= SAMPLES // 3):
            claims[index] = use
            patterns[index] = item.attributes.get("street_pattern", "none")
    heights_m = terrain.height_m.reshape(xs.shape)
    return [
        Zone(
            biome=BIOMES[Counter(terrain.biome.reshape(xs.shape)[index].tolist()).most_common(1)[0][0]],
            tree_cover=round(float(terrain.tree_cover.reshape(xs.shape)[index].mean()), 2),
            rise_m=round(float(np.ptp(heights_m[index]))),
            temperature_c=round(float(terrain.temperature_c[index * SAMPLES + SAMPLES // 2])),
            ecology=ecology,
            claimed_as="water" if heights_m[index].max() < 0 else claims[index],
            street_pattern=patterns[index],
            settlement_gap_m=round(float(settlement_gap_m[index])),
            by_river=bool(beside["river"][index]),
            by_road=bool(beside["road"][index]),
        )
        for index in range(len(ZONES))
    ]


def _use_of(area: WorldObject) -> LandUse:
    uses: dict[str, LandUse] = {"forest": "woodland", "field": "farmland", "lake": "water"}
    return "park" if area.attributes.get("park") else uses.get(area.kind, "settlement")


def zone_subject(zone: Zone) -> Subject:
    return Subject(vars(zone), _priors(zone), _rules(zone))


def tile_plan(tile: Cell, choices: Sequence[ZoneChoice], decided_by: str) -> TilePlan:
    content = [tuple(vars(choice).values()) for choice in choices]
    return TilePlan(tile=tile, digest=digest(tile, content), decided_by=decided_by, zones=tuple(choices))


def _priors(zone: Zone) -> Weights:
    lean = {"open": 0.4, "mixed": 1, "wooded": 3}[zone.ecology]
    wooded = zone.tree_cover > WOODED_COVER
    uses = dict.fromkeys(get_args(LandUse), NEVER) | {"wilderness": 1}
    uses |= {
        "woodland": 60 * zone.tree_cover**2 + NEVER,
        "meadow": 3 if zone.by_river else 0.5,
        "pasture": 200 if zone.settlement_gap_m < CLEARED_M else 3,
    }
    plants = dict.fromkeys(get_args(PlantCommunity), NEVER) | PLANTS[zone.biome]
    plants["grasses"] *= 0.02 if wooded else 3
    if zone.biome == "forest":
        plants["conifer"] = 0.04 * float(power(2.0, (11 - zone.temperature_c) * 1.2))
    if zone.by_river and zone.temperature_c < HOT_C:
        plants["wetland"] += 0.7
    return {
        "land_use": dict.fromkeys(uses, NEVER) | {zone.claimed_as: 1} if zone.claimed_as else uses,
        "density": {"sparse": 0.3 / lean, "medium": 3, "dense": lean / (1 + 9 * zone.by_road)},
        "street_pattern": dict.fromkeys(get_args(StreetPattern), NEVER) | {zone.street_pattern: 1},
        "plants": plants,
    }


def _rules(zone: Zone) -> list[Rule]:
    soil = zone.biome not in BARREN and zone.rise_m < STEEP_M
    is_open = zone.tree_cover <= 2 * WOODED_COVER
    possible = {
        "wilderness": True,
        "woodland": zone.tree_cover > WOODED_COVER,
        "meadow": zone.biome not in BARREN and is_open,
        "pasture": soil and zone.settlement_gap_m < (GRAZING_REACH_M if is_open else CLEARED_M),
    }
    native = {*PLANTS[zone.biome], *(["wetland"] if zone.by_river else [])}
    return [
        Rule(("land_use",), lambda use: use == zone.claimed_as if zone.claimed_as else possible.get(use)),
        Rule(("land_use", "density"), lambda use, density: density != "dense" or use in ("woodland", "settlement")),
        Rule(("street_pattern",), lambda pattern: pattern == zone.street_pattern),
        Rule(("land_use", "plants"), lambda use, plants: plants == "none" if use == "water" else plants in native),
    ]
