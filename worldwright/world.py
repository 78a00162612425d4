"""A world, as the library's users hold it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from pydantic import TypeAdapter

from assistant.results import Context
from planner.plans import RegionPlan, TilePlan
from world_record.creatures import Report
from world_record.draft import Draft
from world_record.edits import Edit, edit_json
from world_record.errors import InputError
from world_record.features import Intent, Prefab, WorldObject
from world_record.geometry import TILE_M, Box, Point
from world_record.ground import Ground
from world_record.store.log import Cause, Entry
from world_record.store.receipts import Ticket
from world_record.store.worlds import WorldRow
from world_record.values import KindName, Name
from worldwright import inputs
from worldwright.inputs import checked_box, checking
from worldwright.outcome import Outcome
from worldwright.proposals import Proposal, Proposer, previewed, recall
from worldwright.services import Services
from worldwright.snapshot import Snapshot
from worldwright.streaming.horizons import Viewer
from worldwright.streaming.streamer import StreamingState, ViewerState
from worldwright.writer import Propose, Write, check_version

if TYPE_CHECKING:
    from compiler.tile import Tile
    from worldwright.live.protocol import Join
    from worldwright.live.visit import Visit
    from worldwright.simulation.frame import Presence
    from worldwright.simulation.living import Living
    from worldwright.simulation.simulation import Simulation
    from worldwright.streaming.land import Land

HISTORY_CHUNK = 500
_KINDS = TypeAdapter(frozenset[KindName] | None)
_AUTHOR: TypeAdapter[str | None] = TypeAdapter(Name | None)


class Terms(TypedDict, total=False):
    """The keywords that every change takes."""

    dry_run: bool
    expected_version: int | None
    idempotency_key: str | None
    author: str | None


class When(TypedDict, total=False):
    """The keywords that pick what a read sees: an old version or tick, or the world as a dry run would leave it."""

    version: int | None
    tick: int | None
    preview: str | None


class World:
    """Reads see the newest version unless they name another. It is safe to share between threads."""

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
        return self._services.rooms.is_playing(self.id)

    def say(
        self,
        text: str,
        *,
        position: Point | None = None,
        heading: float | None = None,
        cursor: Point | None = None,
        selection: Sequence[str] = (),
        conversation: str | None = None,
        **terms: Unpack[Terms],
    ) -> Outcome:
        """Carries out a command in plain language. "Here" is the cursor, "me" the position, "this" the selection."""
        with checking("text"):
            text = inputs.COMMAND_TEXT.validate_python(text)
        with checking("context"):
            context = Context(
                position=position, heading=heading, cursor=cursor, selection=selection, conversation=conversation
            )
        given = context.model_dump(mode="json", exclude_defaults=True)
        cause = _cause(text, terms)

        def understand(world: WorldRow) -> Propose:
            gateway, memory = self._services.gateway, recall(self._store, world, context)
            readings = gateway.read(text, memory)
            told = cause.model_copy(update={"context": given, "model": gateway.model})
            return lambda latest: self._proposer(latest).command(readings, context, told)

        return self._write(terms, ["say", text, given], understand)

    def edit(self, *edits: Edit | Mapping[str, Any], **terms: Unpack[Terms]) -> Outcome:
        """Applies typed edits as one version: all of them or, with an error, none."""
        self._store.kinds.catch_up()
        with checking("edits"):
            batch = inputs.EDITS.validate_python(list(edits))
        cause = _cause("", terms)
        return self._write_typed(terms, ["edit", *map(edit_json, batch)], lambda now: now.edit(batch, cause))

    def accept(self, preview: str, *, idempotency_key: str | None = None) -> Outcome:
        """Commits exactly what a dry run showed. Raises ConflictError if the world has changed since."""
        terms = Terms(idempotency_key=idempotency_key)
        return self._write(terms, ["accept", preview], lambda _: lambda now: previewed(self._store, now, preview))

    def undo(self, steps: int = 1, **terms: Unpack[Terms]) -> Outcome:
        return self._revert("undo", steps, terms)

    def redo(self, steps: int = 1, **terms: Unpack[Terms]) -> Outcome:
        return self._revert("redo", steps, terms)

    def fork(
        self,
        name: str | None = None,
        *,
        version: int | None = None,
        tick: int | None = None,
        idempotency_key: str | None = None,
    ) -> "World":
        """A new world that starts as this one is, or was. It copies nothing."""
        with checking("name"):
            title = self.name if name is None else inputs.WORLD_NAME.validate_python(name)
        ticket = Ticket.of(self.id, idempotency_key, "fork", name, version, tick)
        with self._services.lives.standing_still(self.id, checkpoint=True):
            return World(self._services, self._store.fork(self._now(), title, version, tick, ticket))

    def step(
        self,
        ticks: int = 1,
        *,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> WorldRow:
        """Lets ticks of 1/15 s pass. The version stays. `progress` is told now and then how many have."""
        with checking("ticks"):
            ticks = inputs.TICKS.validate_python(ticks)
        ticket = Ticket.of(self.id, idempotency_key, "step", ticks, expected_version)
        if not self._store.first_answer(ticket):
            check_version(expected_version, self._now())
        stepped = self.simulation().step(ticks, ticket, progress) if ticks else self._services.world(self.id)
        return replace(stepped, playing=self.playing)

    def play(self) -> WorldRow:
        """Lets 15 ticks pass each second, on a thread of their own, until `pause`."""
        with self._services.rooms.entered(self.id) as room:
            room.play()
        return self._services.world(self.id)

    def pause(self) -> WorldRow:
        """Returns once the last tick is stored."""
        with self._services.rooms.entered(self.id) as room:
            room.pause()
        return self._services.world(self.id)

    def visit(self, join: "Join", wake: Callable[[], None]) -> "Visit":
        """A seat in the live world, for a transport such as the server's WebSocket."""
        from worldwright.live.visit import Visit

        with self._services.rooms.entered(self.id) as room:
            return Visit(room, join, wake)

    def wake(self, at: Point, radius: float, *, name: str | None = None, **terms: Unpack[Terms]) -> Outcome:
        """Makes a wake area, in which creatures without orders go about their lives. Remove it to let them sleep."""
        area = {"op": "create", "kind": "trigger", "name": name, "at": at, "radius": radius}
        return self.edit(area | {"attributes": {"awake": True}}, **terms)

    def reports(self, creature: str | None = None, *, since: int = 0) -> Iterator[Report]:
        """What creatures have said from a tick on, oldest first: arrivals, deaths, and why they cannot go on."""
        after_key: int | None = 0
        while after_key is not None:
            reports, after_key = self.report_page(creature, since, after_key, HISTORY_CHUNK)
            yield from reports

    def report_page(
        self, creature: str | None, since: int, after_key: int, count: int
    ) -> tuple[list[Report], int | None]:
        """Some of `reports`, and the key after which more follow."""
        with checking("creature"):
            creature = creature and inputs.ID.validate_python(creature)
        world = self._now()
        rows = self._store.timeline.reports(
            world, after_key=after_key, since=min(since, world.tick + 1), creature=creature, limit=count + 1
        )
        return [report for _, report in rows[:count]], rows[count - 1][0] if len(rows) > count else None

    def simulation(self) -> "Living":
        """The world's present, tick by tick: avatars, their actions and listeners. Hold it for as long as you play."""
        return self._services.lives.living(self._now())

    def detached(self, version: int | None = None, tick: int | None = None) -> "Simulation":
        """A simulation that starts as this world is, or was, and writes nothing."""
        return self._services.lives.detached(self._now(), version, tick)

    def history(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        """The entries from version `first` to `last`, oldest first; a fork's begin with its parent's."""
        world = self._now()
        last = world.version if last is None else min(last, world.version)
        for start in range(max(first, 1), last + 1, HISTORY_CHUNK):
            yield from self._store.history(world, start, min(start + HISTORY_CHUNK - 1, last))

    def objects(
        self, bbox: Sequence[float], kind: str | Collection[str] | None = None, **when: Unpack[When]
    ) -> list[WorldObject]:
        """Whatever touches the box (x0, y0, x1, y1), hand-made or generated."""
        return self.seen(**when).objects(*_selection(bbox, kind))

    def object_page(
        self, bbox: Sequence[float | str], kind: Collection[str] | None, start: int, count: int, **when: Unpack[When]
    ) -> tuple[list[WorldObject], tuple[int, int] | None]:
        """A slice of what `objects` lists and, if more follows, the version and tick at which to ask for it."""
        selection, world = _selection(bbox, kind), self._now()
        frame = self._services.lives.frame(world, when.get("version"), when.get("tick"))
        listed, more = (self.seen(**when) if when.get("preview") else frame).object_page(*selection, start, count)
        if more:
            self._services.lives.keep(world, frame)
        return listed, (frame.version, frame.tick) if more else None

    def find(self, object_id: str, **when: Unpack[When]) -> WorldObject | None:
        with checking("id"):
            object_id = inputs.ID.validate_python(object_id)
        return self.seen(**when).find(object_id)

    def ground(self, points: Sequence[Point], **when: Unpack[When]) -> list[Ground]:
        with checking("points"):
            points = inputs.POINTS.validate_python(points)
        return self.land(**when).ground(points)

    def tile(self, tx: int, ty: int, **when: Unpack[When]) -> "Tile":
        with checking("tile"):
            tile = inputs.TILE.validate_python((tx, ty))
        return self._services.lands.tile(self.land(**when), tile)

    def map(
        self,
        x: float = 0,
        y: float = 0,
        span: float = 1024,
        size: int = 768,
        *,
        labels: bool = False,
        **when: Unpack[When],
    ) -> bytes:
        """A PNG, `size` pixels square, of the `span` metres around (x, y)."""
        with checking("map"):
            view = inputs.MapView(x=x, y=y, span=span, size=size)
        return self.seen(**when).picture(view.x, view.y, view.span, view.size, labels=labels)

    def plan(self, rx: int, ry: int, *, version: int | None = None) -> RegionPlan:
        """The accepted plan of a region of 8 x 8 tiles."""
        with checking("region"):
            region = inputs.REGION.validate_python((rx, ry))
        return self._services.lands.plan(self.land(version), region)

    def tile_plan(self, tx: int, ty: int, *, version: int | None = None) -> TilePlan:
        """The accepted plan of a tile's 2 x 2 zones."""
        with checking("tile"):
            tile = inputs.TILE.validate_python((tx, ty))
        return self._services.lands.tile_plan(self.land(version), tile)

    def intents(self, *, version: int | None = None) -> list[Intent]:
        """The edits of the plan that are in force, oldest first."""
        return self._store.features(self._now(), version).intents()

    def prefabs(self, *, version: int | None = None) -> list[Prefab]:
        return self._store.features(self._now(), version).prefabs()

    def watch(
        self, name: str, position: Point, *, heading: float = 0, speed: float = 0, sight: float = TILE_M
    ) -> ViewerState:
        """Says where a viewer is and how it moves, so that the land ahead is made before it is asked for."""
        with checking("viewer"):
            name = inputs.ID.validate_python(name)
            viewer = Viewer(position=position, heading=heading, speed=speed, sight=sight)
        return self._services.streamer.watch(self._now().id, name, viewer)

    def leave(self, name: str) -> None:
        self._services.streamer.leave(self.id, name)

    def streaming(self, *, wait_s: float = 0) -> StreamingState:
        """What is ready for each viewer, after waiting up to `wait_s` for all of it."""
        services = self._services
        services.streamer.settle(wait_s)
        return StreamingState(
            viewers=services.streamer.viewers(self.id),
            cache_bytes=services.lands.caches.used_bytes,
            budget_bytes=services.cache_bytes,
        )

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
        proposal = previewed(self._store, world, preview)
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

    def _revert(self, action: Literal["undo", "redo"], steps: int, terms: Terms) -> Outcome:
        with checking("steps"):
            count = inputs.STEPS.validate_python(steps)
        cause = _cause(action, terms)
        return self._write_typed(terms, [action, count], lambda now: now.revert(action, count, cause))

    def _write_typed(self, terms: Terms, request: list[Any], propose: Callable[[Proposer], Proposal]) -> Outcome:
        return self._write(terms, request, lambda _: lambda latest: propose(self._proposer(latest)))

    def _write(self, terms: Terms, request: list[Any], prepare: Callable[[WorldRow], Propose]) -> Outcome:
        if unknown := terms.keys() - Terms.__annotations__.keys():
            raise TypeError(f"unexpected keyword {min(unknown)!r}")
        expected_version, dry_run = terms.get("expected_version"), terms.get("dry_run", False)
        ticket = Ticket.of(self.id, terms.get("idempotency_key"), request, expected_version, dry_run)
        with self._services.streamer.standing_back():
            outcome = self._services.writer.carry_out(Write(self.id, ticket, expected_version, dry_run), prepare)
        if outcome.status == "applied":
            self._services.streamer.refresh(self.id, outcome.tiles)
        return outcome


def _cause(text: str, terms: Terms) -> Cause:
    with checking("author"):
        return Cause(text=text, author=_AUTHOR.validate_python(terms.get("author")))


def _selection(bbox: Sequence[float | str], kind: str | Collection[str] | None) -> tuple[Box, frozenset[str] | None]:
    with checking("kind"):
        return checked_box(bbox), _KINDS.validate_python([kind] if isinstance(kind, str) else kind)
