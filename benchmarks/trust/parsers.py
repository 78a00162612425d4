"""The parsers that we wrote, each with good inputs to spoil. What a parser accepts is also put to use."""

import gzip
import hashlib
import json
import random
import zipfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.trust.mutations import in_bytes, in_json, in_png, in_text
from worldwright.hosting import take_seat
from worldwright.studio import Studio
from worldwright.world import World

BOX = (-32, -32, 32, 32)
PATROL = {"order": {"action": "patrol"}}
EDITS: list[dict[str, Any]] = [
    {
        "op": "create",
        "kind": "tower",
        "name": "Old Watch",
        "at": [10, 10],
        "attributes": {"height": 12, "color": "red"},
    },
    {"op": "create", "kind": "road", "path": [[-30, 0], [0, 5], [30, 0]]},
    {"op": "create", "kind": "hill", "at": [-15, -15], "radius": 10},
    {"op": "create", "kind": "guard", "at": [0, 20], "attributes": PATROL},
]
CSV = (
    b'kind,name,x,y,radius,color,height\r\ntower,"Old, Watch",10.5,10,,red,12\r\nlake,,-5,3,8,,\r\n',
    "﻿Export\nKind;X;Y;Heading\nhouse;1,5;2,25;90\nwell;1.000,5;3;\n".encode(),
    b'kind\tWKT\nroad\t"LINESTRING (0 0, 20 5)"\nwell\tPOINT (3 4)\n',
)
JOIN = {"type": "join", "role": "player", "name": "Ana", "at": [1, 1], "radius": 32, "kind": "guard", "cells": True}
MESSAGES = (
    JOIN | {"resume": "viewer-0", "since": {"version": 0, "tick": 0}},
    {"type": "act", "action": "move_e", "seq": 1, "times": 2, "hold": True},
    {"type": "look", "at": [5, 5], "radius": 40, "cursor": [1, 2], "selection": ["tower-1"]},
)

Mutation = Callable[[bytes, random.Random], bytes]


class Target(NamedTuple):
    samples: Sequence[bytes]
    mutations: Sequence[Mutation]
    read: Callable[[bytes], object]


def _furnished(studio: Studio) -> World:
    world = studio.create("Sample", seed=1, preset="blank")
    world.edit(*EDITS, author="ana")
    return world


def archive(studio: Studio, folder: Path) -> Target:
    world = _furnished(studio)
    world.step(20)
    world.edit(EDITS[0])
    world.undo()
    world.fork("Draft").edit(EDITS[1])
    world.archive(folder / "sample", forks=True)

    def resealed(mutation: Mutation) -> Mutation:
        def mutate(data: bytes, dice: random.Random) -> bytes:
            try:
                lines = gzip.decompress(data).rstrip(b"\n").rpartition(b"\n")[0]
            except Exception:  # an earlier mutation has spoilt the wrapping
                return data
            body = mutation(lines, dice) + b"\n"
            return gzip.compress(body + b'{"sha256":"%s"}\n' % hashlib.sha256(body).hexdigest().encode(), 1, mtime=0)

        return mutate

    def read(data: bytes) -> None:
        (folder / "case").write_bytes(data)
        restored = studio.restore(folder / "case")
        restored.objects(BOX)
        restored.step(2)
        restored.undo()

    return Target([(folder / "sample").read_bytes()], (in_bytes, resealed(in_text), *[resealed(in_json)] * 4), read)


def recording(_: Studio, folder: Path) -> Target:
    from logic_engine.lessons import read_lessons
    from logic_engine.recording import Recording

    kinds = {"robot": {"facing": ["n", "e"], "battery": {"min": 0, "max": 9}}, "crate": {}}
    lines: list[Any] = [
        {"schema": {"map": {"ground": ["floor", "wall"]}, "kinds": kinds, "actions": ["wait", "e"], "window": 2}}
    ]
    for tick in range(3):
        robot = {"id": 1, "kind": "robot", "x": tick, "y": 1, "facing": "e", "battery": 9 - tick}
        state = {
            "map": {"ground": [[1, 1, 1], [0, 0, 0]]},
            "entities": [robot, {"id": "c", "kind": "crate", "x": 0, "y": 0}],
        }
        lines.append({"episode": 0, "tick": tick, **state, "actions": {"1": "e"}})

    def read(data: bytes) -> None:
        (folder / "case").write_bytes(data)
        read_lessons(Recording(folder / "case"), 0, float("inf"))

    return Target(["\n".join(map(json.dumps, lines)).encode()], (in_bytes, in_text, in_json, in_json), read)


def heightmap(studio: Studio, folder: Path) -> Target:
    world = _furnished(studio)
    png, raw = (world.export(folder / name, BOX, resolution=4).files for name in ("sample.png", "sample.r16"))
    with zipfile.ZipFile(folder / "sample.zip", "w") as bundle:
        for path in raw:
            bundle.write(path, path.name)

    def read(data: bytes) -> None:
        if data.startswith(b"{"):
            world.import_heightmap(raw[0].read_bytes(), sidecar=data.decode(errors="replace"), dry_run=True)
        else:
            world.import_heightmap(data, BOX, max_height=10, dry_run=True)

    def fitting(data: bytes, dice: random.Random) -> bytes:
        return (in_png if data.startswith(b"\x89PNG") else in_json if data.startswith(b"{") else in_bytes)(data, dice)

    sidecar = json.dumps(json.loads(raw[1].read_bytes())).encode()
    samples = [*(path.read_bytes() for path in (png[0], raw[0], folder / "sample.zip")), sidecar]
    return Target(samples, (in_bytes, fitting, fitting), read)


def objects(studio: Studio, folder: Path) -> Target:
    (exported,) = _furnished(studio).export(folder / "sample.geojson", BOX).files
    blank, geojson = studio.create("Blank", preset="blank"), json.dumps(json.loads(exported.read_bytes())).encode()
    return Target(
        [*CSV, *[geojson] * 3], (in_bytes, in_text, in_json), lambda data: blank.import_objects(data, dry_run=True)
    )


def websocket(studio: Studio, _: Path) -> Target:
    from worldwright.live.protocol import Act, Join, Look, read_request

    world = _furnished(studio)

    def read(data: bytes) -> None:
        request = read_request(data)
        with ExitStack() as leaving:
            visit = take_seat(world, request if isinstance(request, Join) else Join.model_validate(JOIN), lambda: None)
            leaving.callback(visit.leave)
            if isinstance(request, Act):
                visit.act(request)
            elif isinstance(request, Look):
                visit.look(request)
            world.step(1)
            json.loads((visit.feed.message(visit.news) or "").encode())

    return Target([json.dumps(message).encode() for message in MESSAGES], (in_bytes, in_text, in_json, in_json), read)


PARSERS = {parser.__name__: parser for parser in (archive, recording, heightmap, objects, websocket)}
