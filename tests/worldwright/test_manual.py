"""The examples in the docs work."""

import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from api.cli import app
from tests.serving import RunningServer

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


def test_the_history_page_finds_the_culprit_and_its_script_plays(meadow, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(*examples("history.md", "python"), {})

    assert capsys.readouterr().out == "3 Bo\n1\n"
    assert [line.ok for line in meadow.run(*examples("history.md", "text"))] == [True] * 6


def test_the_creatures_page_ends_with_mira_at_her_post(capsys):
    exec(examples("creatures.md", "python")[0], {})

    blocked, arrived = capsys.readouterr().out.splitlines()
    assert blocked == "there is no way on foot to (45, 0)" and arrived.startswith("Mira stands guard at")


def test_the_environment_page_plays_an_episode():
    names = {}
    exec("\n".join(examples("environment.md", "python")), names)

    assert names["infos"]["player_0"]["tick"] > 0 and names["env"].reset()[0]


def test_the_live_page_moves_an_avatar(studio, capsys):
    server = RunningServer(studio)
    try:
        exec(examples("live.md", "python")[0].replace("http://127.0.0.1:8000", server.url), {})
    finally:
        server.stop()

    assert capsys.readouterr().out == "(3.5, 0.5)\n['well']\n"


def test_the_kinds_page_adds_a_mill_that_can_be_built(studio, meadow):
    studio.add_kinds(examples("kinds.md", "yaml")[0])
    meadow.edit({"op": "create", "kind": "watermill", "at": [0, 0]})

    assert [ground.walkable for ground in meadow.ground([(0, 0), (20, 0)])] == [False, True]


def test_the_readme_ends_with_mira_at_a_house(capsys):
    exec(*examples("../README.md", "python"), {})
    assert "Mira has arrived at" in capsys.readouterr().out


def test_the_tutorial_finds_who_broke_the_bridge_and_exports_the_level(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("level.txt").write_text(*examples("tutorial.md", "text"), encoding="utf-8")
    printed = {}
    for line in "".join(examples("tutorial.md", "sh")).splitlines():
        words = shlex.split(line)[1:]
        result = CliRunner().invoke(app, words)
        assert result.exit_code == 0, (line, result.output)
        printed[words[0]] = result.output

    assert "remove Old Bridge" in printed["bisect"] and "Bo" in printed["bisect"]
    assert "windmill" in printed["diff"] and "Old Bridge" not in printed["diff"]
    assert Path("crossing.glb").read_bytes().startswith(b"glTF")
