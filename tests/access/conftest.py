import pytest
from fastapi.testclient import TestClient

from api.app import create_app


class Team:
    """Ada runs the server. In the meadow Olga is owner, Eve editor, Vic and the guest Gus viewers, and Sam nothing."""

    def __init__(self, studio, world):
        ranks = {"ada": "admin", "olga": "member", "eve": "member", "vic": "member", "gus": "guest", "sam": "member"}
        self._access = studio.access
        self.tokens = {name: studio.access.issue(name, rank=rank).token for name, rank in ranks.items()}
        self.staff(world)

    def staff(self, world):
        for name, role in {"olga": "owner", "eve": "editor", "vic": "viewer", "gus": "viewer"}.items():
            self._access.grant(name, world.id, role)

    def __getitem__(self, name):
        """The headers with which they call."""
        return {"Authorization": f"Bearer {self.tokens[name]}"}


@pytest.fixture
def team(studio, meadow):
    return Team(studio, meadow)


@pytest.fixture
def client(studio):
    with TestClient(create_app(studio), base_url="http://127.0.0.1:8000") as client:
        yield client


@pytest.fixture
def route(meadow):
    return f"/v1/worlds/{meadow.id}"
