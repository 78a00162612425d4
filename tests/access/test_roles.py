"""Every route and every MCP tool, with every role. The tables are written apart from the server's own, on purpose."""

import io

import pytest
from PIL import Image

import worldwright
from api.access.rules import NEEDS, RouteTable
from tests.serving import eventually

EVERYBODY = ("nobody", "revoked", "sam", "gus", "vic", "eve", "olga", "ada")
PUBLIC = set(EVERYBODY)
ADMINS = {"ada"}
OWNERS = ADMINS | {"olga"}
EDITORS = OWNERS | {"eve"}
FORKERS = EDITORS | {"vic"}
VIEWERS = FORKERS | {"gus"}
MEMBERS = FORKERS | {"sam"}
SIGNED_IN = VIEWERS | {"sam"}

W = "/v1/worlds/{id}"
WELL = {"op": "create", "kind": "well", "at": [0, 0]}
EDIT = {"json": {"edits": [WELL]}}
EXPORT = {"bbox": [0, 0, 8, 8], "format": "png"}
ROLE = {"json": {"role": "viewer"}}
CHECK = {"json": {"check": "not Old Well exists"}}
IN_PATH = {"tx": 0, "ty": 0, "rx": 0, "ry": 0, "kind": "well", "token_id": "extra"}


def heightmap():
    Image.linear_gradient("L").resize((9, 9)).save(file := io.BytesIO(), "png")
    return {"content": file.getvalue(), "params": {"bbox": "0,0,8,8", "min_height": 5, "max_height": 20}}


def archived(world):
    world.archive(file := io.BytesIO())
    return file.getvalue()


ROUTES = {
    "GET /": (PUBLIC, {}),
    "GET /assets/{name}": (PUBLIC, {"status": 404}),
    "GET /docs": (PUBLIC, {}),
    "GET /docs/oauth2-redirect": (PUBLIC, {}),
    "MOUNT /docs/files/{path}": (PUBLIC, {"path": "swagger-ui.css"}),
    "GET /openapi.json": (PUBLIC, {}),
    "GET /health": (PUBLIC, {}),
    "GET /ready": (PUBLIC, {}),
    "GET /v1/session": (PUBLIC, {}),
    "POST /v1/session": (PUBLIC, {"json": {}, "status": 422}),
    "DELETE /v1/session": (PUBLIC, {}),
    "GET /metrics": (SIGNED_IN, {}),
    "POST /mcp": (SIGNED_IN, {"json": {"jsonrpc": "2.0", "id": 1, "method": "ping"}}),
    "GET /v1/kinds": (SIGNED_IN, {}),
    "GET /v1/kinds/{kind}/mesh.glb": (SIGNED_IN, {}),
    "GET /v1/live/schema": (SIGNED_IN, {}),
    "GET /v1/export-formats": (SIGNED_IN, {}),
    "GET /v1/worlds": (SIGNED_IN, {}),
    "POST /v1/worlds": (MEMBERS, {"json": {"name": "Mine"}}),
    "POST /v1/kinds": (ADMINS, {"json": {"house": {"words": ["gaff"]}}}),
    "GET /v1/tokens": (ADMINS, {}),
    "POST /v1/tokens": (ADMINS, {"json": {"name": "new"}}),
    "DELETE /v1/tokens/{token_id}": (ADMINS, {}),
    "GET /v1/roles": (ADMINS, {}),
    "PUT /v1/roles/{name}": (ADMINS, ROLE),
    "DELETE /v1/roles/{name}": (ADMINS, {}),
    f"DELETE {W}": (OWNERS, {}),
    f"GET {W}/roles": (OWNERS, {}),
    f"PUT {W}/roles/{{name}}": (OWNERS, ROLE),
    f"DELETE {W}/roles/{{name}}": (OWNERS, {}),
    f"POST {W}/commands": (EDITORS, {"json": {"text": "done"}}),
    f"POST {W}/edits": (EDITORS, EDIT),
    f"POST {W}/previews/{{preview}}/accept": (EDITORS, {}),
    f"POST {W}/undo": (EDITORS, {}),
    f"POST {W}/redo": (EDITORS, {}),
    f"POST {W}/creatures/reset": (EDITORS, {}),
    f"POST {W}/step": (EDITORS, {}),
    f"POST {W}/play": (EDITORS, {}),
    f"POST {W}/pause": (EDITORS, {}),
    f"POST {W}/imports/heightmap": (EDITORS, heightmap()),
    f"POST {W}/imports/objects": (EDITORS, {"content": b"kind,x,y\nwell,1,2\n"}),
    f"POST {W}/revert": (EDITORS, {"json": {"version": 1, "dry_run": True}}),
    f"POST {W}/merge": (EDITORS, lambda visitor: {"json": {"source": visitor.relative.id}}),
    f"POST {W}/run": (EDITORS, {"content": b"done"}),
    f"POST {W}/checkpoints": (EDITORS, lambda visitor: {"json": {"name": visitor.name}}),
    f"DELETE {W}/checkpoints/{{name}}": (EDITORS, lambda visitor: {"name": visitor.name}),
    "POST /v1/archives": (MEMBERS, lambda visitor: {"content": archived(visitor.relative)}),
    f"GET {W}/archive": (VIEWERS, {}),
    f"PUT {W}/weights/{{name}}": (EDITORS, {"name": "look", "content": b"trained"}),
    f"GET {W}/weights/{{name}}": (VIEWERS, {"name": "none", "status": 404}),
    f"GET {W}/weights": (VIEWERS, {}),
    f"GET {W}/forks": (VIEWERS, {}),
    f"GET {W}/checkpoints": (VIEWERS, {}),
    f"GET {W}/diff": (VIEWERS, {}),
    f"GET {W}/diff.png": (VIEWERS, {"params": {"size": 64}}),
    f"GET {W}/changes": (VIEWERS, {"params": {"since": 0}}),
    f"GET {W}/blame": (VIEWERS, {"params": {"object": "Old Well"}}),
    f"GET {W}/level": (VIEWERS, {"params": {"bbox": "0,0,9,9"}}),
    f"GET {W}/level.png": (VIEWERS, {"params": {"bbox": "0,0,9,9", "size": 64}}),
    f"POST {W}/check": (VIEWERS, CHECK),
    f"POST {W}/bisect": (VIEWERS, CHECK),
    f"POST {W}/replay": (VIEWERS, {"json": {"until": 1}}),
    f"GET {W}/tiles/{{tx}}/{{ty}}/ground.safetensors": (VIEWERS, {}),
    f"POST {W}/fork": (FORKERS, {}),
    f"GET {W}": (VIEWERS, {}),
    f"GET {W}/history": (VIEWERS, {}),
    f"GET {W}/objects": (VIEWERS, {"params": {"bbox": "0,0,9,9"}}),
    f"GET {W}/objects/{{object_id}}": (VIEWERS, {}),
    f"POST {W}/lookup": (VIEWERS, {"json": {"ids": ["well"]}}),
    f"POST {W}/ground": (VIEWERS, {"json": {"points": [[0, 0]]}}),
    f"GET {W}/tiles/{{tx}}/{{ty}}": (VIEWERS, {}),
    f"GET {W}/tiles/{{tx}}/{{ty}}/plan": (VIEWERS, {}),
    f"GET {W}/tiles/{{tx}}/{{ty}}/mesh.glb": (VIEWERS, {}),
    f"GET {W}/regions/{{rx}}/{{ry}}/plan": (VIEWERS, {}),
    f"GET {W}/intents": (VIEWERS, {}),
    f"GET {W}/prefabs": (VIEWERS, {}),
    f"GET {W}/places": (VIEWERS, {}),
    f"GET {W}/search": (VIEWERS, {"params": {"q": "well"}}),
    f"GET {W}/view.png": (VIEWERS, {"params": {"span": 16, "size": 16}}),
    f"GET {W}/export": (VIEWERS, {"params": EXPORT}),
    f"POST {W}/exports": (VIEWERS, {"json": EXPORT}),
    f"GET {W}/exports/{{job}}": (VIEWERS, {}),
    f"GET {W}/exports/{{job}}/file": (VIEWERS, {}),
    f"DELETE {W}/exports/{{job}}": (VIEWERS, {}),
    f"GET {W}/reports": (VIEWERS, {}),
    f"GET {W}/streaming": (VIEWERS, {}),
    f"PUT {W}/viewers/{{name}}": (VIEWERS, {"json": {"position": [0, 0], "sight": 1}}),
    f"DELETE {W}/viewers/{{name}}": (VIEWERS, {}),
    f"WEBSOCKET {W}/live": (VIEWERS, {}),
}
BOX = [0, 0, 9, 9]
TOOLS = {
    "list_worlds": (SIGNED_IN, {}),
    "list_kinds": (SIGNED_IN, {}),
    "create_world": (MEMBERS, {"name": "Mine"}),
    "fork_world": (FORKERS, {"name": "Mine"}),
    "find_places": (VIEWERS, {}),
    "list_objects": (VIEWERS, {"bbox": BOX}),
    "get_object": (VIEWERS, {"id": lambda visitor: visitor.world.edit(WELL).created[0]}),
    "ground": (VIEWERS, {"points": [[0, 0]]}),
    "look": (VIEWERS, {"span": 16, "size": 128}),
    "history": (VIEWERS, {}),
    "diff": (VIEWERS, {}),
    "blame": (VIEWERS, {"subject": "Old Well"}),
    "check_level": (VIEWERS, {"bbox": BOX}),
    "edit": (EDITORS, EDIT["json"]),
    "command": (EDITORS, {"text": "done"}),
    "accept": (EDITORS, {"preview": lambda visitor: visitor.preview()}),
    "undo": (EDITORS, {}),
    "redo": (EDITORS, {}),
    "revert": (EDITORS, {"version": lambda visitor: visitor.world.edit(WELL).version}),
    "step": (EDITORS, {"ticks": 1}),
}


class Visitor:
    def __init__(self, client, team, world, relative, name):
        self._client, self.name, self.world, self.relative = client, name, world, relative
        self._headers = {"Accept": "application/json, text/event-stream"} | (team[name] if name != "nobody" else {})
        self._route = f"/v1/worlds/{self.world.id}"

    def call(self, route, path="", name="extra", **request):
        method, template = route.split()
        known = IN_PATH | {"id": self.world.id, "path": path, "name": name} | self._made_for(template)
        url = template.format(**known)
        if method == "WEBSOCKET":
            return self._watch(url)
        return self._client.request(method.replace("MOUNT", "GET"), url, headers=self._headers, **request).status_code

    def ask(self, method, **params):
        call = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self._client.post("/mcp", json=call, headers=self._headers).json().get("result", {"isError": True})

    def preview(self):
        return self._post("edits", EDIT["json"] | {"dry_run": True}).get("preview", "0-0")

    def _made_for(self, template):
        """What the path names, made by this person where they may."""
        if "{object_id}" in template:
            return {"object_id": self.world.edit(WELL).created[0]}
        if "{job}" in template:
            if job := self._post("exports", EXPORT).get("id"):
                ask = f"{self._route}/exports/{job}"
                eventually(lambda: self._client.get(ask, headers=self._headers).json()["status"] == "done")
            return {"job": job}
        return {"preview": self.preview()} if "{preview}" in template else {}

    def _post(self, end, body):
        return self._client.post(f"{self._route}/{end}", json=body, headers=self._headers).json()

    def _watch(self, url):
        with self._client.websocket_connect(f"ws://127.0.0.1:8000{url}", headers=dict(self._headers)) as socket:
            socket.send_json({"type": "join"})
            return socket.receive_json().get("status", 200)


@pytest.fixture
def studio(postgres_url):
    """Most other tests use SQLite, so these also show that every route and tool works on PostgreSQL."""
    with worldwright.Studio(postgres_url, engine="reference") as studio:
        yield studio


@pytest.fixture
def visitors(client, studio, team, meadow, scripted_model):
    meadow.edit(WELL | {"name": "Old Well"})
    team.tokens["revoked"] = studio.access.issue("revoked", rank="admin").token
    studio.access.revoke("revoked")
    studio.access.issue("extra")
    team.staff(relative := meadow.fork())

    def each(*, in_a_world_of_their_own=False):
        for name in EVERYBODY:
            if in_a_world_of_their_own:
                team.staff(fork := meadow.fork())
            yield Visitor(client, team, fork if in_a_world_of_their_own else meadow, relative, name)

    return each


def refusal_for(name, route):
    if name not in SIGNED_IN:
        return 401
    return 404 if name == "sam" and "{id}" in route else 403


def test_the_table_holds_every_route_that_the_server_has(client):
    assert sorted(set(RouteTable(client.app.routes))) == sorted(ROUTES) == sorted(NEEDS)


def test_each_route_serves_those_who_may_and_refuses_the_rest(visitors):
    wrong = []
    for route, (allowed, given) in ROUTES.items():
        for visitor in visitors(in_a_world_of_their_own=route == f"DELETE {W}"):
            request = given(visitor) if callable(given) else dict(given)
            usual = request.pop("status", 200)
            status = visitor.call(route, **request)
            wanted = usual if visitor.name in allowed else refusal_for(visitor.name, route)
            if (200 if status in (201, 202, 204) else status) != wanted:
                wrong.append(f"{route} as {visitor.name}: {status}, not {wanted}")

    assert not wrong, "\n".join(wrong)


def test_each_mcp_tool_does_the_same(visitors, meadow):
    *_, admin = visitors()
    offered = {tool["name"]: tool["inputSchema"].get("properties", {}) for tool in admin.ask("tools/list")["tools"]}
    assert sorted(offered) == sorted(TOOLS)

    wrong = []
    for tool, (allowed, given) in TOOLS.items():
        for visitor in visitors():
            arguments = {name: value(visitor) if callable(value) else value for name, value in given.items()}
            arguments |= {"world": meadow.id} if "world" in offered[tool] else {}
            result = visitor.ask("tools/call", name=tool, arguments=arguments)
            if bool(result.get("isError")) == (visitor.name in allowed):
                wrong.append(f"{tool} as {visitor.name}: {str(result)[:200]}")

    assert not wrong, "\n".join(wrong)
    assert {entry.author for entry in meadow.history()} == {None, *EDITORS}
