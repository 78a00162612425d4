"""One WebSocket: requests in, and the latest news out whenever the client can take more."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import anyio
from fastapi import WebSocket, WebSocketDisconnect
from starlette.websockets import WebSocketState

from api.access.guard import TRY_AGAIN_LATER
from api.problems import status_of, told
from world_record.errors import InputError, NotFoundError, StorageError, WorldwrightError
from worldwright.errors import TooManyError
from worldwright.hosting import take_seat
from worldwright.live.protocol import Act, Closing, Failure, Join, Leave, Look, Request, read_request
from worldwright.studio import Studio

if TYPE_CHECKING:
    from worldwright.live.visit import Visit

log = logging.getLogger(__name__)

Result = TypeVar("Result")

NORMAL_CLOSURE, INTERNAL_ERROR = 1000, 1011


class LiveConnection:
    def __init__(self, socket: WebSocket, world_id: str) -> None:
        self._socket, self._world_id = socket, world_id
        self._studio: Studio = socket.state.studio
        self._loop = asyncio.get_running_loop()
        self._news = asyncio.Event()
        self._waking = False

    async def serve(self) -> None:
        await self._socket.accept()
        with suppress(WebSocketDisconnect):
            try:
                await self._close(await self._converse())
            except NotFoundError as error:
                await self._complain(error)
                await self._close(Closing.GONE)
            except StorageError as error:
                await self._complain(error)
                await self._close(TRY_AGAIN_LATER)
            except WebSocketDisconnect:
                raise
            except Exception:
                log.exception("A live connection to world %s failed", self._world_id)
                await self._send(Failure(status=500, detail="the server failed; its log has the cause"))
                await self._close(INTERNAL_ERROR)

    async def _converse(self) -> int:
        """Returns the code to close with."""
        visit = await self._admit()
        if visit.welcome.avatar:
            self._socket.state.admission.begin_play()
        tasks = [asyncio.create_task(work) for work in (self._listen(visit), self._tell(visit))]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            return done.pop().result()
        finally:
            visit.drop()
            for task in tasks:
                task.cancel()
            with anyio.CancelScope(shield=True):
                await asyncio.gather(*tasks, return_exceptions=True)

    async def _admit(self) -> "Visit":
        world = await anyio.to_thread.run_sync(self._studio.get, self._world_id)
        while True:
            request = await self._receive()
            try:
                if not isinstance(request, Join):
                    raise InputError('the first message is {"type": "join"}')
                return await self._in_turn(take_seat, world, request, self._wake)
            except (NotFoundError, StorageError):
                raise
            except WorldwrightError as error:
                await self._complain(error)

    async def _listen(self, visit: "Visit") -> int:
        while True:
            request = await self._receive()
            try:
                match request:
                    case Act():
                        visit.act(request)
                    case Look():
                        visit.look(request)
                    case Leave():
                        await anyio.to_thread.run_sync(visit.leave)
                        return NORMAL_CLOSURE
                    case Join():
                        raise InputError("you have joined already; another avatar needs another connection")
            except WorldwrightError as error:
                await self._complain(error)

    async def _tell(self, visit: "Visit") -> int:
        await self._send(visit.welcome)
        known_failure = None
        while not visit.is_replaced:
            news = visit.news
            if isinstance(news.failure, NotFoundError):
                raise NotFoundError(str(news.failure))
            if news.failure and news.failure is not known_failure:
                await self._complain(known_failure := news.failure)
            quick = visit.feed.is_quick(news)
            text = visit.feed.message(news, quick=True) if quick else await self._in_turn(visit.feed.message, news)
            if text:
                await self._socket.send_text(text)
            await self._news.wait()
            self._news.clear()
            self._waking = False
        await self._send(Failure(status=409, detail="another connection has resumed this seat"))
        return Closing.REPLACED

    def _wake(self) -> None:
        """Called from any thread, and at most once goes to the trouble of waking the event loop."""
        if not self._waking:
            self._waking = True
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._news.set)

    async def _in_turn(self, work: Callable[..., Result], *arguments: Any) -> Result:
        async with self._socket.app.state.lanes["viewers"]:
            return await anyio.to_thread.run_sync(work, *arguments)

    async def _receive(self) -> Request:
        while True:
            await anyio.lowlevel.checkpoint()  # a flood from one client leaves the others their turns
            message = await self._socket.receive()
            if message["type"] == "websocket.disconnect":
                raise WebSocketDisconnect(message["code"])
            try:
                self._socket.app.state.quotas.count(self._studio.caller, "live messages")
                return read_request(message.get("text") or message.get("bytes") or "")
            except (InputError, TooManyError) as error:
                await self._complain(error)

    async def _complain(self, error: WorldwrightError) -> None:
        await self._send(Failure(status=status_of(error), detail=told(error)))

    async def _send(self, reply: Any) -> None:
        await self._socket.send_text(reply.model_dump_json())

    async def _close(self, code: int) -> None:
        if self._socket.application_state == self._socket.client_state == WebSocketState.CONNECTED:
            await self._socket.close(code)
