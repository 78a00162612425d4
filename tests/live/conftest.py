import pytest

import worldwright
from tests.live.network import Cable, Wire
from tests.serving import RunningServer


@pytest.fixture
def server(studio):
    running = RunningServer(studio)
    yield running
    running.stop()


@pytest.fixture
def remote(server, meadow):
    """The meadow, through the Python client."""
    with worldwright.connect(server.url) as client:
        yield client.open(meadow.id)


@pytest.fixture
def wire(server, meadow):
    """Opens a bare connection to the meadow."""
    opened = []

    def open_one(world_id=meadow.id, **options):
        opened.append(Wire(server, world_id, **options))
        return opened[-1]

    yield open_one
    for each in opened:
        each.socket.close()


@pytest.fixture
def cable(server):
    relay = Cable(server)
    yield relay
    relay.close()
