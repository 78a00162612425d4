"""What every part of a World stands on: its row, one fixed moment of it, and the one way to write."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypedDict

from pydantic import TypeAdapter

from world_record.draft import Draft
from world_record.errors import InputError
from world_record.store.log import Cause
from world_record.store.worlds import WorldRow
from world_record.values import Name
from worldwright.inputs import checking
from worldwright.outcome import Outcome
from worldwright.proposals import Proposal, Proposer, previewed
from worldwright.services import Services
from worldwright.snapshot import Snapshot
from worldwright.writer import Propose, Write

if TYPE_CHECKING:
    from worldwright.simulation.frame import Presence
    from worldwright.streaming.land import Land

_AUTHOR: TypeAdapter[str | None] = TypeAdapter(Name | None)


class Terms(TypedDict, total=False):
    """The keywords that every change takes."""

    dry_run: bool
    expected_version: int | None
    idempotency_key: str | None
    author: str | None
    account: str | None
    """Stands in the history where no author is named. It is nobody's name, so it splits no undo stack."""


class When(TypedDict, total=False):
    """The keywords that pick what a read sees: an old version or tick, or the world as a dry run would leave it."""

    version: int | None
    tick: int | None
    preview: str | None


class Handle:
    def __init__(self, services: Services, opened: WorldRow) -> None:
        self.opened = opened
        """The world as it stood when this handle was made."""
        self.id, self.name, self.seed = opened.id, opened.name, opened.recipe.seed
        self._services = services
        self._store = services.store

    def __repr__(self) -> str:
        return f"<World {self.name!r} {self.id}>"

    @property
    def version(self) -> int:
        return self._now().version

    @property
    def tick(self) -> int:
        return self._services.world(self.id).tick

    @property
    def playing(self) -> bool:
        return self._now().playing

    def moment(self, version: int | None = None, tick: int | None = None) -> tuple[int, int]:
        """A stored version and tick that held together, which any process can read; without either, the newest."""
        return self._store.timeline.moment(self._now(), version, tick)

    def land(self, version: int | None = None, preview: str | None = None, tick: int | None = None) -> "Land":
        """One fixed version's land, for routes and for many reads in a row. Its creatures are where they were made."""
        if preview is not None:
            return self.seen(version, preview, tick).land
        world = self._services.world(self.id)
        return self._services.lands.at(
            world, version if tick is None else self._store.timeline.moment(world, version, tick)[0]
        )

    def seen(self, version: int | None = None, preview: str | None = None, tick: int | None = None) -> "Presence":
        """The same, with the creatures as they are at one fixed tick. It checks no input."""
        world = self._now()
        if preview is None:
            return self._services.lives.frame(world, version, tick)
        proposal = previewed(self._store, world, preview, self._services.caller)
        if version not in (None, world.version):
            raise InputError("a preview lies on the newest version; give `version` or `preview`, not both")
        return (
            self._snapshot(world, tick).following(proposal.draft(self._store.features(world)), proposal.steps).presence
        )

    def _now(self) -> WorldRow:
        return self._store.world(self.id)

    def _proposer(self, world: WorldRow) -> Proposer:
        return Proposer(self._store, world, self._snapshot(world))

    def _snapshot(self, world: WorldRow, tick: int | None = None) -> Snapshot:
        """Without avatars, which no edit can change."""
        everyone = self._services.lives.frame(world, None if tick is None else world.version, tick).creatures
        creatures = {creature_id: each for creature_id, each in everyone.items() if not each.is_avatar}
        return Snapshot(self._services.lands.maker(world), Draft(self._store.features(world)), creatures)

    def _write_typed(self, terms: Terms, request: list[Any], propose: Callable[[Proposer], Proposal]) -> Outcome:
        return self._write(terms, request, lambda _: lambda latest: propose(self._proposer(latest)))

    def _write(self, terms: Terms, request: list[Any], prepare: Callable[[WorldRow], Propose]) -> Outcome:
        self._services.require(self.id, "editor")
        if unknown := terms.keys() - Terms.__annotations__.keys():
            raise TypeError(f"unexpected keyword {min(unknown)!r}")
        expected_version, dry_run = terms.get("expected_version"), terms.get("dry_run", False)
        ticket = self._services.ticket(self.id, terms.get("idempotency_key"), request, expected_version, dry_run)
        with self._services.streamer.standing_back():
            outcome = self._services.writer.carry_out(Write(self.id, ticket, expected_version, dry_run), prepare)
        if outcome.status == "applied":
            self._services.streamer.refresh(self.id, outcome.tiles)
        return outcome

    def _cause(self, text: str, terms: Terms) -> Cause:
        with checking("author"):
            claimed, account = map(_AUTHOR.validate_python, (terms.get("author"), terms.get("account")))
        author = self._services.caller.author(claimed)
        return Cause(text=text, author=author or account, by_account=bool(account and not author))
