"""A crowd at play: errands, chases and flights on compiled ground. Policies practise in it and benchmarks run on it."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from logic_engine.policies.aims import Aims, Intention, Role
from logic_engine.policies.view import RADIUS
from logic_engine.state import Ints, State
from logic_engine.world.grounds import Grounds
from logic_engine.world.occupancy import NOBODY, Occupancy
from logic_engine.world.schema import SCHEMA, STEPS, Field
from logic_engine.world.terrain import is_passable

INTENTION_ODDS = (0.12, 0.66, 0.14, 0.08)
FACTIONS = 3
TICKS_TO_A_CHANGE_OF_MIND = 120
NEAREST_FOES = 6
_TRAITS = [Field.FACING, Field.SPEED, Field.SIZE, Field.BLOW, Field.RANGED]


class Routes:
    """The ways to a few destinations from all over the largest connected part of some grounds."""

    def __init__(self, grounds: Grounds, destinations: int, rng: np.random.Generator) -> None:
        self.grounds = grounds
        cells = grounds.cells[is_passable(grounds.layers)]
        _, parts = connected_components(_graph(Occupancy(cells).at(cells[:, None] + STEPS)))
        self.cells = cells[parts == np.bincount(parts).argmax()]
        self._numbers = Occupancy(self.cells)
        beside = self._numbers.at(self.cells[:, None] + STEPS)
        ends = rng.choice(len(self.cells), destinations, replace=False)
        self.destinations = self.cells[ends]
        self._lengths = dijkstra(_graph(beside), indices=ends, unweighted=True)
        self._onward = np.empty(self._lengths.shape, np.int32)
        for route, (end, lengths) in enumerate(zip(ends, self._lengths, strict=True)):
            # Of equally short ways, the one that heads most straight for the end.
            costs = np.append(lengths + np.hypot(*(self.cells - self.cells[end]).T) / 10, np.inf)
            self._onward[route] = beside[np.arange(len(beside)), costs[beside].argmin(axis=1)]
            self._onward[route, end] = end

    def steps_to(self, xy: Ints, destination: Ints) -> Ints:
        return np.asarray(self._lengths[destination, self._numbers.at(xy)], np.int64)

    def waypoints(self, xy: Ints, destination: Ints, steps_ahead: Ints | int) -> Ints:
        """Whoever has strayed off the grounds is sent straight for the destination."""
        start = place = self._numbers.at(xy)
        for taken in range(np.max(steps_ahead)):
            place = np.where(taken < steps_ahead, self._onward[destination, place], place)
        return np.asarray(np.where((start == NOBODY)[:, None], self.destinations[destination], self.cells[place]))


def _graph(beside: Ints) -> csr_array:
    cells, sides = np.nonzero(beside != NOBODY)
    return csr_array((np.ones(len(cells)), (cells, beside[cells, sides])), shape=(len(beside),) * 2)


class Crowd:
    """Stands in for the simulation. Ids are rows, and whoever is killed comes back elsewhere as an outside input."""

    def __init__(self, routes: Routes, count: int, rng: np.random.Generator) -> None:
        self._routes, self._rng = routes, rng
        self.tick = self.arrivals = self.deaths = 0
        self.role = rng.integers(len(Role), size=count)
        self.intention = np.full(count, Intention.STAND)
        self.destination, self.foe = np.zeros((2, count), np.int64)
        self._steps_ahead = rng.integers(1, RADIUS + 3, count)
        xy, fields = self._newcomers(count, np.empty((0, 2), np.int64))
        self.state = State(np.arange(count), np.zeros(count, np.int64), xy, fields, routes.grounds.terrain)
        self._change_minds(np.arange(count))

    def aims(self) -> Aims:
        xy = self.state.xy
        on_route = self._routes.waypoints(xy, self.destination, self._steps_ahead)
        waypoint = np.where((self.intention == Intention.ATTACK)[:, None], xy[self.foe], on_route)
        return Aims(self.role, self.intention, waypoint, xy[self.foe])

    def advance(self, after: State) -> None:
        """Takes the engine's next state."""
        xy, fields, rng = self.state.xy.copy(), self.state.fields.copy(), self._rng
        xy[after.ids], fields[after.ids] = after.xy, after.fields
        died = np.ones(len(xy), bool)
        died[after.ids] = False
        if died.any():
            xy[died], fields[died] = self._newcomers(int(died.sum()), after.xy)
        self.state = replace(self.state, xy=xy, fields=fields)
        walks = self.intention == Intention.WALK
        arrived = walks & (np.abs(xy - self._routes.destinations[self.destination]).sum(axis=1) <= 1)
        bored = rng.random(len(xy)) * TICKS_TO_A_CHANGE_OF_MIND < 1
        self._change_minds(np.flatnonzero(arrived | died | (died[self.foe] & ~walks) | bored))
        self.tick += 1
        self.arrivals += int(arrived.sum())
        self.deaths += int(died.sum())

    def _change_minds(self, rows: Ints) -> None:
        rng, xy = self._rng, self.state.xy
        self.intention[rows] = rng.choice(len(Intention), len(rows), p=INTENTION_ODDS)
        self.destination[rows] = rng.integers(len(self._routes.destinations), size=len(rows))
        _, nearest = KDTree(xy, balanced_tree=False).query(xy[rows], k=1 + NEAREST_FOES)
        self.foe[rows] = nearest[np.arange(len(rows)), rng.integers(1, 1 + NEAREST_FOES, len(rows))]

    def _newcomers(self, count: int, taken: Ints) -> tuple[Ints, Ints]:
        rng, cells = self._rng, self._routes.cells
        offered = cells[rng.choice(len(cells), count + len(taken), replace=False)]
        fields = np.zeros((count, len(Field)), np.int64)
        fields[:, _TRAITS] = rng.integers(
            [SCHEMA.columns[trait].high + 1 for trait in _TRAITS], size=(count, len(_TRAITS))
        )
        fields[:, Field.HEALTH] = rng.integers(1, SCHEMA.columns[Field.HEALTH].high + 1, count)
        fields[:, Field.FACTION] = rng.integers(FACTIONS, size=count)
        return offered[Occupancy(taken).at(offered) == NOBODY][:count], fields
