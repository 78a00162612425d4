import pytest

from assistant.decision import Reading
from assistant.gateway import Gateway
from assistant.training.markup import parse_line

VALLEY = {
    "river": {"kind": "river", "name": "Ash Water", "path": [[-100, 500], [-100, -500]], "attributes": {"width": 10}},
    "lake": {"kind": "lake", "name": "Still Mere", "at": [250, 300], "radius": 40},
    "alder": {"kind": "village", "name": "Alder", "at": [-330, 0], "radius": 50},
    "brook": {"kind": "village", "name": "Brookby", "at": [330, -40], "radius": 50},
    "road": {"kind": "road", "name": "Salt Road", "path": [[-60, -120], [140, -120]]},
    "mill": {"kind": "windmill", "at": [60, 70], "attributes": {"height": 14}},
    "well": {"kind": "well", "at": [0, 40]},
    "white": {"kind": "house", "at": [-50, -40], "attributes": {"color": "white"}},
    "green": {"kind": "house", "at": [50, -40], "attributes": {"color": "green"}},
    "birch": {"kind": "tree", "at": [10, 50], "attributes": {"species": "birch", "height": 7}},
    "oak": {"kind": "tree", "at": [-60, 80], "attributes": {"species": "oak", "height": 18}},
    "wall": {"kind": "wall", "path": [[20, 120], [60, 120]]},
    "ada": {"kind": "guard", "name": "Ada", "at": [-6, 4]},
    "bear": {"kind": "bear", "at": [110, 20]},
}


class Designer:
    """Stands at (0, 0) facing north in a small valley, pointing at (20, -10)."""

    def __init__(self, world):
        self.world = world
        made = world.edit(*({"op": "create", **spec} for spec in VALLEY.values())).created
        self.ids = dict(zip(VALLEY, made, strict=True))
        self.context = {"position": (0, 0), "heading": 0, "cursor": (20, -10), "conversation": "test"}

    def say(self, text, **context):
        return self.world.say(text, **self.context | context)

    def make(self, text, **context):
        """The objects that the command made."""
        outcome = self.say(text, **context)
        assert outcome.status == "applied", outcome.message
        return [self.world.find(made) for made in outcome.created]

    def __getitem__(self, key):
        return self.world.find(self.ids[key])

    def ground(self, x, y):
        return self.world.ground([(x, y)])[0]


@pytest.fixture
def valley(meadow):
    """A designer whose words go to the real embedded model."""
    return Designer(meadow)


@pytest.fixture
def designer(valley, monkeypatch):
    """A designer who writes marked-up sentences, so that a test is of grounding alone."""
    real = Gateway.read
    monkeypatch.setattr(
        Gateway,
        "read",
        lambda self, text, memory=None: (
            [Reading(parse_line(text).decision)] if "{" in text else real(self, text, memory)
        ),
    )
    return valley
