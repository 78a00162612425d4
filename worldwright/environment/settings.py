"""What a user may choose about an environment."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, field_validator

from world_record.values import Name, Position

MAX_AGENTS = 1_024


class AgentSettings(BaseModel, frozen=True, extra="forbid"):
    kind: str = "villager"
    at: Position | None = Field(None, description="A fixed start, in place of a seeded one.")
    goal: Position | None = Field(None, description="In place of the environment's.")
    attributes: dict[str, Any] = Field({}, description="A creature's: health, faction, speed, damage, ranged.")


class Settings(BaseModel, frozen=True, extra="forbid"):
    agents: Annotated[dict[Name, AgentSettings], Field(min_length=1, max_length=MAX_AGENTS)] = Field(
        2, validate_default=True
    )
    at: Position = (0, 0)
    spread: float = Field(8, ge=0, le=1_000, description="Agents start within so many metres of `at`.")
    goal: Position | None = None
    sight: int = Field(7, ge=1, le=64, description="How many cells an agent sees in each direction.")
    ticks_per_step: int = Field(1, ge=1, le=1_000)
    max_cycles: int = Field(1_000, ge=1)
    render_mode: Literal["rgb_array"] | None = None

    @field_validator("agents", mode="before")
    @classmethod
    def _named(cls, agents: Any) -> Any:
        if not isinstance(agents, int):
            return agents
        if not 1 <= agents <= MAX_AGENTS:
            raise ValueError(f"there can be 1 to {MAX_AGENTS:,} agents")
        return {f"player_{number}": {} for number in range(agents)}
