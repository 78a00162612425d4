"""Schemathesis loads this for `routes`. It swaps most random ids, kinds and boxes for real ones."""

import io
import os
import random
import re
from typing import Any

import httpx
import schemathesis
from PIL import Image

from world_record.catalogue import KINDS
from worldwright.inputs import MAX_TICKS

URL, TOKEN, TOKEN_ID, FIRST_WORLD, SEED = os.environ["FUZZ_TARGET"].split()
REAL_SHARE = 0.8
CALLS_A_WORLD = 25
"""Then a fresh fork takes over, before random mountains make every request slow."""
MOST_TICKS = 30
"""A million are allowed, and take minutes."""
SENTENCES = ("build a tower here", "remove the tower", "Mira, follow me", "where is Mira?", "raise the ground by 5 m")
BOXES = ("0,0,64,64", "-100,-100,100,100", "5,5,5,5", "9999990,9999990,10000000,10000000")
NEEDED_TOGETHER: dict[str, dict[str, Any]] = {
    "heightmap": {"bbox": "0,0,64,64", "min_height": 0, "max_height": 30},
    "blame": {"x": 20, "y": 80},
}
"""Parameters that are optional one by one, and without which these routes refuse."""

_chance = random.Random(int(SEED))
_http = httpx.Client(base_url=f"{URL}/v1/worlds", headers={"Authorization": f"Bearer {TOKEN}"}, timeout=120)


class _Stage:
    """A fork of the first world, and what can be named in it."""

    def __init__(self) -> None:
        self.id, self.calls = _http.post(f"{FIRST_WORLD}/fork").json()["id"], 0
        self.objects = [item["id"] for item in _http.get(f"{self.id}/objects?bbox=0,0,30,90").json()["items"]]

    def real(self, name: str, value: Any) -> Any:
        match name, value:
            case ("id" | "object_id" | "target" | "object", str()):
                return _chance.choice(self.objects)
            case ("source" | "other" | "against" | "world", str()):
                return FIRST_WORLD
            case ("kind", str()):
                return _chance.choice(sorted(KINDS))
            case ("text", str()):
                return f"{_chance.choice(SENTENCES)} {value[: _chance.choice((0, 0, 40))]}"
            case ("check", str()):
                return "one can walk from 0,0 to 20,0"
            case ("since", str()):
                return "0"
            case ("wait", _):
                return None
            case ("bbox", str()):
                return _chance.choice(BOXES)
            case ("bbox", list()):
                return [float(number) for number in _chance.choice(BOXES).split(",")]
            case ("format", str()):
                return _chance.choice(("glb", "png", "r16", "tmj", "geojson"))
            case ("version" | "before" | "after", int() | str()):
                return _chance.randrange(4)
            case ("tx" | "ty" | "rx" | "ry", _):
                return _chance.randrange(-2, 2)
            case ("tick" | "expected_version" | "preview" | "cursor", int() | str()):
                return None
        return self.within(value)

    def within(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.within(item) for item in value]
        if not isinstance(value, dict):
            return value
        swapped = {name: self.real(name, item) for name, item in value.items()}
        return {name: item for name, item in swapped.items() if item is not None or value[name] is None}

    def in_path(self, route: str, name: str, value: Any) -> Any:
        if name == "id":
            return value if re.fullmatch("[0-9a-f]{12}", str(value)) and value != FIRST_WORLD else self.id
        if name == "preview":
            body = {"edits": [{"op": "create", "kind": "well", "at": [0, 0]}], "dry_run": True}
            return _http.post(f"{self.id}/edits", json=body).json().get("preview", value)
        if name == "job":
            return (
                _http.post(f"{self.id}/exports", json={"bbox": [0, 0, 8, 8], "format": "png"}).json().get("id", value)
            )
        if name == "token_id" or "/roles/" in route:
            return "ana"
        return self.real(name, value) if name != "version" else _chance.randrange(4)

    def upload(self, route: str) -> bytes:
        """A good file, or one with a byte changed."""
        if "heightmap" in route:
            Image.linear_gradient("L").resize((9, 9)).save(picture := io.BytesIO(), "png")
            data = bytearray(picture.getvalue())
        elif route.endswith("/run"):
            data = bytearray("\n".join(_chance.sample(SENTENCES, 2)).encode())
        else:
            data = bytearray(b"kind,x,y\nwell,1,2\n" if "objects" in route else _http.get(f"{self.id}/archive").content)
        if _chance.random() < 0.5:
            data[_chance.randrange(len(data))] = _chance.randrange(256)
        return bytes(data)


_stages: list[_Stage] = []


@schemathesis.hook
def before_call(_: schemathesis.HookContext, case: schemathesis.Case[Any], **__: Any) -> None:
    route, in_path = case.operation.label, case.path_parameters
    if isinstance(case.body, dict) and type(ticks := case.body.get("ticks")) is int and 0 < ticks <= MAX_TICKS:
        case.body["ticks"] = min(ticks, MOST_TICKS)
    if in_path.get("token_id") in (TOKEN_ID, "fuzzer"):
        in_path["token_id"] = "ana"
    if _chance.random() > REAL_SHARE and in_path.get("id") != FIRST_WORLD:
        return
    if not _stages or _stages[-1].calls >= CALLS_A_WORLD:
        _stages.append(_Stage())
    stage = _stages[-1]
    stage.calls += 1
    case.path_parameters = {name: stage.in_path(route, name, value) for name, value in in_path.items()}
    if _chance.random() < REAL_SHARE:
        case.query, case.body = stage.within(case.query), stage.within(case.body)
        case.query = NEEDED_TOGETHER.get(route.rpartition("/")[2], {}) | case.query
        if case.media_type in ("application/octet-stream", "text/plain"):
            case.body = stage.upload(route)
        if "Idempotency-Key" in case.headers:
            case.headers["Idempotency-Key"] = str(_chance.randrange(1_000))


@schemathesis.hook
def after_call(_: schemathesis.HookContext, case: schemathesis.Case[Any], response: schemathesis.Response) -> None:
    if case.operation.label == "POST /v1/worlds/{id}/play" and response.status_code == 200:
        _http.post(f"{case.path_parameters['id']}/pause")
    if case.operation.label == "DELETE /v1/worlds/{id}":
        _stages.clear()
