import sys

import pytest

from planner.planner import Planner
from world_record.features import Intent


@pytest.fixture
def forget():
    """Empties the planner's caches, as a restart would."""

    def clear():
        for name, module in list(sys.modules.items()):
            for member in vars(module).values() if name.startswith("planner.") else ():
                if callable(getattr(member, "cache_clear", None)):
                    member.cache_clear()

    return clear


@pytest.fixture
def wishing():
    """A planner for the recipe after each of the edits has been accepted in turn."""

    def planner(recipe, *edits, stored=()):
        intents = []
        for edit in edits:
            accepted = Planner(recipe, intents).accept(edit, stored)
            intents.append(Intent(id=f"intent{len(intents)}", edit=edit, fixtures=accepted.fixtures))
        return Planner(recipe, intents)

    return planner
