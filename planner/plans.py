"""The typed decisions of Macro and Micro, and the plans that are accepted from them."""

from typing import Literal

from pydantic import BaseModel, Field

from world_record.features import WorldObject
from world_record.geometry import Cell, Point
from world_record.plan_edits import Trade

Side = Literal["north", "east", "south", "west"]
SettlementSize = Literal["none", "hamlet", "village", "town"]
Setting = Literal["plain", "riverside", "waterfront", "hilltop"]
StreetPattern = Literal["none", "linear", "radial", "grid"]
Ecology = Literal["open", "mixed", "wooded"]
Transport = Literal["none", "dirt", "gravel", "cobblestone"]
Hydrology = Literal["natural", "pond"]
Landmark = Literal["none", "tower", "castle", "windmill", "lighthouse", "statue", "camp"]
LandUse = Literal["wilderness", "woodland", "meadow", "pasture", "farmland", "settlement", "park", "water"]
Density = Literal["sparse", "medium", "dense"]
PlantCommunity = Literal["none", "grasses", "broadleaf", "conifer", "wetland", "scrub", "tropical", "alpine"]


class MacroChoice(BaseModel, frozen=True, extra="forbid"):
    """What a region is like."""

    settlement: SettlementSize = Field(description="The region's own settlement. It needs a road and level ground.")
    setting: Setting = Field(description="Where the settlement stands; waterfront is on the sea or a lake.")
    trade: Trade = Field(description="Fishing needs water, forestry woods, mining hills and a market two roads.")
    street_pattern: StreetPattern = Field(description="A hamlet is linear, and only a town has a grid.")
    defence: Literal["open", "walled"] = Field(description="Only a town is walled.")
    ecology: Ecology = Field(description="How much of the land is woods.")
    transport: Transport = Field(description="What the roads are made of. Cobblestone needs a village or town.")
    hydrology: Hydrology = Field(description="Rivers and lakes are given; a pond can be added on level ground.")
    landmark: Landmark = Field(description="A lighthouse needs the sea, a castle or windmill a settlement.")


class ZoneChoice(BaseModel, frozen=True, extra="forbid"):
    """What a quarter of a tile is like."""

    land_use: LandUse = Field(description="Settlement, park and water follow the region's plan; farms need soil.")
    density: Density = Field(description="How thickly plants stand. Only woodland and towns are dense.")
    street_pattern: StreetPattern = Field(description="That of the settlement that covers the zone, else none.")
    plants: PlantCommunity = Field(description="Must suit the zone's biome.")


class RoadCrossing(BaseModel, frozen=True):
    """Where a road leaves a region. Both sides derive the same one."""

    side: Side
    at: Point
    height: float
    width: float


class RiverCrossing(BaseModel, frozen=True):
    """Where a river crosses a region's border. Both sides derive the same one."""

    side: Side
    at: Point
    level: float
    width: float
    flows: Literal["in", "out"]


class Commitments(BaseModel, frozen=True):
    """What crosses a region's borders. No decider or reroll changes it."""

    roads: tuple[RoadCrossing, ...] = ()
    rivers: tuple[RiverCrossing, ...] = ()


class RegionPlan(BaseModel, frozen=True):
    """Macro's accepted plan for one region."""

    region: Cell
    key: str = Field(description="A digest of all that the plan was made from.")
    decided_by: str = Field(description='"priors", or the model that answered.')
    choice: MacroChoice
    commitments: Commitments
    objects: tuple[WorldObject, ...] = Field(description="Its settlements, roads, bridges, woods, fields, landmarks.")


class TilePlan(BaseModel, frozen=True):
    """Micro's accepted plan for one tile."""

    tile: Cell
    digest: str = Field(description="Equal for tiles whose plan came out the same.")
    decided_by: str
    zones: tuple[ZoneChoice, ...] = Field(description="South-west, south-east, north-west, north-east.")
