"""From starting `worldwright serve` to its first answers.

    python -m benchmarks.cold_start [--runs 5] [--uncompiled]

Each run is a new process on a new database. It asks for what the editor's first visitor needs, all at once.
`--uncompiled` is the first start after an install, when no kernel is in numba's cache. The models are on disk.
"""

import argparse
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.serving import ServerProcess

COMMAND = {"text": "build a tower here", "context": {"cursor": [10, 10]}}


def start_once(*, uncompiled: bool) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | ({"NUMBA_CACHE_DIR": f"{folder}/kernels"} if uncompiled else {})
        began = time.perf_counter()
        with (
            ServerProcess("--db", f"{folder}/worlds.db", "--log-level", "error", env=environment) as server,
            httpx.Client(base_url=server.url, timeout=300) as client,
            ThreadPoolExecutor() as pool,
        ):

            def answered(method: str, path: str, body: object = None) -> float:
                client.request(method, path, json=body).raise_for_status()
                return time.perf_counter() - began

            seconds = {"/health": answered("GET", "/health"), "the editor's page": answered("GET", "/")}
            made = client.post("/v1/worlds", json={"name": "Vale", "seed": 7})
            world = f"/v1/worlds/{made.json()['id']}"
            tile = pool.submit(answered, "GET", f"{world}/tiles/0/0/mesh.glb")
            command = pool.submit(answered, "POST", f"{world}/commands", COMMAND)
            return seconds | {"a tile's mesh": tile.result(), "a command": command.result()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--uncompiled", action="store_true")
    options = parser.parse_args()
    runs = [start_once(uncompiled=options.uncompiled) for _ in range(options.runs)]
    for answer in runs[0]:
        seconds = [run[answer] for run in runs]
        print(f"{answer:<18} median {statistics.median(seconds):5.2f} s, worst {max(seconds):5.2f} s")


if __name__ == "__main__":
    main()
