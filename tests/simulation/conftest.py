import pytest

import worldwright


class Stage:
    """A world, with short ways to put things on it and to ask after them."""

    def __init__(self, world):
        self.world = world
        self.step = world.step

    def add(self, kind, at=None, name=None, *, path=None, radius=None, **attributes):
        shape = {"at": at, "path": path, "radius": radius}
        return self.world.edit({"op": "create", "kind": kind, "name": name, "attributes": attributes, **shape}).created[
            0
        ]

    def change(self, object_id, at=None, **attributes):
        return self.world.edit({"op": "update", "id": object_id, "at": at, "attributes": attributes})

    def order(self, creature, action, **aim):
        return self.change(creature, order={"action": action, **aim})

    def at(self, object_id, **when):
        return self.world.find(object_id, **when).at

    def health(self, creature):
        return self.world.find(creature).attributes["health"]

    def status(self, creature):
        return self.world.find(creature).progress.status

    def said(self, creature):
        return [report.status for report in self.world.reports(creature)]

    def trail(self, creature, ticks, every=5):
        places = []
        for _ in range(ticks // every):
            self.step(every)
            places.append(self.at(creature))
        return places

    def everyone(self, **when):
        return dict(self.world.seen(**when).creatures)

    def fork(self, **when):
        return Stage(self.world.fork(**when))


@pytest.fixture
def open_studio(sqlite_url):
    """Each call is a restart. The teachers are exact, so a failure here is the simulation's and not a network's."""
    opened = []

    def open_studio(db=sqlite_url, engine="reference"):
        opened.append(worldwright.Studio(db, engine=engine))
        return opened[-1]

    yield open_studio
    for studio in opened:
        studio.close()


@pytest.fixture
def studio(open_studio):
    return open_studio()


@pytest.fixture
def stage_of():
    return Stage


@pytest.fixture
def stage(meadow):
    return Stage(meadow)
