"""The HTTP client has the library's methods, and gives the library's answers."""

import inspect
import subprocess
import sys
from collections.abc import Iterator
from typing import get_args

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from typer.testing import CliRunner

import worldwright
from api.cli import app
from world_record.errors import ConflictError, InputError, NotFoundError
from worldwright.access.managing import Access
from worldwright.client.access import RemoteAccess
from worldwright.client.server import Server
from worldwright.client.world import RemoteWorld
from worldwright.errors import ForbiddenError, UnauthorizedError

BOX = (0, 0, 128, 128)
TWINS = {worldwright.World: RemoteWorld, worldwright.Studio: Server, Access: RemoteAccess}
LOCAL_ONLY = {
    worldwright.World: {
        "hand out the process's own objects": "land seen moment simulation detached",
        "go a step at a time": "replaying running",
        "are what routes page and pack with": "object_page report_page history_page packed_mesh",
    },
    worldwright.Studio: {
        "check callers": "acting_as caller roles",
        "tell of the process": "budget database",
    },
    Access: {"check callers": "authenticate"},
}
LOCAL_PARAMETERS = {"get": {"role"}, "worlds": {"after_key", "limit"}}


def parameters(member):
    """With the keywords of `**terms: Unpack[...]` spelled out. Only an export reports progress over HTTP."""
    found = {}
    for parameter in inspect.signature(member.fget if isinstance(member, property) else member).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            found |= dict.fromkeys(get_args(parameter.annotation)[0].__annotations__)
        elif parameter.name != "progress":
            found[parameter.name] = parameter.kind, parameter.default
    return found


@pytest.mark.parametrize("local", TWINS)
def test_the_client_has_every_method_of_the_library_with_its_parameters(local):
    public = {name for name in dir(local) if not name.startswith("_")}
    excused = set(" ".join(LOCAL_ONLY[local].values()).split())

    assert public - set(dir(TWINS[local])) == excused, "add it to worldwright/client, or to LOCAL_ONLY"
    for name in public - excused:
        wanted = [
            each for each in parameters(getattr(local, name)).items() if each[0] not in LOCAL_PARAMETERS.get(name, ())
        ]
        assert list(parameters(getattr(TWINS[local], name)).items()) == wanted, name


@pytest.fixture
def server(served):
    with worldwright.connect(served.url) as server:
        yield server


def plain(answer):
    """Without what REST leaves out of a stored feature."""
    if isinstance(answer, list | Iterator):
        return list(map(plain, answer))
    return answer.model_dump(mode="json", exclude={"rank", "origin"}) if hasattr(answer, "model_dump") else answer


def test_every_read_gives_the_same_answer_over_http(studio, server, hamlet):
    studio.add_kinds("watermill: {family: placed, words: [{great mill: {height: 14}}]}")
    remote = server.open("Meadow")
    remote.checkpoint("Alpha 1", note="before the mill")
    (tower,) = remote.objects(BOX, "tower")
    remote.edit({"op": "save_prefab", "name": "Mill", "parts": [{"op": "create", "kind": "watermill", "at": [0, 0]}]})
    remote.edit({"op": "remove", "id": tower.id})
    reads = [
        lambda world: (world.id, world.version, world.tick, world.playing),
        lambda world: world.objects(BOX, ["tower", "guard"], **world.when("alpha 1")),
        lambda world: world.find(tower.id, version=1),
        lambda world: world.find(tower.id),
        lambda world: world.find_all([tower.id, "nothing"], version=2),
        lambda world: world.search("mira", (5, 5)),
        lambda world: world.places(reach=200),
        lambda world: world.ground([(60, 60), (100, 100)]),
        lambda world: world.tile(0, 0).digest,
        lambda world: world.tile_ground(0, 0),
        lambda world: world.mesh(0, 0, colors="vertex"),
        lambda world: world.map(60, 60, 200, 64, labels=True),
        lambda world: world.plan(0, 0),
        lambda world: world.tile_plan(0, 0),
        lambda world: world.prefabs(),
        lambda world: world.intents(),
        lambda world: world.history(2, 2),
        lambda world: [world.version_of(version) for version in (0, None, "latest~1")],
        lambda world: world.checkpoints(),
        lambda world: world.diff(0, "Alpha 1", start=1, limit=3),
        lambda world: world.diff_picture(size=64),
        lambda world: world.changes("Alpha 1", bbox=BOX),
        lambda world: world.blame("Old Watch"),
        lambda world: world.blame((60, 30), radius=5),
        lambda world: world.check("Old Watch exists", version=1),
        lambda world: world.bisect("Old Watch exists"),
        lambda world: world.check_level(BOX, start=(5, 5)),
        lambda world: world.level_picture(BOX, start=(5, 5), size=64),
        lambda world: world.replay(),
    ]

    for read in reads:
        assert plain(read(remote)) == plain(read(hamlet)), inspect.getsource(read)
    assert server.kinds() == studio.kinds()


def test_a_designer_branches_merges_and_carries_a_world_over_http(server, scripted_model, out):
    world = server.create("Dale", preset="blank")
    (tower_id,) = world.accept(world.say("build a tower here", cursor=(9, 9), dry_run=True).preview).created
    world.checkpoint("first")
    fork = world.fork("Red", version="first")
    assert [line.ok for line in fork.run(f"/select {tower_id}\npaint it red")] == [True]

    assert world.merge(fork).updated == [tower_id]
    assert [each.id for each in world.forks()] == [fork.id]
    world.archive(out / "dale.wwa")
    assert world.revert(2).status == "applied"
    assert server.restore(out / "dale.wwa", name="Copy").find(tower_id).attributes["color"] == "red"
    world.forget_checkpoint("first")
    with pytest.raises(NotFoundError):
        world.version_of("first")
    with pytest.raises(ConflictError):
        world.undo(expected_version=1)


def test_a_viewer_is_kept_ready_over_http(server, meadow):
    world = server.get(meadow.id)

    world.watch("my camera", (64, 64), sight=10)

    assert (0, 0) in world.streaming(wait_s=60).viewers[0].tiles_ready
    world.leave("my camera")
    assert world.streaming().viewers == []


@pytest.mark.parametrize(
    ("name", "options"), [("w.r16", {"preset": "unity", "tiles": (2, 1)}), ("R&D.png", {}), ("w.geojson", {})]
)
def test_an_export_over_http_writes_the_same_files(server, hamlet, out, tmp_path, name, options):
    shares = []

    fetched = server.open("Meadow").export(out / name, BOX, progress=shares.append, **options)

    written = hamlet.export(tmp_path / name, BOX, **options)
    assert {path.name: path.read_bytes() for path in out.iterdir()} == {
        path.name: path.read_bytes() for path in written.files
    }
    assert (fetched.version, fetched.notes, shares[-1]) == (written.version, written.notes, 1)


def test_weights_kept_over_http_come_out_of_a_fork_on_the_command_line(server, meadow, sqlite_url, out):
    server.open(meadow.id).keep_weights("look.safetensors", b"trained")
    fork = server.open(meadow.fork("Second").id)

    CliRunner().invoke(app, ["weights", "Second", "-o", str(out), "--db", sqlite_url], catch_exceptions=False)

    assert (
        [(out / name).read_bytes() for name in fork.weights()]
        == [fork.read_weights("look.safetensors")]
        == [b"trained"]
    )


def test_long_work_is_done_on_a_copy_with_the_same_result(server, hamlet, out):
    remote = server.open(hamlet.id)

    assert remote.height_range(BOX) == hamlet.height_range(BOX)
    assert remote.time_lapse(out / "w.gif", frames=2, size=64).digest == hamlet.replay().digest
    assert (out / "w.gif").read_bytes().startswith(b"GIF")


def test_files_are_imported_over_http(server, hamlet, out):
    hamlet.export(out / "hill.r16", (64, 64, 128, 128))
    world = server.create("Other", preset="blank")

    world.import_heightmap(out / "hill.r16", (0, 0, 64, 64), blend=0)
    (rock_id,) = world.import_objects(b"x;y\n1,5;2", kind="rock", origin=(10, 10)).created

    assert world.ground([(36, 36)])[0].height == pytest.approx(22, abs=0.1)
    assert world.find(rock_id).at == (11.5, 12)
    with pytest.raises(InputError, match="line 2"):
        world.import_objects(b"kind,x,y\nzorp,1,2")


def test_a_token_gives_the_client_and_mcp_its_roles_and_its_name(served, server, meadow, out):
    tower = {"op": "create", "kind": "tower", "at": [0, 0]}

    async def edit_by_mcp():
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"})
        async with http, Client(streamable_http_client(f"{served.url}/mcp", http_client=http)) as client:
            return await client.call_tool("edit", {"world": "Meadow", "edits": [tower]})

    with worldwright.connect(served.url, token=server.access.issue("root", rank="admin").token) as admin:
        token = admin.access.issue("Ana B", rank="guest").token
        admin.access.grant("Ana B", meadow.id, "viewer")
        with worldwright.connect(served.url, token=token) as ana:
            world = ana.open("Meadow")
            assert world.export(out / "w.geojson", BOX).version == 0
            with world.spectate() as session:
                assert session.connected
            with pytest.raises(ForbiddenError):
                world.import_objects(b"kind,x,y\ntower,1,2")
            assert "editor" in anyio.run(edit_by_mcp).content[0].text and meadow.version == 0

            admin.access.grant("Ana B", meadow.id, "editor")
            anyio.run(edit_by_mcp)
            assert [entry.author for entry in world.history()] == ["Ana B"]

            admin.access.withdraw("Ana B", meadow.id)
            assert (admin.access.grants(meadow.id), ana.worlds()) == ([], [])
            assert [each.state for each in admin.access.revoke("Ana B")] == ["revoked"]
            with pytest.raises(UnauthorizedError):
                ana.worlds()


def test_the_client_loads_no_compiler_and_no_network():
    check = "import sys, worldwright.client.server; print({'numba', 'torch', 'scipy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout == "set()\n"
