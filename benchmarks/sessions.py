"""Live play against a real server on loopback: tick rate, input-to-update latency, and whether clients agree.

    python -m benchmarks.sessions [--seconds 30] [--engine reference] [--session PLAYERS NPCS]

Every client is a player on a WebSocket of its own, who acts about once a second at a random moment. A wall is built
halfway through. Clients only note what arrives and when, and all of it is judged afterwards.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import httpx
import numpy as np
import psutil
from websockets.asyncio.client import ClientConnection, connect

import worldwright
from world_record.geometry import Box, Point
from worldwright.client.view import View
from worldwright.client.world import RemoteWorld

SESSIONS = ((4, 16), (64, 16), (4, 1_024))
SEED = 7
ACTIONS = ("move_n", "move_e", "move_s", "move_w")
PAUSE_S = (0.75, 1.25)
"""Longer than any stride, so that an action waits for the server and not for the one before it."""
PLAYERS_WITHIN_M = 24
SETTLING_S = 3
REPLAYED_TICKS = 3


@dataclass
class Client:
    socket: ClientConnection
    heard: list[tuple[float, str | bytes]] = field(default_factory=list)
    sent_at: list[float] = field(default_factory=list)
    """By `seq`, less one."""

    async def listen(self) -> None:
        async for text in self.socket:
            self.heard.append((time.perf_counter(), text))

    async def play(self, random_: random.Random, until: float) -> None:
        while time.perf_counter() + (pause_s := random_.uniform(*PAUSE_S)) < until:
            await asyncio.sleep(pause_s)
            self.sent_at.append(time.perf_counter())
            await self.socket.send(json.dumps({"type": "act", "action": random_.choice(ACTIONS)}))

    def views(self) -> Iterator[tuple[float, View]]:
        view = None
        for at, text in self.heard:
            message = json.loads(text)
            if message["type"] in ("snapshot", "delta"):
                view = view.after(message) if view and message["type"] == "delta" else View.of(message, None)
                yield at, view


@contextmanager
def running_server(engine: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        options = ["serve", "--port", "0", "--db", f"{folder}/worlds.db", "--engine", engine]
        command = [sys.executable, "-c", "from api.cli import main; main()", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                url = next(found[0] for line in process.stdout or () if (found := re.search(r"http://[\d.:]+", line)))
                while {"on demand", "warming up"} & set(httpx.get(f"{url}/health", timeout=60).json().values()):
                    time.sleep(0.5)
                yield url
            finally:
                process.terminate()


def open_places(world: RemoteWorld, random_: random.Random, count: int, within_m: float) -> list[Point]:
    points = [(random_.uniform(-within_m, within_m), random_.uniform(-within_m, within_m)) for _ in range(3 * count)]
    return [point for point, ground in zip(points, world.ground(points), strict=True) if ground.walkable][:count]


def populate(world: RemoteWorld, random_: random.Random, npcs: int) -> None:
    """Half of them patrol and half wander, so all are busy throughout."""
    duties = [("guard", {"action": "patrol"}), ("villager", {"action": "wander"})] * npcs
    places = open_places(world, random_, npcs, PLAYERS_WITHIN_M + 3 * npcs**0.5)
    creatures = zip(places, duties, strict=False)
    world.edit(
        *({"op": "create", "kind": kind, "at": at, "attributes": {"order": its}} for at, (kind, its) in creatures)
    )


async def play(url: str, world: RemoteWorld, random_: random.Random, players: int, seconds: float) -> list[Client]:
    async with AsyncExitStack() as stack:
        clients = []
        for at in open_places(world, random_, players, PLAYERS_WITHIN_M):
            route = f"ws{url.removeprefix('http')}/v1/worlds/{world.id}/live"
            clients.append(Client(await stack.enter_async_context(connect(route, max_size=None))))
            await clients[-1].socket.send(json.dumps({"type": "join", "role": "player", "at": at, "cells": True}))
            stack.callback(asyncio.create_task(clients[-1].listen()).cancel)
        while not all(len(client.heard) > 1 for client in clients):
            await asyncio.sleep(0.1)
        await asyncio.to_thread(world.play)
        await asyncio.sleep(SETTLING_S)

        async def build() -> None:
            await asyncio.sleep(seconds / 2)
            await asyncio.to_thread(world.edit, {"op": "create", "kind": "wall", "path": [[-15, 5], [15, 5]]})

        until = time.perf_counter() + seconds
        server = psutil.Process().children()[0]
        server.cpu_percent()
        await asyncio.gather(build(), *(client.play(random_, until) for client in clients))
        print(f"  the server used {server.cpu_percent():.0f}% of a core")
        await asyncio.sleep(1)
        await asyncio.to_thread(world.pause)
        return clients


def count_disagreements(world: RemoteWorld, seen: list[list[tuple[float, View]]]) -> tuple[int, int]:
    """Each view against the first of the same tick, where their areas overlap, and a few against a replay."""
    first: dict[tuple[int, int], View] = {}
    compared = disagreements = 0
    for view in (view for views in seen for _, view in views if view.tick):
        other = first.setdefault((view.tick, view.version), view)
        if other is not view:
            compared += 1
            disagreements += _shared(view, other.area) != _shared(other, view.area)
            disagreements += view.area == other.area and view.tables["objects"] != other.tables["objects"]
    for view in random.Random(0).sample(list(first.values()), REPLAYED_TICKS):
        listed = world.objects(view.area, version=view.version, tick=view.tick)
        replayed = {each.id: each.at for each in listed if each.family == "creature" and view.area.holds(each.at)}
        compared += 1
        disagreements += replayed != {key: each.at for key, each in view.creatures.items()}
    return disagreements, compared


def _shared(view: View, area: Box) -> dict[str, Any]:
    return {key: record for key, record in view.tables["creatures"].items() if area.holds(record["at"])}


def latencies(clients: list[Client], seen: list[list[tuple[float, View]]]) -> Iterator[tuple[float, float]]:
    """For each action that began: until its sender had the result, and until the last client had."""
    ticks = [[view.tick for _, view in views] for views in seen]
    for client, views in zip(clients, seen, strict=True):
        acks = [view.ack for _, view in views]
        for seq, sent_at in enumerate(client.sent_at[: acks[-1]], 1):
            at, view = views[bisect_left(acks, seq)]
            last_at = max(theirs[bisect_left(its, view.tick)][0] for theirs, its in zip(seen, ticks, strict=True))
            yield at - sent_at, last_at - sent_at


def _spread(seconds: Any) -> str:
    p50, p99 = 1000 * np.percentile(seconds, [50, 99])
    return f"p50 {p50:.0f} ms, p99 {p99:.0f} ms"


def report(world: RemoteWorld, clients: list[Client]) -> None:
    seen = [list(client.views()) for client in clients]
    began = min(client.sent_at[0] for client in clients)
    arrivals = {view.tick: at for at, view in reversed(seen[0]) if at >= began}
    times = sorted(arrivals.values())
    rate = (max(arrivals) - min(arrivals)) / (times[-1] - times[0])
    own, everyones = np.array(list(latencies(clients, seen))).T
    received = np.mean([sum(len(text) for at, text in client.heard if at >= began) for client in clients])
    print(f"  {rate:.2f} ticks a second; between two updates {_spread(np.diff(times))}")
    print(f"  input to update: {_spread(own)} ({len(own):,} of {sum(len(c.sent_at) for c in clients):,} actions began)")
    print(f"  input to the last client's update: {_spread(everyones)}")
    in_view = len(seen[0][-1][1].creatures)
    print(f"  {in_view} creatures in view, {received / (times[-1] - times[0]) / 1000:.0f} kB a second to each client")
    print("  {} disagreements in {:,} comparisons".format(*count_disagreements(world, seen)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--engine", choices=["learned", "reference"], default="learned")
    parser.add_argument("--session", type=int, nargs=2, action="append", metavar=("PLAYERS", "NPCS"))
    options = parser.parse_args()
    with running_server(options.engine) as url, worldwright.connect(url) as server:
        for players, npcs in options.session or SESSIONS:
            print(f"{players} players and {npcs:,} NPCs", flush=True)
            world, random_ = server.create("Session", seed=SEED), random.Random(0)
            populate(world, random_, npcs)
            report(world, asyncio.run(play(url, world, random_, players, options.seconds)))
            server.delete(world.id)


if __name__ == "__main__":
    main()
