"""All that a model depends on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from planner.chance import between, derive, pick
from renderer.palette import MATERIALS, Color, rgb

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
        """Its own colour, else its material's, else the usual one."""
        if self.color is None and self.material in MATERIALS:
            return rgb(MATERIALS[self.material])
        return self.color or usual or self.usual

    def pick(self, choices: Sequence[Item], purpose: object) -> Item:
        return pick(choices, self.variant, self.kind, self.species, purpose)

    def between(self, low: float, high: float, purpose: object) -> float:
        return between(low, high, self.variant, self.kind, self.species, purpose)

    def chance(self, share: float, purpose: object) -> bool:
        return self.between(0, 1, purpose) < share
