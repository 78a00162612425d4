"""Edit game worlds in plain language.

import worldwright

world = worldwright.create("Vale", seed=7)
print(world.say("build a tower here", cursor=(30, 10)).message)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from world_record.errors import WorldwrightError
    from worldwright.client.server import connect
    from worldwright.environment import parallel_env
    from worldwright.outcome import Outcome
    from worldwright.studio import Studio, create, open
    from worldwright.world import World

__all__ = ["Outcome", "Studio", "World", "WorldwrightError", "connect", "create", "open", "parallel_env"]

_HOMES = {
    "Outcome": "worldwright.outcome",
    "Studio": "worldwright.studio",
    "World": "worldwright.world",
    "WorldwrightError": "world_record.errors",
    "connect": "worldwright.client.server",
    "create": "worldwright.studio",
    "open": "worldwright.studio",
    "parallel_env": "worldwright.environment",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `import worldwright` and `--help` cost nothing."""
    if name not in _HOMES:
        raise AttributeError(f"module 'worldwright' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
