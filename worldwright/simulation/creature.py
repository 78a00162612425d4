"""One creature's whole state. It is immutable, so a past moment shares every creature that has not changed since."""

import math
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from compiler.traits import heading_of
from logic_engine.state import CellMap, State
from logic_engine.world import Field, Mode, fields_of
from logic_engine.world.schema import FULL_HEALTH
from world_record.attributes import Order
from world_record.catalogue import KINDS
from world_record.creatures import Inhabitant, OrderStatus, Progress
from world_record.features import WorldObject
from world_record.geometry import Cell, Point, cell_of

MONSTERS, TOWNSFOLK, WILD = "monsters", "townsfolk", "wild"
NUMBER_BYTES = 6
"""Short enough to be exact in JavaScript."""
_MODE, _PROGRESS, _HEALTH, _SHOT = map(int, (Field.MODE, Field.PROGRESS, Field.HEALTH, Field.SHOT))
_ENDING = frozenset({"go_to", "attack", "stop"})


class Walk(NamedTuple):
    """The way to one goal."""

    goal: Point | None = None
    marks: tuple[Cell, ...] = ()
    """Cells some metres apart along the route; the last is where it ends."""
    leg: tuple[Cell, ...] = ()
    """Every cell that is left on the way to the first mark."""
    slips: int = 0
    """Turns spent off the leg since the last mark."""
    arrived: bool = False
    failure: str | None = None
    retry_at: int = 0
    stale: bool = False
    """The land has changed since the route was sought."""


class Task(NamedTuple):
    """What a creature is about: its order and how far it has got, or without one its own life."""

    order: Order | None
    start: Point
    """Where it stood when it was given the order. Without one, its home."""
    status: OrderStatus = "under_way"
    reason: str | None = None
    told: OrderStatus = "under_way"
    """The status that it last reported."""
    passed: int = 0
    """How many of the order's `via` places, and then of a patrol's stops, lie behind it."""
    missed: tuple[int, ...] = ()
    """A patrol's stops that cannot be reached."""
    post: Point | None = None
    """Where it came to stand on reaching the place that it is to guard or wander in."""
    whim: Point | None = None
    """A place that it chose itself."""
    rests_until: int = 0
    walk: Walk = Walk()

    @classmethod
    def of(cls, item: WorldObject, start: Point) -> "Task":
        order = Order.model_validate(given) if (given := item.attributes.get("order")) else None
        return cls(order, start, "done", told="done") if order and order.action == "stop" else cls(order, start)

    @property
    def is_open(self) -> bool:
        order = self.order
        return order is not None and not (order.action in _ENDING and self.status in ("arrived", "done"))


class Memento(NamedTuple):
    """What the edit of one version overrode, so that its undo need not fall back on where the creature was made."""

    version: int
    at: Point | None
    health: float | None


class Creature(NamedTuple):
    item: WorldObject
    """As it was authored or generated."""
    number: int
    """Its id in the engine."""
    at: Point
    cell: Cell
    heading: float
    health: float
    fields: tuple[int, ...]
    """Its row in the engine's state."""
    task: Task
    awake: bool = False
    """Near an avatar or in a wake area."""
    stranded: bool = False
    """It stands on closed ground, with no room anywhere near."""
    removed: bool = False
    is_avatar: bool = False
    mementos: tuple[Memento, ...] = ()

    @classmethod
    def of(cls, item: WorldObject) -> "Creature":
        number = int.from_bytes(blake2b(item.id.encode(), digest_size=NUMBER_BYTES).digest())
        task = Task.of(item, item.at)
        return cls(item, number, item.at, cell_of(item.at, 1), heading_of(item), health_of(item), (), task).at_rest()

    @property
    def id(self) -> str:
        return self.item.id

    @property
    def alive(self) -> bool:
        return self.health > 0 and not self.removed

    @property
    def faction(self) -> str:
        return faction_of(self.item)

    @property
    def is_ready(self) -> bool:
        """Whether the engine would heed an action."""
        return not self.fields[_PROGRESS]

    @property
    def is_restless(self) -> bool:
        """Whether a tick changes it even if it does nothing."""
        fields = self.fields
        return bool(fields[_PROGRESS] or fields[_MODE] or fields[_SHOT])

    def at_rest(self) -> "Creature":
        """With its fields made afresh from its traits, its heading and its health."""
        fields = fields_of(self.item.kind, self.item.attributes | {"heading": self.heading}, self.faction).tolist()
        fields[_HEALTH] = engine_health(self.health)
        return self._replace(fields=tuple(fields))

    def put_at(self, at: Point) -> "Creature":
        return self._replace(at=at, cell=cell_of(at, 1), stranded=False, task=self.task._replace(walk=Walk())).at_rest()

    def shown(self) -> Inhabitant:
        task, present = self.task, {"health": self.health}
        if self.is_avatar or self.heading != heading_of(self.item):
            present["heading"] = self.heading
        progress = Progress(status=task.status, reason=task.reason) if task.order else None
        animation = Mode(self.fields[_MODE]).name.lower()
        return _inhabitant(self.item, self.at, present, progress, animation, avatar=self.is_avatar)


def shown_asleep(item: WorldObject) -> Inhabitant:
    """A creature that has never woken."""
    order = item.attributes.get("order")
    progress = Progress(status="done" if order["action"] == "stop" else "under_way") if order else None
    return _inhabitant(item, item.at, {"health": health_of(item)}, progress, "idle", avatar=False)


def _inhabitant(
    item: WorldObject, at: Point, present: dict[str, Any], progress: Progress | None, animation: str, *, avatar: bool
) -> Inhabitant:
    attributes = item.attributes | present | {"faction": faction_of(item)}
    attributes.setdefault("inventory", list(KINDS[item.kind].inventory))
    if at != item.at:
        attributes.pop("elevation", None)
    if not present["health"]:
        animation = "dead"
        if progress and progress.status in ("under_way", "blocked"):
            progress = Progress(status="blocked", reason="it is dead")
    fields: dict[str, Any] = dict(item) | {"at": at, "attributes": attributes}
    return Inhabitant.model_construct(**fields, progress=progress, animation=animation, avatar=avatar)


def health_of(item: WorldObject) -> float:
    return float(item.attributes.get("health", FULL_HEALTH))


def engine_health(health: float) -> int:
    """The engine counts to 100. What a designer gives beyond that is a reserve, from which each wound is made good."""
    return min(max(math.ceil(health), 1), FULL_HEALTH)


def faction_of(item: WorldObject) -> str:
    kind = KINDS[item.kind]
    return str(item.attributes.get("faction") or kind.faction or (MONSTERS if "monster" in kind.groups else TOWNSFOLK))


def state_of(creatures: Sequence[Creature], terrain: CellMap) -> State:
    rows = np.array([(each.number, *each.cell, *each.fields) for each in creatures], np.int64)
    rows = rows.reshape(-1, 3 + len(Field))
    ids, xy, fields = (np.ascontiguousarray(columns) for columns in (rows[:, 0], rows[:, 1:3], rows[:, 3:]))
    return State(ids, np.zeros(len(rows), np.int64), xy, fields, terrain)
