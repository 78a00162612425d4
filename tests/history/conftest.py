import pytest

import worldwright
from tests.history.making import bridge, change, make, moat, remove


@pytest.fixture
def studio(sqlite_url):
    with worldwright.Studio(sqlite_url, engine="reference") as studio:
        yield studio


@pytest.fixture
def broken_bridge(meadow):
    """Version 4 joins the keep to the well, and version 7 parts them again."""
    make(meadow, "well", [0, 0], name="Alder Well", author="ana")
    keep = make(meadow, "tower", [100, 0], name="Keep", author="ana")
    moat(meadow, "ana")
    crossing = bridge(meadow, "ana")
    change(meadow, crossing, color="red", author="bo")
    make(meadow, "house", [-30, 20], author="ana")
    remove(meadow, crossing, "bo")
    change(meadow, keep, height=20, author="ana")
    return meadow
