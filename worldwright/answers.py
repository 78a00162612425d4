"""What a Studio's and a World's methods return, for annotations."""

from planner.plans import RegionPlan, TilePlan
from world_record.catalogue import Kind
from world_record.creatures import Report
from world_record.features import Intent, Prefab, WorldObject
from world_record.ground import Ground
from world_record.store.log import Entry
from worldwright.exchange.options import Exported
from worldwright.history.shapes import (
    Bisection,
    Blame,
    ChangeFeed,
    Checkpoint,
    Conflict,
    Diff,
    Divergence,
    LevelReport,
    Replayed,
    Rereading,
    ScriptLine,
    Verdict,
)
from worldwright.outcome import Outcome
from worldwright.places import Place

__all__ = [
    "Bisection",
    "Blame",
    "ChangeFeed",
    "Checkpoint",
    "Conflict",
    "Diff",
    "Divergence",
    "Entry",
    "Exported",
    "Ground",
    "Intent",
    "Kind",
    "LevelReport",
    "Outcome",
    "Place",
    "Prefab",
    "RegionPlan",
    "Replayed",
    "Report",
    "Rereading",
    "ScriptLine",
    "TilePlan",
    "Verdict",
    "WorldObject",
]
