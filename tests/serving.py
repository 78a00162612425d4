"""Real servers on loopback, in a thread or as a process."""

import re
import socket
import subprocess
import sys
import threading
import time

import uvicorn

from api.app import create_app
from api.server import configured

PATIENCE_S = 60
WORLDWRIGHT = [sys.executable, "-c", "from api.cli import main; main()"]


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


class RunningServer:
    """Serves in a thread, so that it shares the test's Studio, kernels and model. `options` go to `create_app`."""

    def __init__(self, studio, port=0, **options):
        self.listener = socket.create_server(("127.0.0.1", port))
        self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = self.listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._server = uvicorn.Server(configured(create_app(studio, **options)))
        self._thread = threading.Thread(target=self._server.run, args=([self.listener],))
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        eventually(lambda: self._server.started)
        self._server.should_exit = True
        self._thread.join()


class ServerProcess:
    """`worldwright serve` with these flags. It ends without a goodbye: what was acknowledged must be on disk."""

    def __init__(self, *flags, port=0, **popen):
        command = [*WORLDWRIGHT, "serve", "--port", str(port), *map(str, flags)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen)
        addresses = (found[0] for line in self.process.stdout if (found := re.search(r"http://[\d.]+:\d+", line)))
        self.url = next(addresses, None)
        assert self.url, "the server ended without printing its address"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
