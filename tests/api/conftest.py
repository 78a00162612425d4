import pytest
from fastapi.testclient import TestClient

from api.app import create_app


@pytest.fixture
def client(studio):
    with TestClient(create_app(studio)) as client:
        yield client


@pytest.fixture
def route(meadow):
    return f"/v1/worlds/{meadow.id}"
