import itertools
import os

import psycopg
import pytest

import worldwright
from assistant.decision import Decision, Reading
from tests.postgres import running_server
from world_record.catalogue import KINDS

_schema_numbers = itertools.count()


@pytest.fixture(scope="session")
def postgres_socket():
    with running_server() as folder:
        yield folder


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/worlds.db"


@pytest.fixture
def postgres_url(postgres_socket):
    name = f"test{next(_schema_numbers)}"
    with psycopg.connect(host=postgres_socket, user="postgres", autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
    return f"postgresql://postgres@/postgres?host={postgres_socket}&options=-csearch_path={name}"


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """An empty database of each sort."""
    return request.getfixturevalue("sqlite_url" if request.param == "sqlite" else "postgres_url")


@pytest.fixture(autouse=True)
def _own_data_and_catalogue(tmp_path, monkeypatch):
    """No test touches the developer's worlds, or leaves its kinds in the catalogue."""
    monkeypatch.setenv("WORLDWRIGHT_DB", str(tmp_path / "default.db"))
    monkeypatch.delenv("WORLDWRIGHT_MODEL", raising=False)
    monkeypatch.setenv("WORLDWRIGHT_CONFIG", os.devnull)
    built_in = dict(KINDS)
    yield
    for name in KINDS.keys() - built_in.keys():
        del KINDS[name]
    KINDS.update(built_in)


@pytest.fixture
def studio(sqlite_url):
    with worldwright.Studio(sqlite_url) as studio:
        yield studio


@pytest.fixture
def meadow(studio):
    """A blank world."""
    return studio.create("Meadow", seed=1, preset="blank")


class ScriptedModel:
    """Stands where the model would. It knows a few sentences, and counts what it is asked."""

    def __init__(self):
        self.heard = []
        self.while_thinking = lambda: None
        self.script = {
            "build a tower here": [("create", ""), ("thing", "a tower"), ("place.at", "here")],
            "paint it red": [("change", ""), ("target", "it"), ("look", "red")],
            "remove the tower": [("remove", ""), ("target", "the tower")],
            "undo": [("undo", "")],
            "done": [],
        }

    def read(self, text, memory=None):
        self.heard.append(text)
        self.while_thinking()
        return [Reading(Decision.from_labels(self.script[text]))]


@pytest.fixture
def scripted_model(monkeypatch):
    model = ScriptedModel()
    monkeypatch.setattr("assistant.gateway.Gateway.read", model.read)
    return model
