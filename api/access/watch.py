"""Ends the open WebSockets of people who have lost their token or their role, in whichever process that was done."""

import asyncio
import contextvars
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import anyio

from api.access.door import Door
from api.access.rules import Target
from world_record.errors import NotFoundError, StorageError, WorldwrightError
from worldwright.access.caller import Caller
from worldwright.errors import ForbiddenError, UnauthorizedError
from worldwright.hosting import Hosting
from worldwright.studio import Studio

ROUND_S = 0.5


@dataclass(eq=False)
class Admission:
    """What lets one WebSocket stay open."""

    caller: Caller
    target: Target
    scope: anyio.CancelScope = field(default_factory=anyio.CancelScope)
    ended_by: WorldwrightError | None = None

    def begin_play(self) -> None:
        self.target = self.target._replace(need="editor")


class Watch:
    def __init__(self, studio: Studio, door: Door) -> None:
        self._studio, self._door = studio, door
        self._admissions: set[Admission] = set()
        self._rounds: asyncio.Task[None] | None = None

    @contextmanager
    def over(self, admission: Admission) -> Iterator[None]:
        """Cancels the block once the caller may no longer be there, and raises the reason."""
        self._admissions.add(admission)
        if self._rounds is None or self._rounds.done():
            self._rounds = asyncio.create_task(self._make_rounds(), context=contextvars.Context())
        try:
            with admission.scope:
                yield
        finally:
            self._admissions.remove(admission)
        if admission.ended_by:
            raise admission.ended_by

    async def _make_rounds(self) -> None:
        while self._admissions:
            await anyio.sleep(ROUND_S)
            with suppress(StorageError):  # no token can be revoked meanwhile either
                present = {(admission.caller, admission.target) for admission in self._admissions}
                lapsed = await anyio.to_thread.run_sync(self._lapsed, present)
                for admission in self._admissions:
                    if reason := lapsed.get((admission.caller, admission.target)):
                        admission.ended_by = reason
                        admission.scope.cancel()

    def _lapsed(self, present: set[tuple[Caller, Target]]) -> dict[tuple[Caller, Target], WorldwrightError]:
        if not self._door.asks_for_tokens():
            return {}
        valid = Hosting(self._studio).active_tokens({caller.token_id for caller, _ in present if caller.token_id})
        lapsed: dict[tuple[Caller, Target], WorldwrightError] = {}
        for caller, target in present:
            if caller.token_id not in valid:
                reason = "the token has been revoked or has expired" if caller.name else "this server now needs a token"
                lapsed[caller, target] = UnauthorizedError(reason)
                continue
            try:
                self._door.permit(caller, target)
            except (ForbiddenError, NotFoundError) as error:
                lapsed[caller, target] = error
        return lapsed
