"""Any world, at any version and tick, as a PettingZoo parallel environment."""

from worldwright.environment.episodes import WorldEnv, parallel_env
from worldwright.environment.rewards import Turn, default_reward

__all__ = ["Turn", "WorldEnv", "default_reward", "parallel_env"]
