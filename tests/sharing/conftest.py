from contextlib import ExitStack

import pytest

import worldwright
from tests.serving import RunningServer


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def open_studio(database_url, stack):
    """Each shares nothing with the others but the database, as a process would."""
    return lambda db=database_url: stack.enter_context(worldwright.Studio(db, engine="reference"))


@pytest.fixture
def vale(open_studio):
    return open_studio().create("Vale", seed=1, preset="blank")


@pytest.fixture
def serve(open_studio, stack, vale):
    """Starts another server. Returns it, and the world as its clients see it."""

    def serve():
        server = stack.enter_context(RunningServer(open_studio()))
        return server, stack.enter_context(worldwright.connect(server.url)).open(vale.id)

    return serve
