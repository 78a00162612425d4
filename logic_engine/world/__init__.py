"""Our world's side of the Logic Engine: its schema, its map, its exact rules and the network that learned them."""

from functools import cache
from pathlib import Path

from logic_engine.world.schema import SCHEMA, STEPS, TICKS_A_SECOND, Action, Field, Mode
from logic_engine.world.slots import WorldEngine
from logic_engine.world.teacher import Teacher
from logic_engine.world.terrain import TileMap, is_passable, tile_layers
from logic_engine.world.traits import fields_of
from world_record.errors import InputError

__all__ = [
    "SCHEMA", "STEPS", "TICKS_A_SECOND", "Action", "Field", "Mode", "TileMap", "WorldEngine", "fields_of",
    "is_passable", "load_engine", "tile_layers",
]  # fmt: skip

WEIGHTS = Path(__file__).parent / "weights"
LEARNED, REFERENCE = "learned", "reference"


@cache
def load_engine(name: str = LEARNED) -> WorldEngine:
    if name == REFERENCE:
        return WorldEngine(Teacher(), REFERENCE)
    if name != LEARNED:
        raise InputError(f"there is no engine {name[:40]!r}; choose {LEARNED} or {REFERENCE}")
    from logic_engine.learned import LearnedEngine

    core = LearnedEngine.load(WEIGHTS)
    return WorldEngine(core, core.digest)
