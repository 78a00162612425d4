"""Creatures as they are at one tick, and what they report."""

from typing import Literal

from pydantic import BaseModel, Field

from world_record.features import WorldObject

OrderStatus = Literal["under_way", "arrived", "blocked", "done"]


class Progress(BaseModel, frozen=True):
    """How a creature's order is going."""

    status: OrderStatus = Field(description="`blocked` orders are taken up again when the land changes.")
    reason: str | None = Field(None, description="Why it is blocked, or how it was done.")


class Inhabitant(WorldObject, frozen=True):
    """A creature at its present place. Its attributes hold its present health, faction and inventory."""

    progress: Progress | None = None
    animation: str = "idle"
    avatar: bool = False


class Report(BaseModel, frozen=True):
    tick: int = Field(description="The first tick at which it was true.")
    creature: str
    status: OrderStatus | Literal["died"]
    message: str
