import json

import pytest


@pytest.fixture
def write(tmp_path):
    """Writes documents, or lines of text as they are, as a recording."""

    def write(*lines, name="game.jsonl"):
        path = tmp_path / name
        path.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))
        return path

    return write
