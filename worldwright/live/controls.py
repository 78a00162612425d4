"""A player's actions, waiting for the avatar. The server and a predicting client run the same queue."""

import math
from collections import deque
from collections.abc import Sequence

from logic_engine.world.schema import Action
from world_record.errors import LimitError
from worldwright.live.protocol import ACTIONS, Act

MAX_WAITING = 256


class Controls:
    def __init__(self) -> None:
        self.received = 0
        self.ack = 0
        self.left = 0
        """How many times the action `ack` is yet to begin."""
        self._present: Act | None = None
        self._waiting: deque[Act] = deque()

    def add(self, act: Act) -> Act:
        """Returns it with its number. One that has been received before is dropped."""
        seq = act.seq or self.received + 1
        act = act.model_copy(update={"seq": seq})
        if seq > self.received:
            if len(self._waiting) >= MAX_WAITING:
                raise LimitError(f"{MAX_WAITING} actions are waiting, so this one was dropped; is the world paused?")
            self.received = seq
            self._waiting.append(act)
        return act

    def take(self, *, holding: bool = True) -> Action:
        """The next deed of an avatar that is ready for one."""
        if not self.left and self._waiting:
            self._begin_next()
        if self._present is None or not (self.left or (holding and self._present.hold)):
            return Action.WAIT
        self.left = max(0, self.left - 1)
        return ACTIONS[self._present.action]

    def catch_up(self, ack: int, left: int) -> None:
        """Follows the server's account of this queue."""
        while self._waiting and (self._waiting[0].seq or 0) <= ack:
            self._begin_next()
        if ack == self.ack:
            self.left = left

    def follow(self, ack: int, left: int) -> None:
        """The same for another process's copy, which may not have heard of that action."""
        self.catch_up(ack, left)
        if ack > self.ack:
            self.ack, self.left, self._present = ack, 0, None

    def extend(self, acts: Sequence[Act], received: int, ack: int) -> float:
        """Takes in the `unfinished` actions of the queue that this one copies. Returns the first number that is new."""
        fresh = [act for act in acts if (act.seq or 0) > self.received]
        self._waiting.extend(fresh)
        self.received = max(self.received, received)
        if ack > self.ack and not any(act.seq == ack for act in acts):
            self.follow(ack, 0)
        return min((act.seq or 0 for act in fresh), default=math.inf)

    @property
    def deeds(self) -> int:
        """How many are yet to begin, held ones apart."""
        return self.left + sum(act.times for act in self._waiting)

    def unfinished(self) -> list[Act]:
        present = self._present
        if present and (self.left or (present.hold and not self._waiting)):
            return [present.model_copy(update={"times": self.left or 1}), *self._waiting]
        return list(self._waiting)

    def copy(self) -> "Controls":
        twin = Controls()
        vars(twin).update(vars(self), _waiting=self._waiting.copy())
        return twin

    def _begin_next(self) -> None:
        self._present = self._waiting.popleft()
        self.ack, self.left = self._present.seq or 0, self._present.times
