"""Replays, checks, bisection and scripts."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from assistant.gateway import Gateway
from world_record.geometry import Point
from worldwright import inputs
from worldwright.facets.handle import Terms
from worldwright.facets.playing import Playing
from worldwright.facets.remembering import Remembering
from worldwright.history import asking, scripts
from worldwright.history.asking import View
from worldwright.history.replay.replaying import TICKS_A_STOP, Replay, Stop
from worldwright.history.shapes import Bisection, LevelReport, Replayed, Rereading, ScriptLine, Verdict
from worldwright.history.world_at import Ref, WorldAt
from worldwright.inputs import checked_box, checking

if TYPE_CHECKING:
    from worldwright.history.levels import Survey
    from worldwright.simulation.frame import Presence


class Debugging(Playing, Remembering):
    def replay(self, until: Ref = None) -> Replayed:
        """Rebuilds the world from its log, ticks included, and names the first divergence. It calls no model."""
        return self.replaying(until).finish()

    def replaying(self, until: Ref = None, *, ticks_a_stop: int = TICKS_A_STOP) -> Replay:
        """The same, a step at a time."""
        when = self.when(until)
        world = self._at_rest(self.id).world
        version, tick = self._store.timeline.moment(world, when["version"], when["tick"])
        return Replay(self._store, world, version, tick, max(ticks_a_stop, 1))

    def time_lapse(
        self,
        file: str | Path,
        until: Ref = None,
        *,
        frames: int = 60,
        progress: Callable[[Stop], None] | None = None,
        **view: Unpack[View],
    ) -> Replayed:
        """Replays, and writes what it rebuilt as an animated .gif, .webp or .png, or as an .mp4."""
        from worldwright.history.pictures import write_time_lapse

        with checking("frames"):
            frames = asking.FRAMES.validate_python(frames)
        replay = self.replaying(until, ticks_a_stop=max(2 * self.replaying(until).last_tick // frames, 15))
        view["size"] = view.get("size") or 640
        write_time_lapse(self._at(replay.last_version), replay, Path(file), view, frames, progress)
        return replay.finish()

    def reinterpret(self, model: str, until: Ref = None) -> Iterator[Rereading]:
        """What another model makes of each stored sentence. It changes nothing."""
        from worldwright.history.replay.rereading import reread

        self._services.require_admin("choosing a model")
        return reread(self.history(1, self.version_of(until)), Gateway(model, meter=self._services.budget))

    def check(self, check: str, *, version: Ref = None) -> Verdict:
        """Whether a check such as "one can walk from Alder to Brook" holds."""
        from worldwright.history.checks import read_check

        world = self._at(version)
        holds, detail = read_check(self._at(None), check)(world)
        return Verdict(version=world.version, holds=holds, detail=detail)

    def bisect(
        self,
        check: "str | Callable[[Presence], object]",
        *,
        good: Ref = None,
        bad: Ref = None,
        first: bool = False,
        progress: Callable[[Verdict], None] | None = None,
    ) -> Bisection:
        """The entry after which a check fails: that which broke it until `bad` or, with `first`, the earliest.

        A function is given each version as `seen` gives it.
        """
        from worldwright.history.bisecting import Bisector
        from worldwright.history.checks import read_check

        def own_check(world: WorldAt) -> tuple[bool, str]:
            holds = callable(check) and bool(check(world.presence))
            return holds, f"the test {'passes' if holds else 'fails'}"

        newest = self._at(None)
        bisector = Bisector(newest, own_check if callable(check) else read_check(newest, check), progress)
        return bisector.search(None if good is None else newest.at(good).version, newest.at(bad).version, first=first)

    def check_level(
        self,
        bbox: Sequence[float | str] | None = None,
        *,
        start: Point | None = None,
        version: Ref = None,
        progress: Callable[[float], None] | None = None,
    ) -> LevelReport:
        """What is unreachable from `start`, too steep, overlapping or in water, and how long the walks take."""
        return self._survey(self._at(version), bbox, start, progress).report()

    def level_picture(
        self,
        bbox: Sequence[float | str] | None = None,
        *,
        start: Point | None = None,
        version: Ref = None,
        size: int = 768,
    ) -> bytes:
        """The same, as a PNG."""
        from worldwright.history.pictures import level_picture

        world = self._at(version)
        return level_picture(world, self._survey(world, bbox, start, None), size)

    def run(self, script: str | bytes, *, keep_going: bool = False, author: str | None = None) -> list[ScriptLine]:
        """Plays the text of a script, up to the first line that fails."""
        return list(self.running(script, keep_going=keep_going, author=author))

    def running(
        self,
        script: str | bytes,
        *,
        keep_going: bool = False,
        most_lines: int = scripts.MAX_LINES,
        author: str | None = None,
        account: str | None = None,
    ) -> Iterator[ScriptLine]:
        """The same, a line at a time."""
        self._services.require(self.id, "editor")
        self._store.kinds.catch_up()
        lines = scripts.read_script(script, most_lines)
        return scripts.play(self, lines, Terms(author=author, account=account), keep_going=keep_going)

    def _survey(
        self,
        world: WorldAt,
        bbox: Sequence[float | str] | None,
        start: Point | None,
        progress: Callable[[float], None] | None,
    ) -> "Survey":
        from worldwright.history.levels import survey_of

        with checking("start"):
            start = start and inputs.POINTS.validate_python([start])[0]
        return survey_of(world, checked_box(bbox) if bbox else None, start, progress)
