"""Which process may write a world's ticks, and which is next to write an edit.

Clocks only decide when a turn may be taken. What keeps a stalled process from writing is the count of passages.
"""

from typing import Any, NamedTuple, Self

from world_record.store.log import now_ms
from world_record.store.receipts import Ticket

LEASE_MS = 5_000
"""A keeper that stores nothing for this long may be replaced."""
LAPSE_MS = 30_000
"""Play ends when no process has kept it up for this long."""


class Claim(NamedTuple):
    """The terms on which a process stores ticks."""

    passages: int
    """How many had been stored when it last looked."""
    ticks_left: int = 0
    """Of a step that it is in the middle of."""
    ticket: Ticket | None = None
    """That step's."""
    plays: bool = False
    """Whether it would go on if the world is playing."""
    acks: str | None = None


class Tenure(NamedTuple):
    """The columns of a world's row by which processes take turns."""

    era: int = 0
    """It changes when a backup is restored, after which a version may no longer hold what it held."""
    passages: int = 0
    """How often time has been stored, joins and leaves included."""
    keeper: str | None = None
    kept_until_ms: int = 0
    wanted_by: str | None = None
    """A process that waits for the keeper to hand over."""
    plays_until_ms: int = 0
    acks: str | None = None
    """How far the stored ticks have got through each player's actions."""
    reserved_by: str | None = None
    reserved_until_ms: int = 0

    @classmethod
    def of(cls, row: Any) -> Self:
        return cls._make(getattr(row, name) for name in cls._fields)

    @property
    def is_playing(self) -> bool:
        return self.plays_until_ms > now_ms()

    def is_kept_from(self, process: str) -> bool:
        return self.keeper not in (None, process) and self.kept_until_ms > now_ms()

    def is_reserved_from(self, process: str) -> bool:
        return self.reserved_by not in (None, process) and self.reserved_until_ms > now_ms()

    def after(self, process: str, claim: Claim) -> Self:
        """As a passage of that process leaves it. Whoever has asked for the next turn gets it."""
        now = now_ms()
        heir = None if self.wanted_by == process else self.wanted_by
        is_playing = self.is_playing or (self.plays_until_ms > 0 and self.keeper == process)
        plays = is_playing and claim.plays
        return self._replace(
            passages=self.passages + 1,
            keeper=heir or (process if claim.ticks_left or plays else None),
            kept_until_ms=now + LEASE_MS,
            wanted_by=None,
            plays_until_ms=now + LAPSE_MS if is_playing else 0,
            acks=claim.acks or self.acks,
        )
