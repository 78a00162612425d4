"""A real server on loopback, and a cable to it that can be pulled."""

import json
import socket
import threading
from contextlib import suppress

from websockets.sync.client import connect

from tests.serving import PATIENCE_S
from worldwright.live.protocol import REPLY


class Wire:
    """A client that knows only the protocol. It holds every message to the published schema."""

    def __init__(self, server, world_id, **options):
        self.socket = connect(f"ws://127.0.0.1:{server.port}/v1/worlds/{world_id}/live", **options).__enter__()

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def receive(self):
        text = self.socket.recv(PATIENCE_S)
        REPLY.validate_json(text)
        return json.loads(text)

    def until(self, condition):
        while not condition(message := self.receive()):
            pass
        return message

    def join(self, **fields):
        self.send("join", **fields)
        return self.receive(), self.receive()

    def error(self):
        return self.until(lambda message: message["type"] == "error")


class Cable:
    """Relays TCP to the server until it is pulled."""

    def __init__(self, server):
        self._server_port, self._ends, self._is_in = server.port, [], True
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.drops_next_answer = False
        threading.Thread(target=self._accept, daemon=True).start()

    def pull(self):
        self._is_in = False
        while self._ends:
            _hang_up(self._ends.pop())

    def plug_in(self):
        self._is_in = True

    def close(self):
        self.pull()
        _hang_up(self._listener)

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                if not self._is_in:
                    _hang_up(near)
                    continue
                far = socket.create_connection(("127.0.0.1", self._server_port))
                self._ends += [near, far]
                for ends in ((near, far, False), (far, near, True)):
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, sink, is_answer):
        with suppress(OSError):
            while data := source.recv(65_536):
                if is_answer and self.drops_next_answer:
                    self.drops_next_answer = False
                    break
                sink.sendall(data)
        _hang_up(sink)


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()
