"""What creatures do: from a local view, an intention and a waypoint or target to one action."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from logic_engine.policies.aims import Aims, Intention, Role
from logic_engine.policies.view import WORLD_ACTIONS, View, dice, look
from logic_engine.state import Ints, State
from logic_engine.world import LEARNED, REFERENCE, Action, Field
from world_record.errors import InputError

__all__ = ["Aims", "Intention", "Policy", "Role", "load_policy"]

WEIGHTS = Path(__file__).parent / "weights" / "policy.safetensors"


@dataclass(frozen=True)
class Policy:
    """Has no memory: the same state, aims and tick give the same actions on any machine."""

    choose: Callable[[View, Ints], Ints]
    """From views and a roll of the dice for each action to actions in the views' frames."""
    digest: str

    def act(self, state: State, aims: Aims, tick: int) -> Ints:
        """An action for each creature. Those in the middle of a stride or a blow cannot act, and are not asked."""
        actions = np.full(len(state), Action.WAIT, np.int64)
        ready = np.flatnonzero(state.fields[:, Field.PROGRESS] == 0)
        if ready.size:
            view = look(state, aims, ready, tick)
            actions[ready] = WORLD_ACTIONS[view.frame, self.choose(view, dice(state.ids[ready], tick, len(Action)))]
        return actions


@cache
def load_policy(name: str = LEARNED) -> Policy:
    if name == REFERENCE:
        from logic_engine.policies.teacher import choose

        return Policy(choose, REFERENCE)
    if name != LEARNED:
        raise InputError(f"there is no policy {name[:40]!r}; choose {LEARNED} or {REFERENCE}")
    from logic_engine.policies.network import Network

    network = Network.load(WEIGHTS)
    return Policy(network.choose, network.digest)
