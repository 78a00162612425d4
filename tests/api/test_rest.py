import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from api.routes.dependencies import LANE_WIDTHS
from assistant.errors import ModelError

PATIENCE_S = 120
HOME = "-200,-200,200,200"
BUILD = {"text": "build a tower here", "context": {"cursor": [30, 10], "selection": None}}


def create(kind, **fields):
    return {"op": "create", "kind": kind, **fields}


def pages(client, route, between=lambda: None, **query):
    while True:
        page = client.get(route, params=query).json()
        yield from page["items"]
        if page["next"] is None:
            return
        between()
        query["cursor"] = page["next"]


def test_a_typed_bridge_crosses_a_river_until_it_is_undone(client, route):
    def mid_river():
        return client.post(f"{route}/ground", json={"points": [[120, 0]]}).json()["items"][0]

    client.post(f"{route}/edits", json={"edits": [create("river", path=[[120, 640], [120, -640]])]})
    before = client.get(f"{route}/tiles/0/0").json()
    assert mid_river()["water"] > 1 and not mid_river()["walkable"]

    outcome = client.post(f"{route}/edits", json={"edits": [create("bridge", path=[[105, 0], [135, 0]])]}).json()
    (bridge,) = client.get(f"{route}/objects", params={"bbox": HOME, "kind": "bridge"}).json()["items"]
    assert (outcome["status"], outcome["version"], outcome["created"]) == ("applied", 2, [bridge["id"]])
    assert [bridge[field] for field in ("at", "name", "radius", "parent")] == [[120, 0], None, None, None]
    assert [0, 0] in outcome["tiles"] and mid_river()["walkable"]
    assert client.get(f"{route}/tiles/0/0", params={"version": 1}).json() == before

    assert client.post(f"{route}/undo", json={}).json()["removed"] == [bridge["id"]]
    assert client.get(f"{route}/tiles/0/0").json() == before
    assert client.post(f"{route}/redo").json()["version"] == 4
    assert [entry["action"] for entry in pages(client, f"{route}/history", limit=3)] == ["edit", "edit", "undo", "redo"]


def test_worlds_are_made_forked_listed_and_deleted(client):
    name = "{{7*7}} <b>Vale</b> "
    made = client.post("/v1/worlds", json={"name": name, "seed": 2**63 - 1, "brief": {"climate": "cold"}})
    world = made.json()
    fork = client.post(f"/v1/worlds/{world['id']}/fork", json={}).json()

    assert (made.status_code, world["name"], world["version"], world["tick"]) == (201, name, 0, 0)
    assert (fork["seed"], fork["brief"]["climate"], fork["parent"]) == (2**63 - 1, "cold", world["id"])
    assert list(pages(client, "/v1/worlds", limit=1)) == [world, fork]
    assert client.delete(f"/v1/worlds/{world['id']}").status_code == 204
    assert client.get(f"/v1/worlds/{world['id']}").status_code == 404
    assert list(pages(client, "/v1/worlds")) == [fork]


def test_every_write_gives_its_first_answer_to_a_repeat(client, route):
    writes = [
        ("POST", "/v1/worlds", {"name": "Vale"}),
        ("POST", f"{route}/edits", {"edits": [create("well", at=[0, 0])], "expected_version": 0}),
        ("POST", f"{route}/fork", {}),
        ("POST", f"{route}/undo", {}),
        ("DELETE", route, None),
    ]
    for key, (method, url, body) in enumerate(writes):
        first, again = (client.request(method, url, json=body, headers={"Idempotency-Key": str(key)}) for _ in "12")
        assert first.is_success and (first.status_code, first.content) == (again.status_code, again.content)

    assert len(client.get("/v1/worlds").json()["items"]) == 2
    assert client.post("/v1/worlds", json={"name": "Dale"}, headers={"Idempotency-Key": "0"}).status_code == 422


def test_pages_of_objects_stay_on_one_version_while_the_world_is_edited(client, route, meadow):
    rocks = meadow.edit(*(create("rock", at=[n * 3, 0]) for n in range(25))).created
    doomed = iter(rocks)

    listed = pages(
        client, f"{route}/objects", lambda: meadow.edit({"op": "remove", "id": next(doomed)}), bbox=HOME, limit=4
    )

    assert sorted(item["id"] for item in listed) == sorted(rocks)
    assert meadow.version > 1


def test_a_previewed_command_is_pictured_and_then_accepted(client, route, scripted_model):
    def picture(**query):
        answer = client.get(f"{route}/view.png", params={"x": 30, "y": 10, "span": 64, "size": 96} | query)
        assert Image.open(io.BytesIO(answer.content)).size == (96, 96)
        return answer.content

    preview = client.post(f"{route}/commands", json=BUILD | {"dry_run": True}).json()["preview"]
    shown = picture(preview=preview)
    assert shown != picture()
    assert len(client.get(f"{route}/objects", params={"bbox": HOME, "preview": preview}).json()["items"]) == 1

    assert client.post(f"{route}/previews/{preview}/accept").json()["status"] == "applied"
    assert picture() == shown
    assert client.post(f"{route}/previews/{preview}/accept").status_code == 409


def test_a_teams_kind_goes_into_a_prefab_at_once(client, route):
    added = client.post("/v1/kinds", content="silo: {family: placed}", headers={"Content-Type": "application/yaml"})
    save = {"op": "save_prefab", "name": "Farm", "parts": [create("silo", at=[5, 0])]}
    client.post(f"{route}/edits", json={"edits": [save, {"op": "place_prefab", "name": "Farm", "at": [50, 50]}]})

    assert added.json()["items"][0] in client.get("/v1/kinds").json()["items"]
    assert [prefab["name"] for prefab in client.get(f"{route}/prefabs").json()["items"]] == ["Farm"]
    assert [item["at"] for item in pages(client, f"{route}/objects", bbox=HOME, kind="silo")] == [[55, 50]]
    assert client.get(f"{route}/view.png", params={"x": 50, "y": 50, "span": 40, "size": 64}).is_success


def test_a_viewer_is_listed_until_it_leaves(client, route):
    state = client.put(f"{route}/viewers/ana", json={"position": [64, 64], "sight": 0}).json()

    assert state["tiles_ready"] + state["tiles_pending"] == [[0, 0]]
    assert [viewer["name"] for viewer in client.get(f"{route}/streaming").json()["viewers"]] == ["ana"]
    client.delete(f"{route}/viewers/ana")
    assert client.get(f"{route}/streaming").json()["viewers"] == []


def test_a_crowd_of_commands_waiting_for_the_model_holds_up_nothing_else(client, route, scripted_model):
    thinking, answer = threading.Semaphore(0), threading.Event()
    scripted_model.while_thinking = lambda: (thinking.release(), answer.wait(PATIENCE_S))
    crowd = 4 * LANE_WIDTHS["commands"]

    with ThreadPoolExecutor(crowd) as pool:
        commands = [pool.submit(client.post, f"{route}/commands", json={"text": "done"}) for _ in range(crowd)]
        assert all(thinking.acquire(timeout=PATIENCE_S) for _ in range(LANE_WIDTHS["commands"]))
        edited = client.post(f"{route}/edits", json={"edits": [create("well", at=[0, 0])]})
        others = [edited, client.get("/health"), client.get(f"{route}/tiles/0/0")]
        answered_early = [command for command in commands if command.done()]
        answer.set()

    assert not answered_early
    assert all(reply.is_success for reply in (*others, *(command.result() for command in commands)))


def test_a_failing_model_is_a_problem_with_its_own_status(client, route, scripted_model):
    def time_out():
        raise ModelError("The model timed out.", 504)

    scripted_model.while_thinking = time_out
    answer = client.post(f"{route}/commands", json=BUILD)
    assert (answer.status_code, answer.json()["detail"]) == (504, "The model timed out.")


def test_the_openapi_page_is_whole_and_its_examples_work(client, route, scripted_model):
    answer = client.get("/openapi.json")
    schemas = answer.json()["components"]["schemas"]
    assert set(re.findall(r'#/components/schemas/([^"]+)', answer.text)) <= schemas.keys()

    examples = {"Command": "commands", "Batch": "edits", "Stepping": "undo", "GroundQuery": "ground", "NewFork": "fork"}
    for name, url in {"NewWorld": "/v1/worlds", **{name: f"{route}/{end}" for name, end in examples.items()}}.items():
        assert client.post(url, json=schemas[name]["examples"][0]).is_success, name


def edits(edit):
    return f'{{"edits": [{{"op": "create", "kind": "well", "at": [0, 0]}}, {edit}]}}'


def tower(fields):
    return edits(f'{{"op": "create", "kind": "tower", "at": [0, 0], {fields}}}')


BAD_REQUESTS = [
    ("/edits", '{"edits": [', 400, "not JSON"),
    ("/edits", b"\xff\xfe\xfd", 400, "UTF-8"),
    ("/edits", "[" * 100_000, 400, "nested too deeply"),
    ("/edits", " " * 5_000_000, 413, "4 MiB"),
    ("/edits", "[]", 422, "body"),
    ("/edits", '{"edits": []}', 422, "at least 1"),
    ("/edits", edits('{"kind": "well"}'), 422, "needs the field 'op'"),
    ("/edits", edits('{"op": "explode"}'), 422, "explode"),
    ("/edits", edits('{"op": "create", "kind": "zorp", "at": [0, 0]}'), 422, "unknown kind 'zorp'"),
    ("/edits", edits('{"op": "create", "kind": "well", "at": [NaN, 0]}'), 422, "finite"),
    ("/edits", edits('{"op": "create", "kind": "well", "at": [1e999, 0]}'), 422, "finite"),
    ("/edits", edits(f'{{"op": "create", "kind": "well", "at": [{10**400}, 0]}}'), 422, "at.0"),
    ("/edits", edits('{"op": "create", "kind": "forest", "at": [0, 0], "radius": 4500000}'), 422, "radius"),
    ("/edits", edits('{"op": "create", "kind": "forest", "at": [9, 9], "radius": 1e-300}'), 422, "0.001"),
    ("/edits", edits('{"op": "remove", "id": "house-404"}'), 422, "house-404"),
    ("/edits", edits('{"op": "revert", "version": 99999999999999999999999}'), 422, "no version"),
    ("/edits", tower(r'"name": "a\u0000b"'), 422, "NUL"),
    ("/edits", tower(r'"name": "\ud800"'), 422, "name"),
    ("/edits", tower(r'"attributes": {"\ud800": 1}'), 422, "attributes"),
    ("/edits", tower('"attributes": {"height": -1}'), 422, "height"),
    ("/edits", tower('"attributes": {"luck": NaN}'), 422, "luck"),
    ("/edits", tower(f'"attributes": {{"deep": {"[" * 500}{"]" * 500}}}'), 422, "deep"),
    ("/commands", f'{{"text": "{"a" * 200_000}"}}', 422, "2000 characters"),
    ("/commands", '{"text": " "}', 422, "empty"),
    ("/commands", '{"text": "hi", "context": {"cursor": [1e30, 0]}}', 422, "cursor"),
    ("/undo", '{"expected_version": 7}', 409, "not 7"),
    ("/undo", '{"expected_verison": 0}', 422, "expected_verison"),
    ("/fork", f'{{"version": {10**30}}}', 404, "no version"),
    ("/ground", f'{{"points": {[[0, 0]] * 10_001}}}', 422, "10000"),
    ("/previews/%00/accept", "{}", 404, "no preview"),
    ("/objects?bbox=0,0,5000,5", None, 422, "2,048"),
    ("/objects?bbox=nan,0,1,1", None, 422, "bbox"),
    ("/objects?bbox=5,5,0,0", None, 422, "south-west"),
    ("/objects?bbox=0,0,1", None, 422, "four numbers"),
    ("/objects?bbox=0,0,1,1&kind=zorp", None, 422, "unknown kind"),
    ("/objects?bbox=0,0,1,1&cursor=%00", None, 422, "cursor"),
    ("/objects?bbox=0,0,1,1&cursor=9-0-0", None, 404, "no version 9"),
    ("/objects/%00", None, 422, "NUL"),
    (f"/objects/river_{10**30}_0_ab12cd34", None, 404, "no object"),
    (f"/history?cursor={10**30}", None, 422, "cursor"),
    (f"/tiles/{10**30}/0", None, 422, "tile"),
    ("/tiles/0/0?version=3", None, 404, "no version 3"),
    ("/regions/99999/0/plan", None, 422, "region"),
    ("/view.png?span=inf", None, 422, "span"),
    ("/view.png?x=nan", None, 422, "query.x"),
    ("/view.png?size=99999", None, 422, "size"),
    ("%00/history", None, 404, "no world"),
    ("/nowhere", None, 404, "no route"),
    ("/edits", None, 405, "does not take GET"),
]


@pytest.mark.parametrize("group", ["writes", "reads"])
def test_bad_input_gets_a_problem_that_names_the_cause(client, route, meadow, group):
    for end, body, status, cause in BAD_REQUESTS:
        if (body is None) == (group == "reads"):
            headers = {"Content-Type": "application/json"}
            answer = client.request("GET" if body is None else "POST", route + end, content=body, headers=headers)
            problem = answer.json()
            assert answer.headers["content-type"] == "application/problem+json", (end, cause)
            assert (answer.status_code, problem["status"]) == (status, status) and cause in problem["detail"], problem
            assert len(answer.content) < 5000
    assert meadow.version == 0


def test_a_form_post_is_told_to_send_json(client):
    answer = client.post("/v1/worlds", content='{"name": "Vale"}', headers={"Content-Type": "text/plain"})
    assert (answer.status_code, client.get("/v1/worlds").json()["items"]) == (415, [])
