"""What all the worlds of one database share within a process."""

import copy
import threading
from collections.abc import Hashable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from assistant.gateway import EMBEDDED_MODEL, Gateway
from world_record.errors import NotFoundError
from world_record.geometry import Cell
from world_record.recipe import Recipe
from world_record.store.receipts import Ticket
from world_record.store.store import Store
from world_record.store.worlds import WorldRow
from worldwright.access.budget import Budget, Usage
from worldwright.access.caller import LOCAL, Caller, Role, includes
from worldwright.access.roles import Roles
from worldwright.access.tokens import Tokens
from worldwright.errors import ForbiddenError
from worldwright.live.rooms import Rooms
from worldwright.simulation.lives import EngineName, Lives
from worldwright.streaming.streamer import Streamer
from worldwright.writer import Writer

if TYPE_CHECKING:
    from worldwright.streaming.lands import Lands


class Services:
    """`acting_as` gives each caller a shallow copy, so state belongs inside the members."""

    def __init__(
        self,
        db: str | Path,
        model: str | None,
        adapter: Path | None,
        planner_model: str | None,
        model_timeout_s: float,
        cache_bytes: int,
        engine: EngineName,
        allowance: Usage,
    ) -> None:
        self.caller = LOCAL
        self.planner_model = planner_model
        self.store = Store(db)
        self.tokens, self.roles = Tokens(self.store.database), Roles(self.store.database)
        self.budget = Budget(self.store.database, allowance)
        self.lives = Lives(self.store, lambda: self.lands, engine)
        self.rooms = Rooms(self)
        self.writer = Writer(self.store, self.lives)
        self._gateway_for = partial(Gateway, timeout_s=model_timeout_s, meter=self.budget)
        self.gateway = self._gateway_for(model or EMBEDDED_MODEL, adapter)
        self.streamer = Streamer(compile_tile=self._compile_ahead, plan_region=self._plan_ahead, release=self._release)
        self.cache_bytes = cache_bytes
        self._original = self
        self._lands: Lands | None = None
        self._loading = threading.Lock()

    def close(self) -> None:
        self.streamer.close()
        self.rooms.close()
        self.lives.close()
        self.store.close()

    def acting_as(self, caller: Caller) -> Self:
        theirs = copy.copy(self)
        theirs.caller = caller
        return theirs

    def require(self, world_id: str, role: Role) -> None:
        """To somebody without any role in it, a world does not exist."""
        held = self.roles.of(self.caller).role_in(world_id)
        if held is None:
            raise NotFoundError(f"there is no world {world_id[:80]!r}")
        if not includes(held, role):
            raise ForbiddenError(f"this needs the role {role} in the world, and {self.caller.name} has the role {held}")

    def require_maker(self) -> None:
        if self.caller.rank == "guest":
            raise ForbiddenError("a guest's token cannot make, fork or import worlds")

    def require_admin(self, doing: str) -> None:
        if self.caller.rank != "admin":
            raise ForbiddenError(f"{doing} needs an admin's token")

    def claim(self, world: WorldRow) -> WorldRow:
        """Makes the caller the owner of a world that they have just made."""
        if self.caller.name is not None:
            self.roles.claim(self.caller.name, world.id)
        return world

    def ticket(self, scope: str, key: str | None, *request: object) -> Ticket | None:
        """Two people may send the same idempotency key, and neither gets the other's answer."""
        return Ticket.of(self.caller.own(scope), key, *request)

    def check_planner(self, name: str) -> None:
        """A world that comes from outside must not choose which model is called with this machine's keys."""
        if name not in (Recipe.model_fields["decider"].default, self.planner_model):
            raise ForbiddenError(
                f"the world is planned by the model {name[:100]!r}; to allow that, name it with --planner-model"
            )

    def world(self, world_id: str) -> WorldRow:
        return self.as_running(self.store.world(world_id))

    def as_running(self, world: WorldRow) -> WorldRow:
        return self.lives.up_to_date(world)

    @property
    def lands(self) -> "Lands":
        """Loaded on first use: numba and scipy take seconds to import, which a server's start need not wait for."""
        with self._loading:
            if self._original._lands is None:
                from worldwright.streaming.lands import Lands

                self._original._lands = Lands(self.store, self.cache_bytes, self._gateway_for)
            return self._original._lands

    @property
    def lands_if_loaded(self) -> "Lands | None":
        return self._original._lands

    def _compile_ahead(self, world_id: str, tile: Cell) -> list[Hashable]:
        land = self.lands.at(self.store.world(world_id))
        self.lands.tile(land, tile)
        return land.tile_keys(*tile)

    def _release(self, key: Hashable) -> None:
        self.lands.caches.release(key)

    def _plan_ahead(self, world_id: str, region: Cell) -> None:
        self.lands.plan(self.lands.at(self.store.world(world_id)), region)
