"""A world's past, and its forks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from world_record.store.log import Entry
from world_record.store.receipts import Ticket
from worldwright import inputs
from worldwright.facets.handle import Handle
from worldwright.inputs import checking

if TYPE_CHECKING:
    pass

HISTORY_CHUNK = 500


class Remembering(Handle):
    def fork(
        self,
        name: str | None = None,
        *,
        version: int | None = None,
        tick: int | None = None,
        idempotency_key: str | None = None,
    ) -> Self:
        """A new world that starts as this one is, or was. It copies nothing."""
        with checking("name"):
            title = self.name if name is None else inputs.WORLD_NAME.validate_python(name)
        ticket = Ticket.of(self.id, idempotency_key, "fork", name, version, tick)
        with self._services.lives.standing_still(self.id, checkpoint=True):
            return type(self)(self._services, self._store.fork(self._now(), title, version, tick, ticket))

    def history(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        """The entries from version `first` to `last`, oldest first; a fork's begin with its parent's."""
        world = self._now()
        last = world.version if last is None else min(last, world.version)
        for start in range(max(first, 1), last + 1, HISTORY_CHUNK):
            yield from self._store.history(world, start, min(start + HISTORY_CHUNK - 1, last))
