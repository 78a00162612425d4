"""The MCP server, as the official SDK's client sees it."""

import base64
import io
import json

import anyio
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from api.mcp.server import WorldServer
from tests.serving import WORLDWRIGHT

TOWER = {"op": "create", "kind": "tower", "name": "Old Watch", "at": [20, 80], "attributes": {"color": "red"}}


def session(server, story):
    """Runs a story with a function that calls a tool on the world Meadow."""

    async def run():
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, {"world": "Meadow", **arguments})
                assert not result.is_error, result.content
                return result.structured_content or result.content

            return await story(client, call)

    return anyio.run(run)


async def build_look_and_undo(client, call):
    worlds = await client.call_tool("list_worlds")
    assert [world["name"] for world in json.loads(worlds.content[0].text)["worlds"]] == ["Meadow"]

    (tower_id,) = (await call("edit", edits=[TOWER]))["created"]
    listed = await call("list_objects", bbox=[0, 0, 100, 100])
    picture, _ = await call("look", x=20, y=80, span=30, size=128)
    red, green, _ = Image.open(io.BytesIO(base64.b64decode(picture.data))).convert("RGB").getpixel((64, 64))

    assert (listed["counts"], listed["objects"][0]["id"]) == ({"tower": 1}, tower_id)
    assert red > 2 * green
    assert (await call("undo"))["removed"] == [tower_id]


def test_an_assistant_builds_looks_and_undoes_on_standard_input(meadow, sqlite_url):
    session(
        StdioServerParameters(command=WORLDWRIGHT[0], args=[*WORLDWRIGHT[1:], "mcp", "--db", sqlite_url]),
        build_look_and_undo,
    )

    assert [(entry.action, entry.author) for entry in meadow.history()] == [("edit", "mcp"), ("undo", "mcp")]


def test_an_assistant_builds_looks_and_undoes_over_http(meadow, served):
    session(f"{served.url}/mcp", build_look_and_undo)

    assert meadow.version == 2


def test_an_assistant_previews_commands_and_finds_out_who_did_what(studio, meadow, scripted_model):
    async def story(client, call):
        preview = await call("command", text="build a tower here", cursor=[30, 10], dry_run=True)
        assert (await call("list_objects", bbox=[0, 0, 50, 50], preview=preview["preview"]))["counts"] == {"tower": 1}
        (tower_id,) = (await call("accept", preview=preview["preview"]))["created"]
        await call("command", text="paint it red", selection=[tower_id])
        await call("edit", edits=[TOWER, {"op": "create", "kind": "lake", "at": [20, 80], "radius": 30}])

        assert (await call("find_places", query="watch"))["places"][0]["name"] == "Old Watch"
        assert (await call("ground", points=[[20, 65]]))["ground"][0]["water"] > 0
        assert (await call("check_level"))["findings"][0]["name"] == "Old Watch"
        assert (await call("history", limit=2))["entries"][0]["text"] == "paint it red"
        assert (await call("blame", subject=tower_id))["entries"][0]["version"] == 2
        await call("revert", version=2)
        assert (await call("diff"))["differences"][0]["id"] == tower_id
        assert "color" not in (await call("get_object", id=tower_id)).get("attributes", {})
        assert (await call("step", ticks=1))["tick"] == 1
        assert (await call("fork_world", name="Try", version=1))["version"] == 1

    session(WorldServer(studio), story)


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("edit", {"edits": [TOWER | {"kind": "towr"}]}, "did you mean 'tower'?"),
        ("edit", {"edits": [TOWER], "dryrun": True}, "it takes world, edits, dry_run"),
        ("edit", {"edits": [TOWER], "expected_version": 4}, "at version 0, not 4"),
        ("list_objects", {"bbox": [0, 0, 9]}, "bbox: List should have at least 4 items"),
        ("get_object", {"id": "nothing"}, "list_objects give ids"),
        ("look", {"world": "Nowhere"}, "no world 'Nowhere'"),
    ],
)
def test_an_error_tells_the_model_what_to_put_right(studio, meadow, tool, arguments, advice):
    result = session(WorldServer(studio), lambda client, _: client.call_tool(tool, {"world": "Meadow"} | arguments))

    assert result.is_error and advice in result.content[0].text
    assert meadow.version == 0


def test_the_tools_describe_themselves_and_a_teams_own_kinds(studio, meadow):
    studio.add_kinds("obelisk_gate: {family: placed, height: 9}")

    async def story(client, call):
        await call("edit", edits=[TOWER | {"kind": "obelisk_gate"}])
        return (await client.list_tools()).tools, (await client.call_tool("list_kinds")).structured_content

    tools, kinds = session(WorldServer(studio), story)

    by_name = {tool.name: tool for tool in tools}
    assert kinds["placed"]["obelisk_gate"]["height"] == 9
    assert all(tool.description for tool in tools)
    assert (by_name["look"].annotations.read_only_hint, by_name["undo"].annotations.read_only_hint) == (True, False)
    assert "RaiseGround" in by_name["edit"].input_schema["$defs"]
