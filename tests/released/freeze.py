"""Writes the present version's folder of snapshots. Run it once for a release, and never change an older folder.

python -m tests.released.freeze
"""

import gzip
import json
import re
import sqlite3
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from tests.released import keepsake, surface
from worldwright import Studio

ROOT = Path(__file__).parents[2]


def freeze(folder, scratch):
    def write(name, content):
        text = "\n".join(content) if name.endswith(".txt") else json.dumps(content, indent=1, ensure_ascii=False)
        (folder / name).write_text(text + "\n", encoding="utf-8")

    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    described = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`.*?`", manual, flags=re.DOTALL))))
    write("library.txt", surface.library(described.__contains__))
    write("command_line.txt", surface.command_line())
    with Studio(scratch / "golden.db") as studio:
        write("openapi.json", surface.openapi(studio))
        write("messages.json", surface.messages(studio))
        recipes = keepsake.golden_recipes()
        write("tiles.json", [{"recipe": each, "digests": keepsake.golden_digests(studio, each)} for each in recipes])
    with Studio(scratch / "worlds.db") as studio:
        token = keepsake.furnish(studio)
        studio.open("Vale").archive(folder / "vale.wwa", forks=True)
        write(
            "contents.json",
            {"token": token, "worlds": {each.name: keepsake.contents(each) for each in studio.worlds()}},
        )
    with closing(sqlite3.connect(scratch / "worlds.db")) as database:
        database.execute("VACUUM INTO ?", [str(scratch / "whole.db")])
    (folder / "worlds.db.gz").write_bytes(gzip.compress((scratch / "whole.db").read_bytes(), mtime=0))


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    (folder := Path(__file__).parent / version).mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        freeze(folder, Path(scratch))
