"""Edits to the plan: wishes that the planner meets, rather than things put down by hand."""

from typing import Literal

from pydantic import BaseModel

from world_record.catalogue import Biome
from world_record.values import Name, Position, Radius


class Intend(BaseModel, frozen=True, extra="forbid"):
    """A wish for a place, near or far, met when that land is planned."""

    op: Literal["intend"] = "intend"
    kind: Literal["village", "town", "forest", "lake", "mountain"]
    at: Position
    name: Name | None = None
    radius: Radius | None = None
    trade: Literal["farming", "fishing", "forestry", "mining", "market"] | None = None


class PlanRegion(BaseModel, frozen=True, extra="forbid"):
    """Sets what the region that holds `at` is like."""

    op: Literal["plan_region"] = "plan_region"
    at: Position
    biome: Biome | None = None


class Reroll(BaseModel, frozen=True, extra="forbid"):
    """Plans the region that holds `at` afresh. Hand edits and locked objects stay."""

    op: Literal["reroll"] = "reroll"
    at: Position
