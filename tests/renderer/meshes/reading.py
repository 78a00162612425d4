"""Readers of .glb files that we did not write: trimesh, and the Khronos validator."""

import json
import shutil
import struct
import subprocess
from io import BytesIO
from pathlib import Path

import numpy as np
import trimesh

VALIDATOR = Path(__file__).parents[3] / "editor/node_modules/gltf-validator"
VALIDATE = """
const [validator, ...files] = process.argv.slice(1);
const check = (file) => require(validator).validateBytes(new Uint8Array(require("fs").readFileSync(file)));
Promise.all(files.map(check)).then((all) => console.log(JSON.stringify(all.map((each) => each.issues.messages))));
"""
WARNING = 1


def complaints(files, folder):
    """The validator's errors and warnings, by the name of the file."""
    assert shutil.which("node") and VALIDATOR.exists(), "run `npm ci` in editor/ to get the Khronos validator"
    for name, glb in files.items():
        (folder / f"{name}.glb").write_bytes(glb)
    command = ["node", "-e", VALIDATE, VALIDATOR, *(folder / f"{name}.glb" for name in files)]
    reports = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    found = ([message for message in report if message["severity"] <= WARNING] for report in reports)
    return {name: messages for name, messages in zip(files, found, strict=True) if messages}


def document(glb):
    return json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])


def listed(glb):
    """The extras of the nodes that stand for objects."""
    return [node["extras"] for node in document(glb)["nodes"] if "id" in node["extras"]]


class Seen:
    """A file as trimesh finds it, in the world's own coordinates."""

    def __init__(self, glb):
        self.scene = trimesh.load(BytesIO(glb), file_type="glb", process=False)
        self.nodes = document(glb)["nodes"]
        self.origin = (*document(glb)["scenes"][0]["extras"].get("origin", (0, 0)), 0)

    def triangles(self, key):
        """Of the nodes with this id, kind or layer."""
        placed = [trimesh.transform_points(mesh.triangles.reshape(-1, 3), matrix) for matrix, mesh in self._meshes(key)]
        return (np.concatenate([np.empty((0, 3)), *placed])[:, [0, 2, 1]] * (1, -1, 1) + self.origin).reshape(-1, 3, 3)

    def colors(self, key):
        """In sRGB, of its materials."""
        light = np.array([mesh.visual.material.baseColorFactor[:3] for _, mesh in self._meshes(key)]) / 255
        return set(map(tuple, np.rint(255 * trimesh.visual.color.linear_to_srgb(light)).astype(int).tolist()))

    def top(self, key, places):
        """The height of its highest upward face over each place; NaN where there is none."""
        a, b, c = self.triangles(key).swapaxes(0, 1)
        heights = []
        for place in places:
            shares = np.array([np.cross(p - (*place, 0), q - (*place, 0))[:, 2] for p, q in ((b, c), (c, a), (a, b))])
            over = (shares >= -1e-9).all(axis=0) & (shares.sum(axis=0) > 1e-9)
            hits = (shares * [a[:, 2], b[:, 2], c[:, 2]]).sum(axis=0)[over] / shares.sum(axis=0)[over]
            heights.append(hits.max() if over.any() else np.nan)
        return np.array(heights)

    def _meshes(self, key):
        graph = self.scene.graph
        names = [node["name"] for node in self.nodes if key in map(node["extras"].get, ("id", "kind", "layer"))]
        frames = {frame for name in names for frame in graph.transforms.successors(name)}
        found = [(matrix, self.scene.geometry[mesh]) for matrix, mesh in map(graph.get, frames) if mesh]
        return sorted(found, key=lambda pair: (pair[0].tolist(), pair[1].visual.material.name))
