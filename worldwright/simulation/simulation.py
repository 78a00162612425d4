"""The tick. Each is a pure function of the moment before it, the land, the players' actions and the rules."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from compiler.traits import radius_of
from logic_engine.policies import Intention
from logic_engine.state import Tie
from logic_engine.world import STEPS, Action, Field
from world_record.catalogue import KINDS
from world_record.creatures import Report
from world_record.edits import Create
from world_record.errors import InputError, NotFoundError
from world_record.features import WorldObject
from world_record.geometry import Cell, Point, cell_of
from worldwright.inputs import checking
from worldwright.simulation import conduct, reporting, waking
from worldwright.simulation.creature import Creature
from worldwright.simulation.crowd import Crowd
from worldwright.simulation.frame import Frame
from worldwright.simulation.habitat import Habitat
from worldwright.simulation.mind import Aim, Mind
from worldwright.simulation.moment import Moment
from worldwright.simulation.rules import Rules, changed
from worldwright.simulation.surroundings import Surroundings

TURN_TICKS = 8
"""A creature that is not on its way anywhere thinks once in so many ticks."""
CENSUS_TICKS = 2 * TURN_TICKS
HURRIED_TURNS = 24
"""How many in one tick may think out of turn to seek a route. An ordered crowd sets out over a few ticks."""
_SHOT, _FACING = int(Field.SHOT), int(Field.FACING)


class Stride(NamedTuple):
    """One tick, or any number in which nothing happened."""

    first: int
    last: int
    worked: bool = False
    ties: Sequence[Tie] = ()


class Simulation:
    """Writes nothing, and belongs to one thread at a time."""

    def __init__(self, moment: Moment, habitat: Habitat, rules: Rules) -> None:
        self.rules = rules
        self._areas: list[waking.Circle] = []
        self._reports: list[Report] = []
        self._overruled = self._quiet_ticks = 0
        self._frame: Frame | None = None
        self.resume(moment, habitat)

    def resume(self, moment: Moment, habitat: Habitat) -> None:
        self._moment, self.habitat = moment, habitat
        self._crowd = Crowd(moment.residents, habitat)
        self._disturb()

    def copy(self) -> "Simulation":
        twin = Simulation(self.moment, self.habitat, self.rules)
        twin._areas = list(self._areas)
        return twin

    @property
    def now(self) -> int:
        return self._moment.tick

    @property
    def worked(self) -> int:
        return self._moment.worked

    @property
    def moment(self) -> Moment:
        return self._moment._replace(residents=self._crowd.residents.copy())

    @property
    def frame(self) -> Frame:
        if self._frame is None:
            self._frame = Frame(self.moment, self.habitat, self._crowd.active.copy(), self._reports, self._overruled)
            self._reports, self._overruled = [], 0
        return self._frame

    def recall(self, reports: Sequence[Report]) -> None:
        """Puts reports of skipped ticks into the next frame."""
        self._reports, self._frame = [*reports, *self._reports], None

    def join(
        self,
        name: str | None,
        at: Point,
        kind: str = "villager",
        *,
        designer: bool = False,
        attributes: Mapping[str, Any] | None = None,
    ) -> str:
        """Puts an avatar on the nearest free ground, and returns its id."""
        avatar = self.new_avatar(name, at, kind, {**(attributes or {}), **({"designer": True} if designer else {})})
        self.admit(avatar)
        return avatar.id

    def new_avatar(self, name: str | None, at: Point, kind: str, attributes: Mapping[str, Any]) -> WorldObject:
        with checking("avatar"):
            asked = Create.model_validate({"kind": kind, "name": name, "at": at, "attributes": attributes})
        if KINDS[kind].family != "creature":
            raise InputError(f"an avatar is a creature, and a {kind} is not one")
        rank = 1 + max((self._crowd.residents[avatar_id].item.rank for avatar_id in self._crowd.avatars), default=0)
        fields = {"name": name, "at": asked.at, "attributes": asked.attributes.named(), "rank": rank}
        avatar = Creature.of(WorldObject(id=f"avatar-{self.now}-{rank}", kind=kind, **fields))
        placed = waking.on_free_ground(avatar, self._crowd, self.habitat)
        if placed.stranded:
            raise InputError(f"there is no ground to stand on anywhere near ({at[0]:g}, {at[1]:g})")
        return avatar.item.model_copy(update={"at": placed.at})

    def admit(self, avatar: WorldObject) -> None:
        self._crowd.put(Creature.of(avatar)._replace(is_avatar=True))
        self._disturb()

    def leave(self, avatar_id: str) -> None:
        """An id that is no avatar's is ignored."""
        if avatar_id in self._crowd.avatars:
            self._crowd.forget(avatar_id)
            self._disturb()

    def place(self, creature_id: str, at: Point) -> None:
        self._crowd.put(waking.on_free_ground(self._creature(creature_id).put_at(at), self._crowd, self.habitat))
        self._disturb()

    def remove(self, creature_id: str) -> None:
        self._crowd.put(self._creature(creature_id)._replace(removed=True))
        self.leave(creature_id)
        self._disturb()

    def wake(self, at: Point, radius: float) -> None:
        self._areas.append((at, radius))
        self._disturb()

    def tick(self, actions: Mapping[str, int] | None = None) -> Frame:
        """One tick, with an Action for each avatar that does something."""
        self.stride(1, actions or {})
        return self.frame

    def advance(self, ticks: int) -> Frame:
        last = self.now + ticks
        while self.now < last:
            self.stride(last - self.now, {})
        return self.frame

    def stride(self, most: int, actions: Mapping[str, int], forced: Sequence[Tie] = ()) -> Stride:
        first, self._frame = self.now, None
        # When everyone has had a turn and a census has been taken without any change, only a timer can bring one.
        if self._quiet_ticks >= CENSUS_TICKS and not actions:
            tasks = (self._crowd.residents[creature_id].task for creature_id in self._crowd.active)
            timers = (timer for task in tasks for timer in (task.rests_until, task.walk.retry_at))
            last = min([first + most, *(timer for timer in timers if timer > first - CENSUS_TICKS)])
            if last > first:
                self._moment = self._moment._replace(tick=last)
                return Stride(first, last)
        changes = self._crowd.changes
        self._rouse()
        around = Surroundings(self.habitat, self._crowd, first)
        aims, movers = self._think(around)
        ties = self._move(movers, aims, actions, forced)
        worked = bool(aims) or self._crowd.changes != changes
        self._quiet_ticks = 0 if worked else self._quiet_ticks + 1
        self._moment = Moment(first + 1, self._moment.version, worked=self.worked + worked)
        return Stride(first, first + 1, worked, ties)

    def _disturb(self) -> None:
        self._quiet_ticks, self._frame = 0, None

    def _creature(self, creature_id: str) -> Creature:
        found = Surroundings(self.habitat, self._crowd, self.now).find(creature_id)
        if not isinstance(found, Creature):
            raise NotFoundError(f"no creature has the id {creature_id!r}")
        return found

    def _rouse(self) -> None:
        moment = self._moment
        if moment.tick == 0:
            waking.begin(self._crowd, self.habitat)
        if moment.reshaped or moment.entered:
            waking.meet_edits(self._crowd, self.habitat, moment.reshaped, moment.entered)
        if moment.tick % CENSUS_TICKS == 0 or moment.reshaped:
            logged = [(area.at, radius_of(area)) for area in self.habitat.wake_areas]
            waking.take_census(self._crowd, [*logged, *self._areas])

    def _think(self, around: Surroundings) -> tuple[dict[str, Aim], list[str]]:
        """The aims of those who have one, and everyone whom the engine must step."""
        aims, movers, residents = {}, [], self._crowd.residents
        tick, hurried = around.tick, 0
        for creature_id in sorted(self._crowd.active):
            creature = residents[creature_id]
            if creature.is_ready and not creature.is_avatar:
                has_a_turn = bool(creature.task.walk.leg) or (tick + creature.number) % TURN_TICKS == 0
                if not has_a_turn and hurried < HURRIED_TURNS and _is_setting_out(creature, tick):
                    has_a_turn, hurried = True, hurried + 1
                if has_a_turn and (aim := self._take_turn(creature, around)):
                    aims[creature_id] = aim
            if creature_id in aims or creature.is_restless:
                movers.append(creature_id)
        return aims, movers

    def _take_turn(self, before: Creature, around: Surroundings) -> Aim | None:
        creature = before if before.stranded else waking.on_free_ground(before, self._crowd, self.habitat)
        mind = Mind(creature, around)
        if creature.stranded:
            mind.note(status="blocked", reason="it has no ground to stand on")
        else:
            conduct.think(mind)
        task = mind.task
        if task.walk.arrived and task.walk.goal and cell_of(task.walk.goal, 1) == creature.cell:
            creature = creature._replace(at=task.walk.goal)
        creature = creature._replace(task=task)
        if report := reporting.news(creature, around.tick + 1):
            self._reports.append(report)
            creature = creature._replace(task=task._replace(told=task.status))
        if creature != before:
            self._crowd.put(creature)
        return mind.aim

    def _move(
        self, movers: list[str], aims: Mapping[str, Aim], actions: Mapping[str, int], forced: Sequence[Tie]
    ) -> Sequence[Tie]:
        players = [each for each in sorted(actions.keys() & self._crowd.avatars) if actions[each] != Action.WAIT]
        actors = [self._crowd.residents[creature_id] for creature_id in (*movers, *players)]
        cast = self._cast([actor for actor in actors if actor.alive], aims)
        if not cast:
            return ()
        step = self.rules.step(cast, self.habitat.terrain, aims, actions, self.now, forced)
        self._overruled += step.overruled
        for creature in changed(cast, step.state):
            self._crowd.put(creature)
            if not creature.alive:
                self._reports.append(reporting.death(creature, self.now + 1))
        return step.ties

    def _cast(self, actors: list[Creature], aims: Mapping[str, Aim]) -> list[Creature]:
        """The actors, and the bodies that they could see or hit. Of sleepers that share a cell, one stands for all."""
        cast = {actor.cell: actor for actor in actors}
        cells: list[Cell] = [*cast, *(aim.target for aim in aims.values() if aim.intention == Intention.ATTACK)]
        for actor in actors:
            if flown := actor.fields[_SHOT]:
                x, y = (actor.cell + flown * STEPS[actor.fields[_FACING]]).tolist()
                cells.append((x, y))
        bystanders = [body for body in self._crowd.beside(cells) if body.cell not in cast]
        for body in sorted(bystanders, key=lambda body: body.number):
            cast.setdefault(body.cell, body)
        return list(cast.values())


def _is_setting_out(creature: Creature, tick: int) -> bool:
    task = creature.task
    has_no_route = task.is_open and task.status == "under_way" and task.walk.goal is None
    return task.walk.stale or (has_no_route and tick >= task.rests_until)
