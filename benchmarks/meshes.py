"""What a mesh costs at each level, in processor time, triangles and gzipped bytes.

python -m benchmarks.meshes [--seeds N]
"""

import argparse
import json
import statistics
import struct
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from benchmarks.tile import SEARCHED, cpu_ms, settled_tiles
from renderer.meshes.packed import COARSEST_LEVEL
from world_record.geometry import cell_of
from worldwright import Studio
from worldwright.hosting import Hosting


def triangles(glb: bytes) -> int:
    """As drawn: a shared mesh counts once for each node."""
    file = json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])
    drawn = (each for node in file["nodes"] if "mesh" in node for each in file["meshes"][node["mesh"]]["primitives"])
    return sum(file["accessors"][primitive["attributes"]["POSITION"]]["count"] // 3 for primitive in drawn)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=8)
    costs: defaultdict[str, list[tuple[float, int, int]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, Studio(Path(folder) / "worlds.db") as studio:
        Hosting(studio).warm_up_land()
        for seed in range(parser.parse_args().seeds):
            land = studio.create("benchmark", seed=seed).land()
            settled = set(settled_tiles(land))
            woods = {cell_of(forest.at) for forest in land.landmarks(SEARCHED, ["forest"])[:2]} - settled
            places = {"settled": settled, "forest": woods, "anywhere": {(3, 5), (-6, 2)} - woods - settled}
            cases = [(f"0, {name}", tile, 0) for name, tiles in places.items() for tile in sorted(tiles)]
            for name, tile, level in cases + [(str(level), (0, 0), level) for level in range(1, COARSEST_LEVEL + 1)]:
                land.tile(*tile)
                mesh = partial(land.mesh, *tile, level, "vertex")
                costs[name].append((cpu_ms(mesh), triangles(mesh().glb), mesh().nbytes))
    print("| level | median ms | worst ms | median triangles | median kB |\n|---|---|---|---|---|")
    for name, rows in sorted(costs.items()):
        time_ms, faces, size = map(statistics.median, zip(*rows, strict=True))
        print(f"| {name} | {time_ms:.0f} | {max(rows)[0]:.0f} | {faces:,.0f} | {size / 1000:.0f} |")


if __name__ == "__main__":
    main()
