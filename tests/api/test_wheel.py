import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
TRY_IT = """
import sys, worldwright, migrations
assert migrations.__file__.startswith(sys.argv[1]) and worldwright.__file__.startswith(sys.argv[1])
print(worldwright.create("Vale", preset="blank").edit({"op": "create", "kind": "well", "at": [0, 0]}).status)
"""


def test_the_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
        carried = set(wheel.namelist())

    weights = {file.relative_to(ROOT).as_posix() for file in ROOT.glob("[al]*/*/weights/*.safetensors")}
    assert len(weights) == 4 and weights <= carried
    assert {"assistant/prompt.md", "world_record/kinds.yaml", "migrations/env.py"} <= carried
    tried = subprocess.run([sys.executable, "-c", TRY_IT, tmp_path], cwd=tmp_path, capture_output=True, text=True)
    assert tried.stdout == "applied\n", tried.stderr
