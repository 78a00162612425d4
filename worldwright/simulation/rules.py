"""The hand-over to the policy and the engine, and the creatures as they come back from them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from logic_engine.policies import Aims, Intention, Role, load_policy
from logic_engine.state import CellMap, State, Step, Tie
from logic_engine.world import Action, Field, Mode, load_engine
from worldwright.simulation.creature import Creature, engine_health, state_of
from worldwright.simulation.mind import Aim, is_monster
from worldwright.simulation.one_thread import on_one_thread
from worldwright.simulation.plots import centre_of

_FACING, _MODE, _HEALTH = int(Field.FACING), int(Field.MODE), int(Field.HEALTH)
_STANDING = (Role.TOWNSFOLK, Intention.STAND, 0, 0, 0, 0)


@dataclass(frozen=True)
class Rules:
    """The learned engine and policy, or their teachers. Nothing is loaded until a creature stirs."""

    name: str

    @property
    def signature(self) -> str:
        """The name and the hashes of both sets of weights."""
        return f"{self.name}:{load_engine(self.name).digest}:{load_policy(self.name).digest}"

    @classmethod
    def of_signature(cls, signature: str) -> "Rules":
        return cls(signature.partition(":")[0])

    def step(
        self,
        cast: Sequence[Creature],
        terrain: CellMap,
        aims: Mapping[str, Aim],
        actions: Mapping[str, int],
        tick: int,
        forced: Sequence[Tie],
    ) -> Step:
        state = state_of(cast, terrain)
        with on_one_thread(self.name):
            # One who stands has nothing to decide until it is pushed.
            if aims or (state.fields[:, _MODE] == Mode.PUSH).any():
                rows = np.array([_briefing(each, aims.get(each.id)) if each.is_ready else _STANDING for each in cast])
                chosen = load_policy(self.name).act(
                    state, Aims(rows[:, 0], rows[:, 1], rows[:, 2:4], rows[:, 4:]), tick
                )
            else:
                chosen = np.full(len(cast), Action.WAIT, np.int64)
            for row, creature in enumerate(cast):
                if creature.is_avatar:
                    chosen[row] = actions.get(creature.id, Action.WAIT)
            return load_engine(self.name).step(state, chosen, forced)


def _briefing(creature: Creature, aim: Aim | None) -> tuple[int, ...]:
    role = Role.MONSTER if is_monster(creature) else Role.COMPANION if creature.task.order else Role.TOWNSFOLK
    intention, waypoint, target = aim or (Intention.STAND, creature.cell, creature.cell)
    return int(role), int(intention), *waypoint, *target


def changed(cast: Sequence[Creature], after: State) -> Iterator[Creature]:
    """Those whom a step has changed. Whoever is not in the state after it has died."""
    survivors = zip(map(tuple, after.xy.tolist()), after.fields.tolist(), strict=True)
    rows = dict(zip(after.ids.tolist(), survivors, strict=True))
    for creature in cast:
        if creature.number not in rows:
            yield creature._replace(health=0.0).at_rest()
            continue
        cell, fields = rows[creature.number]
        before, at, heading, health = creature.fields, creature.at, creature.heading, creature.health
        if fields[_HEALTH] < before[_HEALTH]:
            health -= before[_HEALTH] - fields[_HEALTH]
            fields[_HEALTH] = engine_health(health)
        if cell != creature.cell or fields[_FACING] != before[_FACING]:
            at, heading = at if cell == creature.cell else centre_of(cell), 90.0 * fields[_FACING]
        if (cell, row := tuple(fields), health) != (creature.cell, before, creature.health):
            yield Creature(creature.item, creature.number, at, cell, heading, health, row, *creature[7:])
