"""Macro's question about a region: the measured facts, what is likely there, and what can be built."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import get_args

import numpy as np

from planner.choosing import Rule, Subject, Weights
from planner.climate import BIOMES, Terrain
from planner.network import HIGHWAY_WIDTH_M, SETTLING
from planner.plans import Commitments, Setting, SettlementSize
from planner.portable import power
from planner.sites import Charter, Sites
from planner.survey import FAR_M, Survey
from world_record.catalogue import Biome
from world_record.recipe import Brief

BARREN: tuple[Biome, ...] = ("desert", "snow", "rock", "tundra", "swamp")
FORESTRY_COVER = 0.12
MINING_RELIEF_M = 40
POND_ROOM_M = 40
LANDMARK_ROOM_M = {"tower": 12, "castle": 34, "windmill": 12, "lighthouse": 8, "statue": 8, "camp": 20}
LURES: dict[Setting, float] = {"plain": 1, "riverside": 14, "waterfront": 40, "hilltop": 1}
NEVER = 1e-6


@dataclass(frozen=True)
class Circumstances:
    """What Macro knows of a region before it decides."""

    brief: Brief
    ground: Survey
    terrain: Terrain
    commitments: Commitments
    sites: Sites
    founded: Charter | None
    """The region's own settlement, where its place and size are fixed: at the start, or by a pin."""
    guests: int
    """How many settlements on its roads were asked for or made by hand."""
    is_market: bool
    untouched: bool
    """Nothing is to be added that was not asked for or that the roads do not need."""

    @property
    def roads(self) -> int:
        return len(self.commitments.roads)

    @property
    def relief_m(self) -> float:
        return float(np.ptp(np.maximum(self.ground.height_m, 0)))

    @property
    def tree_cover(self) -> float:
        return float(self.terrain.tree_cover.mean())

    @property
    def has_sea(self) -> bool:
        return bool((self.ground.heartland & (self.ground.sea_gap_m < FAR_M / 4)).any())

    @property
    def biome_shares(self) -> dict[Biome, float]:
        counts = Counter(self.terrain.biome.tolist())
        return {BIOMES[code]: round(count / self.terrain.biome.size, 2) for code, count in counts.most_common(4)}


def macro_subject(here: Circumstances) -> Subject:
    facts = {
        "world": here.brief.model_dump(),
        "biomes": here.biome_shares,
        "sea_share": round(float((here.ground.height_m < 0).mean()), 2),
        "relief_m": round(here.relief_m),
        "tree_cover": round(here.tree_cover, 2),
        "waters": sorted({water.kind for water in here.ground.waters}),
        "roads_leave_by": [crossing.side for crossing in here.commitments.roads],
        "is_the_districts_market": here.is_market,
        "sites": [f"{size}, {setting}" for size, setting in here.sites],
        "other_settlements": here.guests,
    }
    return Subject(facts, _priors(here), _rules(here))


def _priors(here: Circumstances) -> Weights:
    fertile = 1.05 - math.fsum(share for biome, share in here.biome_shares.items() if biome in BARREN)
    odds = SETTLING[here.brief.settled].settlement_odds * max(fertile, 0.1)
    odds *= (0.06 * here.roads**2 + NEVER) / (1 + 4 * here.guests)
    town = (900 if here.is_market else 0.015) * float(power(min(1, SETTLING[here.brief.settled].settlement_odds), 3))
    village = 6 if here.is_market else 0.6
    offered = {"plain", *(setting for _, setting in here.sites)}
    highway = any(crossing.width >= HIGHWAY_WIDTH_M for crossing in here.commitments.roads)
    return {
        "settlement": {"none": 1, "hamlet": odds, "village": village * odds, "town": town * odds},
        "setting": {setting: lure if setting in offered else NEVER for setting, lure in LURES.items()},
        "trade": {
            "farming": 3 * max(fertile, 0.1),
            "fishing": 2,
            "forestry": 3 * here.tree_cover + NEVER,
            "mining": here.relief_m / 100 + NEVER,
            "market": 12 if here.is_market else 0.4,
        },
        "street_pattern": {"none": 1, "linear": 1, "radial": 1, "grid": 1},
        "defence": {"open": 1, "walled": 1.5},
        "ecology": {"open": 1.2 - here.tree_cover, "mixed": 2, "wooded": 0.2 + 2 * here.tree_cover},
        "transport": {
            "none": 1,
            "dirt": 0.02 if highway else 5,
            "gravel": 1,
            "cobblestone": 3 if here.is_market else 0.02,
        },
        "hydrology": {"natural": 3, "pond": float(here.terrain.moisture.mean()) + NEVER},
        "landmark": {
            "none": 6,
            "tower": 0.4 + here.relief_m / 150,
            "castle": 2 if here.is_market else 0.25,
            "windmill": 2 * max(fertile, 0.1),
            "lighthouse": 3 if here.has_sea else NEVER,
            "statue": 0.25,
            "camp": 0.5,
        },
    }


def _rules(here: Circumstances) -> list[Rule]:
    roads, has_sea = here.roads, here.has_sea
    room_m = float(here.ground.room_m.max())
    trades = {
        "farming": True,
        "forestry": here.tree_cover > FORESTRY_COVER,
        "mining": here.relief_m > MINING_RELIEF_M,
        "market": roads >= 2,
    }
    patterns = {"none": {"none"}, "hamlet": {"linear"}, "village": {"linear", "radial"}, "town": {"radial", "grid"}}
    sizes = _possible_sizes(here)
    has_roads = roads + here.guests + bool(here.founded) > 1 or roads > 0

    def has_site(size: SettlementSize, setting: Setting) -> bool:
        return setting == "plain" if size == "none" else (size, setting) in here.sites

    def can_trade(size: SettlementSize, setting: Setting, trade: str) -> bool:
        if size == "none":
            return trade == "farming"
        return setting in ("waterfront", "riverside") if trade == "fishing" else trades[trade]

    def can_stand(size: SettlementSize, landmark: str) -> bool:
        if landmark == "none" or here.untouched:
            return landmark == "none"
        needs = {"lighthouse": has_sea, "castle": size in ("village", "town"), "windmill": size != "none"}
        return needs.get(landmark, True) and room_m >= LANDMARK_ROOM_M[landmark]

    return [
        Rule(("settlement",), sizes.__contains__),
        Rule(("settlement", "setting"), has_site),
        Rule(("settlement", "setting", "trade"), can_trade),
        Rule(("settlement", "street_pattern"), lambda size, pattern: pattern in patterns[size]),
        Rule(("settlement", "defence"), lambda size, defence: defence == "open" or size == "town"),
        Rule(("ecology",), lambda ecology: ecology != "wooded" or here.tree_cover > FORESTRY_COVER),
        Rule(("transport",), lambda surface: (surface != "none") == has_roads),
        Rule(
            ("settlement", "transport"), lambda size, surface: surface != "cobblestone" or size in ("village", "town")
        ),
        Rule(("hydrology",), lambda water: water == "natural" or (room_m >= POND_ROOM_M and not here.untouched)),
        Rule(("settlement", "landmark"), can_stand),
    ]


def _possible_sizes(here: Circumstances) -> tuple[SettlementSize, ...]:
    if here.founded:
        return (here.founded.size,)
    if here.roads == 1 and here.sites and not here.guests:  # the road would end nowhere
        return ("hamlet", "village", "town")
    return ("none",) if here.untouched or not here.roads else get_args(SettlementSize)
