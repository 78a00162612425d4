import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TRY_IT = """
import re, sys, worldwright, migrations
from fastapi.testclient import TestClient
from api.app import create_app
assert migrations.__file__.startswith(sys.argv[1]) and worldwright.__file__.startswith(sys.argv[1])
print(worldwright.create("Vale", preset="blank").edit({"op": "create", "kind": "well", "at": [0, 0]}).status)
client = TestClient(create_app(worldwright.Studio()), base_url="http://127.0.0.1")
print({client.get(file).status_code for file in re.findall(r"/assets/[^\\"]+", client.get("/").text)})
"""


def build_wheel(source, folder, **environment):
    """Unpacks the wheel into the folder, and returns the names in it and what the build said."""
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, source]
    built = subprocess.run(command, check=True, capture_output=True, text=True, env=os.environ | environment)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
        return set(wheel.namelist()), built.stdout + built.stderr


def test_the_wheel_works_outside_the_checkout(tmp_path):
    carried, _ = build_wheel(ROOT, tmp_path)

    weights = {file.relative_to(ROOT).as_posix() for file in ROOT.glob("[alr]*/**/weights/**/*.safetensors")}
    assert len(weights) >= 4 and weights <= carried
    assert {"assistant/prompt.md", "world_record/kinds.yaml", "migrations/env.py", "api/bundle/index.html"} <= carried
    tried = subprocess.run([sys.executable, "-c", TRY_IT, tmp_path], cwd=tmp_path, capture_output=True, text=True)
    assert tried.stdout == "applied\n{200}\n", tried.stderr


@pytest.mark.parametrize("npm", [None, "#!/bin/sh\necho 'no network' >&2; exit 1\n"], ids=["missing", "failing"])
def test_without_a_working_node_the_build_warns_and_succeeds(tmp_path, npm):
    source, programs = tmp_path / "source", tmp_path / "programs"
    for folder in (source / "api", source / "editor", programs):
        folder.mkdir(parents=True)
    for name in ("pyproject.toml", "README.md", "hatch_build.py", "api/__init__.py"):
        shutil.copy(ROOT / name, source / name)
    if npm:
        (programs / "npm").write_text(npm)
        (programs / "npm").chmod(0o755)

    carried, said = build_wheel(source, tmp_path / "wheel", PATH=str(programs))

    assert "api/__init__.py" in carried and "api/bundle/index.html" not in carried
    assert ("no network" if npm else "Node.js 20.19") in said
