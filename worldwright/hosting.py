"""What a server needs of the library beyond its public surface."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Unpack

from worldwright.access.caller import Role
from worldwright.exchange.exporting import Export
from worldwright.exchange.jobs import ExportJobs
from worldwright.exchange.options import ExportTerms
from worldwright.studio import Studio
from worldwright.world import World

if TYPE_CHECKING:
    from worldwright.live.protocol import Join
    from worldwright.live.visit import Visit


class CacheUse(NamedTuple):
    hits: int
    misses: int
    used_bytes: int
    limit_bytes: int


class Hosting:
    """A Studio's other side. It holds no state of its own."""

    def __init__(self, studio: Studio) -> None:
        self._services = studio._services

    def require(self, world_id: str, role: Role) -> None:
        self._services.require(world_id, role)

    def require_maker(self) -> None:
        self._services.require_maker()

    def require_admin(self, doing: str) -> None:
        self._services.require_admin(doing)

    @property
    def has_had_tokens(self) -> bool:
        return self._services.tokens.ever_issued()

    def active_tokens(self, token_ids: set[str]) -> set[str]:
        return self._services.tokens.active_among(token_ids)

    def warm_up_land(self) -> None:
        """Compiles the kernels now, rather than at the first tile."""
        self._services.lands.warm_up()

    def warm_up_model(self) -> None:
        """Fetches and loads the model and imports grounding now, rather than at the first command."""
        import assistant.grounding  # noqa: F401

        self._services.gateway.warm_up()

    @property
    def model_has_answered(self) -> bool:
        return self._services.gateway.has_answered

    def stand_by(self) -> None:
        """From now on, takes over the worlds that were played by a process that has died."""
        self._services.rooms.stand_by()

    def stop_play(self) -> None:
        """Pauses and stores every world that is played or watched."""
        self._services.rooms.close()

    def export_jobs(self) -> ExportJobs:
        """Workers for exports. Whoever asks for them closes them."""
        return ExportJobs(self._services.store.database)

    def cache_use(self) -> CacheUse:
        lands, limit_bytes = self._services.lands_if_loaded, self._services.cache_bytes
        if lands is None:
            return CacheUse(0, 0, 0, limit_bytes)
        return CacheUse(lands.caches.hits, lands.caches.misses, lands.caches.used_bytes, limit_bytes)

    def find_damage(self) -> str | None:
        """Reads all of a SQLite file, and gives the first fault. PostgreSQL looks after its own files."""
        with self._services.store.database.reading() as connection:
            if connection.dialect.name != "sqlite":
                return None
            verdict = str(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar())
        return None if verdict == "ok" else verdict


def take_seat(world: World, join: "Join", wake: Callable[[], None]) -> "Visit":
    """A seat in the live world, for a transport such as the WebSocket. `wake` must return at once."""
    from worldwright.live.seating import Guest
    from worldwright.live.visit import Visit

    services = world._services
    guest = Guest(wake, services.caller.name, partial(services.require, world.id, "editor"))
    with services.rooms.entered(world.id) as room:
        return Visit(room, join, guest)


def prepare_export(
    world: World, name: str, bbox: Sequence[float | str], *, format: str | None = None, **terms: Unpack[ExportTerms]
) -> Export:
    """Checks an export and fixes its moment, for a job that writes it later."""
    return world._prepare_export(name, bbox, format=format, **terms)
