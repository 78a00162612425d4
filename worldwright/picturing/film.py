"""A stretch of a world's history, replayed tick by tick and edit by edit, as one camera sees it."""

from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image

from renderer.frame import Frame as Camera
from renderer.stage.actors import place_shown
from renderer.views import box_for, new_renderer
from world_record.errors import InputError, NotFoundError
from world_record.features import WorldObject
from world_record.geometry import Point
from world_record.store.worlds import WorldRow
from worldwright.picturing.settings import Lens
from worldwright.picturing.staging import drawn, stage_of
from worldwright.services import Services
from worldwright.simulation.frame import Frame
from worldwright.simulation.journal import Inputs
from worldwright.simulation.past import Past
from worldwright.simulation.rules import Rules

EDIT_FRAMES = 8
"""Edits take no ticks, so what was there before each is held for about half a second."""


class When(NamedTuple):
    version: int
    tick: int


class Film:
    def __init__(self, services: Services, world: WorldRow, start: When, end: When, every: int) -> None:
        if start.version > end.version or start.tick > end.tick:
            ends = (f"version {version} at tick {tick}" for version, tick in (start, end))
            raise InputError("the stretch runs backwards, from {} to {}".format(*ends))
        self._services, self._world, self._start, self._end, self._every = services, world, start, end, every
        self._past = Past(services.store, services.lands, world)
        self._runs = services.store.timeline.runs(world, start.tick, end.tick)
        self.frames = len(range(start.tick, end.tick, every)) + EDIT_FRAMES * (end.version - start.version) + 1

    def subject(self, id_or_name: str | None) -> WorldObject | None:
        """Whom to follow, where it is first met. If no one is named, the first player, if there is one."""
        first = self._services.lives.frame(self._world, *self._start)
        joiners = (Inputs.decoded(run.inputs).joined for run in self._runs if run.first == run.last)
        players = [*(first.creatures[each].shown() for each in first.avatars), *filter(None, joiners)]
        if id_or_name is None:
            return next(iter(players), None)
        last = self._services.lives.frame(self._world, *self._end)
        stored = (
            self._services.store.features(self._world, version).objects(named=True)
            for version, _ in (self._start, self._end)
        )
        for item in (*players, *(item for items in stored for item in items)):
            if id_or_name == item.id or id_or_name.casefold() == (item.name or "").casefold():
                return item
        if found := first.find(id_or_name) or last.find(id_or_name):
            return found
        names = ", ".join(dict.fromkeys(player.name or player.id for player in players[:10]))
        hint = f"the players in it are {names}" if names else "no player was in it"
        raise NotFoundError(f"nothing in that stretch has the id or the name {id_or_name[:60]!r}; {hint}")

    def images(self, lens: Lens, at: Point, follow: str | None) -> Iterator[Image.Image]:
        """The camera starts `at` a place, and keeps to the id that it is to `follow` whenever that is in the world."""
        renderer = new_renderer(lens.renderer)
        for frame, count in self._moments():
            if follow and (item := frame.find(follow)):
                at = place_shown(item, resident.fields if (resident := frame.creatures.get(follow)) else None)
            cameras = [Camera(at, lens.span, lens.size)]
            yield from count * drawn(renderer, stage_of(frame, box_for(cameras), frame.tick, frame.version), cameras)

    def _moments(self) -> Iterator[tuple[Frame, int]]:
        """Each with the number of frames that it lasts."""
        past, start = self._past, self._start
        simulation = past.restore(*start, Rules(self._services.lives.engine))

        def edits_until(version: int) -> Iterator[tuple[Frame, int]]:
            while (now := simulation.frame.version) < version:
                yield simulation.frame, EDIT_FRAMES
                past.catch_up(simulation, now + 1)

        for run in self._runs:
            if start.tick < run.first == run.last:  # someone joins or leaves
                past.run(simulation, run)
            for tick in range(run.first, run.last):
                yield from edits_until(run.version)
                if (tick - start.tick) % self._every == 0:
                    yield simulation.frame, 1
                past.run(simulation, run._replace(first=tick, last=tick + 1))
        yield from edits_until(self._end.version)
        yield simulation.frame, 1
