"""A WebSocket that comes back by itself."""

import json
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from worldwright.client.transport import CONNECT_TIMEOUT_S
from worldwright.live.protocol import Request

FIRST_RETRY_S, LAST_RETRY_S = 0.05, 1.0
PING_S, PONG_S = 2, 4
"""How a connection that has gone silent is found out."""
LEAVING_S = 5


class Link:
    """The callbacks run on its own thread. `on_drop` is given the cause, and says whether to try again."""

    def __init__(
        self,
        url: str,
        headers: Mapping[str, str],
        greeting: Callable[[], Request],
        on_message: Callable[[dict[str, Any]], None],
        on_drop: Callable[[Exception], bool],
    ) -> None:
        self._url, self._greeting, self._on_message, self._on_drop = url, greeting, on_message, on_drop
        self._headers = headers
        self._socket: ClientConnection | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="live-link", daemon=True)

    def open(self) -> None:
        self._thread.start()

    def send(self, request: Request) -> None:
        """Lost if there is no connection."""
        if socket := self._socket:
            with suppress(ConnectionClosed):
                socket.send(json.dumps({"type": request.type} | request.model_dump(mode="json", exclude_unset=True)))

    def close(self, farewell: Request | None = None) -> None:
        """The server answers a farewell by closing, so on return it has been acted on."""
        self._closing.set()
        is_own_thread = threading.current_thread() is self._thread
        if farewell and self._socket:
            self.send(farewell)
            if not is_own_thread:
                self._thread.join(LEAVING_S)
        if socket := self._socket:
            socket.close()

    def _run(self) -> None:
        wait_s = 0.0
        while not self._closing.wait(wait_s):
            wait_s = min(max(2 * wait_s, FIRST_RETRY_S), LAST_RETRY_S)
            try:
                with self._connect() as socket:
                    self._socket, wait_s = socket, FIRST_RETRY_S
                    if self._closing.is_set():
                        return
                    self.send(self._greeting())
                    while True:
                        self._on_message(json.loads(socket.recv()))
            except (OSError, WebSocketException) as error:
                self._socket = None
                if not self._on_drop(error):
                    return

    def _connect(self) -> ClientConnection:
        return connect(
            self._url,
            additional_headers=self._headers,
            compression=None,
            max_size=None,
            open_timeout=CONNECT_TIMEOUT_S,
            close_timeout=1,
            ping_interval=PING_S,
            ping_timeout=PONG_S,
        )
