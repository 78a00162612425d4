"""The recording format's own example, to be bent by tests."""

SCHEMA = {
    "map": {"ground": ["floor", "wall"]},
    "kinds": {"robot": {"facing": ["n", "e", "s", "w"], "battery": {"min": 0, "max": 9}}},
    "actions": ["wait", "n", "e", "s", "w"],
    "window": 2,
}
HEADER = {"schema": SCHEMA}
MAP = {"ground": [[1, 1, 1, 1], [1, 0, 0, 1], [1, 1, 1, 1]]}


def robot(**changes):
    return {"id": 1, "kind": "robot", "x": 1, "y": 1, "facing": "n", "battery": 9} | changes


def tick(number=0, **changes):
    return {"episode": 0, "tick": number, "map": MAP, "entities": [robot()], "actions": {"1": "e"}} | changes
