import sys

import pytest

import worldwright
from api.cli import main
from tests.compiler.making import create


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["worldwright", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return (ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def studio(sqlite_url):
    with worldwright.Studio(sqlite_url, engine="reference") as studio:
        yield studio


@pytest.fixture
def hamlet(meadow):
    """Something of everything, within 20 m of the origin."""
    meadow.edit(
        create("river", path=[(-12, -60), (-10, 60)], width=6),
        create("bridge", path=[(-17, 0), (-5, 0)]),
        create("road", path=[(-5, 0), (30, 3)]),
        create("house", (6, 9), heading=30),
        create("field", (12, -12), radius=9),
        create("tree", (-2, -9), species="oak"),
        create("campfire", (-2, 6)),
        create("guard", (0.5, 0.5), name="Mira", order={"action": "go_to", "at": [12.5, 0.5]}),
        create("cow", (3, -4)),
    )
    return meadow
