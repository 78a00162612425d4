"""Little scenes drawn in text, north up. A letter is a creature."""

import numpy as np

from logic_engine.policies import Aims, Intention, Role
from logic_engine.state import GridMap, State
from logic_engine.world import Action, Field, fields_of
from logic_engine.world.schema import Ground, Structure

CELLS = {
    "#": (Ground.DRY, Structure.SOLID),
    "~": (Ground.DEEP, Structure.NONE),
    ",": (Ground.SHALLOW, Structure.NONE),
    "^": (Ground.STEEP, Structure.NONE),
    "=": (Ground.DEEP, Structure.DECK),
    "+": (Ground.DRY, Structure.GATE),
}


class Sketch:
    """Creatures are villagers of one faction unless their letter is given a row of fields. Ids follow the letters."""

    def __init__(self, engine, picture, **fields):
        rows = picture.split()[::-1]
        layers = np.array([[CELLS.get(sign, (0, 0)) for sign in row] for row in rows]).transpose(2, 0, 1)
        cast = [(sign, (x, y)) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign.isalpha()]
        self.engine, self.tick, self.overruled = engine, 0, 0
        self.state = State(
            np.array([ord(name) for name, _ in cast]),
            np.zeros(len(cast), np.int64),
            np.array([cell for _, cell in cast]),
            np.array([fields.get(name, fields_of("villager")) for name, _ in cast]),
            GridMap(layers),
        )

    @property
    def names(self):
        return [chr(number) for number in self.state.ids]

    def at(self, name):
        return tuple(self.state.xy[self.names.index(name)].tolist())

    def field(self, name, field):
        return self.state.fields[self.names.index(name), field]

    def health(self, name):
        return self.field(name, Field.HEALTH) if name in self.names else 0

    def do(self, ticks=1, **actions):
        for _ in range(ticks):
            self._step(np.array([Action[actions.get(name, "wait").upper()] for name in self.names]))

    def pursue(self, policy, ticks, role=Role.COMPANION, **aims):
        """An aim is an intention with a cell or another's letter. Whoever has none, or has arrived, stands."""
        for _ in range(ticks):
            rows = np.array([(role, *self._aim(name, *aims.get(name, (Intention.STAND, name)))) for name in self.names])
            self._step(policy.act(self.state, Aims(rows[:, 0], rows[:, 1], rows[:, 2:], rows[:, 2:]), self.tick))

    def _aim(self, name, intention, end):
        cell = self.at(end if end in self.names else name) if isinstance(end, str) else end
        return Intention.STAND if cell == self.at(name) else intention, *cell

    def _step(self, actions):
        step = self.engine.step(self.state, actions)
        self.state, self.tick, self.overruled = step.state, self.tick + 1, self.overruled + step.overruled
