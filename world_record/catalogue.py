"""The kinds of object that a world can hold, read from `kinds.yaml`."""

from difflib import get_close_matches
from importlib.resources import files
from typing import Any, Literal

import yaml
from pydantic import BaseModel, Field, field_validator

Family = Literal["placed", "line", "area", "creature"]
Biome = Literal[
    "grassland", "forest", "desert", "swamp", "snow", "beach", "rock", "farmland", "savanna", "taiga",
    "tundra", "jungle",
]  # fmt: skip

MATERIALS = (
    "wood", "stone", "brick", "metal", "glass", "gold", "silver", "iron", "bronze", "copper", "marble", "granite",
    "sandstone", "cobblestone", "concrete", "clay", "dirt", "gravel", "sand", "thatch", "cloth", "ice",
    "obsidian", "rope",
)  # fmt: skip
SPECIES = (
    "oak", "pine", "birch", "palm", "willow", "maple", "spruce", "fir", "beech", "elm", "apple", "cherry", "acacia",
    "cactus", "ash", "aspen", "cedar", "chestnut", "cypress", "larch", "poplar", "redwood", "sycamore", "yew",
)  # fmt: skip


Shape = Literal[
    "dwelling", "gabled", "steepled", "turret", "keep", "ruin", "mill", "well", "plinth", "awning", "fire", "post",
    "gate", "boat", "block", "drum", "dome", "cone", "pyramid", "steps", "crown", "blossom", "stone",
    "person", "beast", "track", "water", "rampart", "rails", "deck", "ground", "ring",
]  # fmt: skip


class Look(BaseModel, frozen=True, extra="forbid"):
    shape: Shape
    color: str


class Kind(BaseModel, frozen=True, extra="forbid"):
    """One catalogue entry. Sizes are defaults in metres, and 0 where a size does not apply."""

    name: str
    family: Family
    look: Look
    words: dict[str, dict[str, float | str]]
    """What designers call it, each word with the attributes that it implies."""
    groups: tuple[str, ...] = ()
    width: float = 0
    length: float = 0
    height: float = 0
    radius: float = 0
    depth: float = 0
    material: str | None = None
    solid: bool = True
    speed: float = Field(2.1, gt=0, le=100)
    """A creature's, in metres a second."""
    damage: float = Field(5, gt=0, le=100)
    """The health points that a creature's blow takes, of the 100 that a creature has."""
    ranged: bool = False
    faction: str | None = Field(None, max_length=200)
    """Without one, a creature of the group `monster` is of the monsters, and any other of the townsfolk."""
    inventory: tuple[str, ...] = Field((), max_length=64)

    @field_validator("words", mode="before")
    @classmethod
    def _from_list(cls, words: list[Any]) -> dict[str, Any]:
        entries = (word if isinstance(word, dict) else {word: {}} for word in words)
        return {word: implied for entry in entries for word, implied in entry.items()}


def _read_kinds() -> dict[str, Kind]:
    text = files("world_record").joinpath("kinds.yaml").read_text(encoding="utf-8")
    entries = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))  # ten times as fast, at every start
    return {name: Kind(name=name, **entry) for name, entry in entries.items()}


KINDS = _read_kinds()
"""Opening a database adds its team's kinds, so look a kind up when it is needed and not at import."""


def known_kind(name: str) -> str:
    """The name itself, or a ValueError that suggests the kind that may have been meant."""
    if name in KINDS:
        return name
    word = name.casefold()
    meant = [kind.name for kind in KINDS.values() if word in kind.words] or get_close_matches(word[:40], KINDS, n=1)
    hint = f"did you mean {meant[0]!r}?" if meant else f"the kinds are {', '.join(KINDS)}"
    raise ValueError(f"unknown kind {name[:40]!r}; {hint}")
