"""What a world is generated from, fixed when it is made."""

from hashlib import blake2b
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from world_record.values import MAX_SEED

Preset = Literal["natural", "blank"]
Seed = Annotated[int, Field(strict=True, ge=-MAX_SEED - 1, le=MAX_SEED)]

GENERATOR_VERSION = 1


class Brief(BaseModel, frozen=True, extra="forbid"):
    """The character of a natural world."""

    climate: Literal["temperate", "cold", "hot", "dry", "wet"] = "temperate"
    relief: Literal["varied", "flat", "hilly", "mountainous", "coastal", "islands"] = "varied"
    settled: Literal["wild", "sparse", "settled", "dense"] = "settled"


class Recipe(BaseModel, frozen=True, extra="forbid"):
    seed: Seed
    preset: Preset = "natural"
    brief: Brief = Brief()
    generator: int = GENERATOR_VERSION
    decider: str = "priors"
    """Who makes the planning decisions: seeded priors, or the name of a litellm model."""

    @property
    def digest(self) -> str:
        """Begins the chain of a world's log, and the keys of its stored plans and planning answers."""
        return blake2b(self.model_dump_json().encode(), digest_size=16).hexdigest()
