"""The WebSocket as a client in any language meets it."""

import json
import socket

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, InvalidStatus

import worldwright
from logic_engine.world import Action
from tests.serving import eventually
from worldwright.live.protocol import ActionName
from worldwright.live.tables import difference, merged

TOWER = {"op": "create", "kind": "tower", "name": "Old Watch", "at": [20, 20]}


def test_a_player_gets_a_snapshot_and_then_only_what_changes(wire, meadow):
    tower, sheep = meadow.edit(TOWER, {"op": "create", "kind": "sheep", "at": [-60, 5]}).created
    far = meadow.edit(TOWER | {"at": [500, 0]}).created[0]
    ana = wire()
    welcome, snapshot = ana.join(role="player", name="Ana", at=[0.5, 0.5])

    assert (snapshot["type"], snapshot["version"], snapshot["tick"], snapshot["playing"]) == ("snapshot", 2, 0, False)
    assert snapshot["area"] == [-64, -64, 96, 96]
    assert snapshot["creatures"].keys() == {sheep, welcome["avatar"]}
    assert tower in snapshot["objects"] and far not in snapshot["objects"]

    ana.send("act", action="move_e", seq=1)
    ana.send("look", cursor=[3, 4])
    ana.until(lambda delta: "viewers" in delta)
    meadow.step(1)
    delta = ana.receive()
    assert (delta["type"], delta["tick"], delta["ack"]) == ("delta", 1, 1) and "objects" not in delta
    moved = delta["creatures"][welcome["avatar"]]
    assert moved["at"] == [1.5, 0.5] and moved["animation"] == "walk" and "name" not in moved


def test_edits_reach_a_paused_world_from_any_process(wire, meadow, sqlite_url):
    editor = wire()
    editor.join(name="Editor")

    with worldwright.Studio(sqlite_url) as elsewhere:
        outcome = elsewhere.get(meadow.id).edit(TOWER, author="Bo")
    delta = editor.until(lambda delta: delta["version"] == 1)
    (edit,), (tower,) = delta["edits"], outcome.created
    assert (edit["author"], edit["created"], edit["tiles"]) == ("Bo", [tower], [list(tile) for tile in outcome.tiles])
    assert delta["objects"][tower]["name"] == "Old Watch"

    meadow.edit({"op": "update", "id": tower, "attributes": {"color": "red"}})
    assert editor.receive()["objects"] == {tower: {"attributes": {"color": "red"}}}
    meadow.edit(TOWER | {"at": [5000, 0]})
    far_away = editor.receive()
    assert far_away["version"] == 3 and "objects" not in far_away
    meadow.undo(3)
    undone = editor.receive()
    assert undone["objects"] == {tower: None} and [edit["action"] for edit in undone["edits"]] == ["undo"] * 3


def test_editors_see_each_others_cursors_and_wake_nobody(wire, meadow):
    wolf = meadow.edit({"op": "create", "kind": "wolf", "at": [1000, 0]}).created[0]
    ana, bo = wire(), wire()
    ana.join(name="Ana")
    bo_id = bo.join(name="<b>Bo</b>")[0]["viewer"]
    assert ana.receive()["viewers"][bo_id]["name"] == "<b>Bo</b>"

    bo.send("look", at=[1000, 0], cursor=[1001, 2], selection=[wolf])
    assert wolf in bo.until(lambda delta: "creatures" in delta)["creatures"]
    assert ana.receive()["viewers"] == {bo_id: {"at": [1000, 0], "cursor": [1001, 2], "selection": [wolf]}}
    meadow.step(300)
    assert meadow.find(wolf).at == (1000, 0)

    bo.send("leave")
    assert ana.until(lambda delta: "viewers" in delta)["viewers"] == {bo_id: None}


BAD_MESSAGES = {
    "{nope": "Invalid JSON",
    "": "Invalid JSON",
    "[" * 5_000: "Invalid JSON",
    "[]": "object",
    "{}": "needs the field 'type'",
    '{"type": "dance"}': "'join', 'act', 'look', 'leave'",
    '{"type": "act", "action": "fly"}': "'move_n'",
    '{"type": "act", "action": "wait", "times": 0}': "times",
    '{"type": "act", "action": "wait", "avatar": "another"}': "avatar",
    '{"type": "look", "at": [NaN, 0]}': "at.0",
    '{"type": "look", "at": [1e30, 0]}': "at.0",
    '{"type": "look", "radius": 1e6}': "512",
    '{"type": "join"}': "joined already",
    "x" * 40_000: "at most 32,768",
    b"\xff\x00": "Invalid JSON",
}


def test_bad_messages_are_named_and_the_game_goes_on(wire, meadow):
    ana = wire()
    ana.send("act", action="wait")
    assert "the first message" in ana.error()["detail"]
    for fields, cause in [({"kind": "tower"}, "creature"), ({"kind": "zorp"}, "zorp"), ({"protocol": 2}, "protocol")]:
        ana.send("join", role="player", **fields)
        assert cause in ana.error()["detail"]
    ana.join(role="player")
    meadow.play()

    for message, cause in BAD_MESSAGES.items():
        ana.socket.send(message)
        error = ana.error()
        assert error["status"] == 422 and cause in error["detail"], message[:40]
    ana.send("act", action="move_n")
    assert ana.until(lambda delta: delta["ack"] == 1)["playing"]

    watcher = wire()
    watcher.join()
    watcher.send("act", action="wait")
    assert "spectator cannot act" in watcher.error()["detail"]


def test_a_world_that_is_missing_or_deleted_closes_the_connection(wire, studio, meadow):
    lost, ana = wire("nowhere"), wire()
    ana.join(role="player")
    meadow.play()
    studio.delete(meadow.id)

    for each in (lost, ana):
        assert each.error()["status"] == 404
        with pytest.raises(ConnectionClosed, match="4404"):
            each.receive()


def test_only_the_servers_own_pages_may_connect(wire, server):
    assert wire(origin=server.url).join()[1]["type"] == "snapshot"
    with pytest.raises(InvalidStatus, match="403"):
        wire(origin="https://elsewhere.example")


def test_a_reconnect_resumes_with_what_was_missed_and_repeats_no_action(wire, meadow):
    first = wire()
    welcome, snapshot = first.join(role="player", at=[0.5, 0.5])
    first.send("act", action="move_e", times=3, seq=1)
    first.socket.close()
    order = {"action": "go_to", "at": [-12, 0]}
    guard = meadow.edit({"op": "create", "kind": "guard", "at": [-10, 0], "attributes": {"order": order}}).created[0]
    meadow.step(60)

    second = wire()
    again, snapshot = second.join(resume=welcome["viewer"], since={"version": 0, "tick": 0})
    assert (again["resumed"], again["avatar"], again["received"]) == (True, welcome["avatar"], 1)
    assert [edit["created"] for edit in snapshot["edits"]] == [[guard]]
    assert [(report["creature"], report["status"]) for report in snapshot["reports"]] == [(guard, "arrived")]
    second.send("act", action="move_e", times=3, seq=1)
    second.send("dance")
    second.error()
    meadow.step(60)
    assert meadow.find(welcome["avatar"]).at == (3.5, 0.5)

    wire().join(resume=welcome["viewer"])
    assert second.error()["status"] == 409


def test_an_avatar_that_nobody_comes_back_for_leaves(wire, meadow, monkeypatch):
    monkeypatch.setattr("worldwright.live.room.GRACE_S", 0)
    ana = wire()
    welcome, _ = ana.join(role="player")
    ana.socket.close()

    eventually(lambda: meadow.find(welcome["avatar"]) is None)
    assert not wire().join(role="player", resume=welcome["viewer"])[0]["resumed"]


def test_a_client_that_stops_reading_holds_up_nobody_and_then_catches_up(wire, server, meadow):
    server.listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4_096)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4_096)
    narrow.connect(("127.0.0.1", server.port))
    slow, quick = wire(sock=narrow, max_queue=1), wire()
    objects = slow.join()[1]["objects"]
    quick.join()
    meadow.play()
    notes = {f"note{number}": "x" * 500 for number in range(32)}
    for x in range(12):
        meadow.edit(*[{"op": "create", "kind": "sign", "at": [x, y], "attributes": notes} for y in range(3)])
        tick = quick.until(lambda delta: "edits" in delta)["tick"]
    quick.until(lambda delta: delta["tick"] > tick + 15)
    last = meadow.pause().tick

    deltas = [slow.receive()]
    while deltas[-1]["playing"] or deltas[-1]["tick"] < last:
        deltas.append(slow.receive())
    for delta in deltas:
        objects = merged(objects, delta.get("objects", {}))
    assert len(objects) == 36 and deltas[-1]["tick"] - deltas[-2]["tick"] > 15


def test_the_schemas_are_served_and_list_the_engines_actions(server):
    schemas = httpx.get(f"{server.url}/v1/live/schema").json()
    assert {"Snapshot", "Delta", "Welcome"} <= schemas["server"]["$defs"].keys()
    assert list(ActionName.__args__) == [action.name.lower() for action in Action]


_LEAVES = st.booleans() | st.integers(0, 2) | st.text("ab", max_size=1) | st.lists(st.just("a"), max_size=2)
_KEYS = st.sampled_from("abc")
_RECORDS = st.dictionaries(_KEYS, st.recursive(_LEAVES, lambda inner: st.dictionaries(_KEYS, inner), max_leaves=5))


@given(_RECORDS, _RECORDS)
def test_a_patch_turns_any_record_into_any_other(old, new):
    assert json.dumps(merged(old, difference(old, new)), sort_keys=True) == json.dumps(new, sort_keys=True)
