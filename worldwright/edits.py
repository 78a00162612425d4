"""The typed edits as models. `World.edit` takes these, or dicts with the same fields."""

from world_record.edits import (
    Create,
    Edit,
    LevelGround,
    Lock,
    PaintGround,
    PlacePrefab,
    RaiseGround,
    Remove,
    Revert,
    SavePrefab,
    Update,
)
from world_record.plan_edits import Intend, PlanRegion, Reroll

__all__ = [
    "Create",
    "Edit",
    "Intend",
    "LevelGround",
    "Lock",
    "PaintGround",
    "PlacePrefab",
    "PlanRegion",
    "RaiseGround",
    "Remove",
    "Reroll",
    "Revert",
    "SavePrefab",
    "Update",
]
