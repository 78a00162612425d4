"""What the ground is like at one point."""

from pydantic import BaseModel, Field

from world_record.catalogue import Biome


class Ground(BaseModel, frozen=True):
    height: float = Field(description="Of the terrain; under water, of the bed.")
    water: float = Field(description="Depth above the terrain; 0 when dry.")
    biome: Biome
    walkable: bool = Field(description="Whether a person can stand here; true on a bridge.")
