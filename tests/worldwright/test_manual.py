"""The examples in the docs work."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), flags=re.DOTALL)


def test_the_library_page_runs(scripted_model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(examples("library.md", "python")), names)

    printed = capsys.readouterr().out
    assert printed.startswith("applied") and "Old Well" in printed
    assert names["png"].startswith(b"\x89PNG")


def test_the_kinds_page_adds_a_mill_that_can_be_built(studio, meadow):
    studio.add_kinds(examples("kinds.md", "yaml")[0])
    meadow.edit({"op": "create", "kind": "watermill", "at": [0, 0]})

    assert [ground.walkable for ground in meadow.ground([(0, 0), (20, 0)])] == [False, True]
