"""Replays, checks, bisection and scripts, on a server."""

from collections.abc import Sequence

from world_record.geometry import Point
from worldwright.client.handle import RemoteHandle
from worldwright.client.transport import joined
from worldwright.history.shapes import Bisection, LevelReport, Replayed, ScriptLine, Verdict
from worldwright.history.world_at import Ref


class RemoteDebugging(RemoteHandle):
    def replay(self, until: Ref = None) -> Replayed:
        return Replayed.model_validate(self._post("/replay", until=until))

    def check(self, check: str, *, version: Ref = None) -> Verdict:
        return Verdict.model_validate(self._post("/check", check=check, version=version))

    def bisect(self, check: str, *, good: Ref = None, bad: Ref = None, first: bool = False) -> Bisection:
        """The check is a sentence: a function cannot be sent."""
        return Bisection.model_validate(self._post("/bisect", check=check, good=good, bad=bad, first=first))

    def check_level(
        self, bbox: Sequence[float | str] | None = None, *, start: Point | None = None, version: Ref = None
    ) -> LevelReport:
        report = self._get("/level", bbox=joined(bbox), start=joined(start), version=version)
        return LevelReport.model_validate(report.json())

    def level_picture(
        self,
        bbox: Sequence[float | str] | None = None,
        *,
        start: Point | None = None,
        version: Ref = None,
        size: int = 768,
    ) -> bytes:
        return self._get("/level.png", bbox=joined(bbox), start=joined(start), version=version, size=size).content

    def run(self, script: str | bytes, *, keep_going: bool = False, author: str | None = None) -> list[ScriptLine]:
        """A server takes up to 200 lines at a time."""
        content, route = script.encode() if isinstance(script, str) else script, f"{self._route}/run"
        played = self._http.upload_once(route, content, "text/plain", keep_going=keep_going, author=author)
        return list(map(ScriptLine.model_validate, played["items"]))
