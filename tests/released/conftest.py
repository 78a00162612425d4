import json
from pathlib import Path

import pytest

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/contents.json"))
assert RELEASES, "the snapshots of the releases are missing"


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of each release's snapshots."""
    return request.param


@pytest.fixture
def frozen(release):
    def read(name):
        text = (release / name).read_text(encoding="utf-8")
        return text.splitlines() if name.endswith(".txt") else json.loads(text)

    return read
