"""What each route asks of its caller. A route that is not listed is for admins alone."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from fastapi.routing import RouteContext, iter_route_contexts
from starlette.routing import BaseRoute, Match, Mount, WebSocketRoute
from starlette.types import Scope

from worldwright.access.caller import Role

Need = Literal["nothing", "token", "member", "admin"] | Role
"""A role is needed in the world that the path's `{id}` names."""

_WORLD = "/v1/worlds/{id}"
_ROUTES: dict[Need, list[str]] = {
    "nothing": [
        "GET /",
        "GET /assets/{name}",
        "GET /docs",
        "GET /docs/oauth2-redirect",
        "MOUNT /docs/files/{path}",
        "GET /openapi.json",
        "GET /health",
        "GET /ready",
        "GET /v1/session",
        "POST /v1/session",
        "DELETE /v1/session",
    ],
    "token": [
        "GET /metrics",
        "GET /v1/worlds",
        "GET /v1/kinds",
        "GET /v1/kinds/{kind}/mesh.glb",
        "GET /v1/live/schema",
        "GET /v1/export-formats",
        "POST /mcp",  # each tool works through the caller's own Studio
    ],
    "member": ["POST /v1/worlds", "POST /v1/archives"],
    "admin": [
        "POST /v1/kinds",
        "GET /v1/tokens",
        "POST /v1/tokens",
        "DELETE /v1/tokens/{token_id}",
        "GET /v1/roles",
        "PUT /v1/roles/{name}",
        "DELETE /v1/roles/{name}",
    ],
    "viewer": [
        f"GET {_WORLD}",
        f"POST {_WORLD}/fork",  # and the library asks for a member
        f"GET {_WORLD}/history",
        f"GET {_WORLD}/checkpoints",
        f"GET {_WORLD}/diff",
        f"GET {_WORLD}/diff.png",
        f"GET {_WORLD}/blame",
        f"GET {_WORLD}/forks",
        f"GET {_WORLD}/level",
        f"GET {_WORLD}/level.png",
        f"GET {_WORLD}/changes",
        f"GET {_WORLD}/archive",
        f"GET {_WORLD}/weights",
        f"GET {_WORLD}/weights/{{name}}",
        f"POST {_WORLD}/check",
        f"POST {_WORLD}/bisect",
        f"POST {_WORLD}/replay",
        f"GET {_WORLD}/objects",
        f"GET {_WORLD}/objects/{{object_id}}",
        f"POST {_WORLD}/ground",
        f"GET {_WORLD}/tiles/{{tx}}/{{ty}}",
        f"GET {_WORLD}/tiles/{{tx}}/{{ty}}/plan",
        f"GET {_WORLD}/tiles/{{tx}}/{{ty}}/mesh.glb",
        f"GET {_WORLD}/tiles/{{tx}}/{{ty}}/ground.safetensors",
        f"GET {_WORLD}/regions/{{rx}}/{{ry}}/plan",
        f"GET {_WORLD}/intents",
        f"GET {_WORLD}/prefabs",
        f"GET {_WORLD}/places",
        f"GET {_WORLD}/search",
        f"POST {_WORLD}/lookup",
        f"GET {_WORLD}/view.png",
        f"GET {_WORLD}/export",
        f"POST {_WORLD}/exports",
        f"GET {_WORLD}/exports/{{job}}",
        f"GET {_WORLD}/exports/{{job}}/file",
        f"DELETE {_WORLD}/exports/{{job}}",
        f"GET {_WORLD}/reports",
        f"GET {_WORLD}/streaming",
        f"PUT {_WORLD}/viewers/{{name}}",
        f"DELETE {_WORLD}/viewers/{{name}}",
        f"WEBSOCKET {_WORLD}/live",  # to watch; an avatar takes an editor
    ],
    "editor": [
        f"POST {_WORLD}/commands",
        f"POST {_WORLD}/edits",
        f"POST {_WORLD}/previews/{{preview}}/accept",
        f"POST {_WORLD}/undo",
        f"POST {_WORLD}/redo",
        f"POST {_WORLD}/revert",
        f"POST {_WORLD}/merge",
        f"POST {_WORLD}/run",
        f"POST {_WORLD}/checkpoints",
        f"PUT {_WORLD}/weights/{{name}}",
        f"DELETE {_WORLD}/checkpoints/{{name}}",
        f"POST {_WORLD}/step",
        f"POST {_WORLD}/creatures/reset",
        f"POST {_WORLD}/play",
        f"POST {_WORLD}/pause",
        f"POST {_WORLD}/imports/heightmap",
        f"POST {_WORLD}/imports/objects",
    ],
    "owner": [
        f"DELETE {_WORLD}",
        f"GET {_WORLD}/roles",
        f"PUT {_WORLD}/roles/{{name}}",
        f"DELETE {_WORLD}/roles/{{name}}",
    ],
}
NEEDS: dict[str, Need] = {route: need for need, routes in _ROUTES.items() for route in routes}
UPLOADS = {
    "POST /v1/archives",
    f"PUT {_WORLD}/weights/{{name}}",
    f"POST {_WORLD}/imports/heightmap",
    f"POST {_WORLD}/imports/objects",
}
"""These take the larger limit on a body."""


class Target(NamedTuple):
    route: str
    need: Need
    world_id: str = ""


NO_ROUTE = Target("none", "token")
"""It gets the router's 404 or 405."""


class RouteTable:
    """It matches with the application's own routes in their own order, so it finds the one that will run."""

    def __init__(self, routes: Sequence[BaseRoute]) -> None:
        self._routes = list(iter_route_contexts(routes))

    def __iter__(self) -> Iterator[str]:
        for route in self._routes:
            yield from {_name(route, method) for method in route.methods or ["ANY"]}

    def target_of(self, scope: Scope) -> Target:
        for route in self._routes:
            match, found = route.matches(scope)
            if match == Match.FULL:
                name = _name(route, scope.get("method", "") if route.methods else "ANY")
                return Target(name, need_of(name), str(found.get("path_params", {}).get("id", "")))
        return NO_ROUTE


def need_of(route: str) -> Need:
    return NEEDS.get(route, "admin")


def _name(route: RouteContext, method: str) -> str:
    if isinstance(route.original_route, Mount | WebSocketRoute):
        method = "MOUNT" if isinstance(route.original_route, Mount) else "WEBSOCKET"
    return f"{'GET' if method == 'HEAD' else method} {route.path_format}"
