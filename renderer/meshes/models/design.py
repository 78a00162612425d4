"""All that a model depends on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from planner.chance import between, derive, pick
from renderer.palette import MATERIALS, Color, rgb
from world_record.team_kinds import BUILT_IN

Item = TypeVar("Item")


@dataclass(frozen=True)
class Design:
    kind: str
    width: float
    length: float
    height: float
    usual: Color
    """Its kind's colour."""
    color: Color | None = None
    material: str | None = None
    """Only one that the object names itself."""
    species: str | None = None
    variant: int = 0
    footing: float = 0.5
    """How far its foundations reach below its floor."""

    @property
    def seed(self) -> int:
        return derive(self.variant, self.kind, self.species)

    def main(self, usual: Color | None = None) -> Color:
        """Its own colour, else its material's, else the usual one. A team's kind always has that of its look."""
        return self.walls((usual if self.kind in BUILT_IN else None) or self.usual)

    def walls(self, usual: Color) -> Color:
        """The same for a building, whose kind's colour is that of its roof."""
        return self.color or (rgb(MATERIALS[self.material]) if self.material in MATERIALS else usual)

    def pick(self, choices: Sequence[Item], purpose: object) -> Item:
        return pick(choices, self.variant, self.kind, self.species, purpose)

    def between(self, low: float, high: float, purpose: object) -> float:
        return between(low, high, self.variant, self.kind, self.species, purpose)

    def chance(self, share: float, purpose: object) -> bool:
        return self.between(0, 1, purpose) < share
