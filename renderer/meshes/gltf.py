"""Writing binary glTF. Every list goes to a spool as it grows, so that a large scene needs little memory."""

import json
import math
import shutil
import struct
from collections import defaultdict
from collections.abc import Iterable, Mapping
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from planner.noise import Floats
from renderer.meshes.faces import Bytes, Faces, Finish, Model, Node, Vector, normals_of
from renderer.meshes.packed import Colors
from world_record.errors import LimitError

Json = dict[str, Any]

SPOOL_BYTES = 4 * 2**20
MAX_FILE_BYTES = 2**32 - 2**20
_FLOAT, _SHORT, _VERTICES, _LINEAR, _CLAMP = 5126, 5123, 34962, 9729, 33071
_SRGB = np.arange(256) / 255
_LIGHT = np.where(_SRGB <= 0.04045, _SRGB / 12.92, ((_SRGB + 0.055) / 1.055) ** 2.4)
_LIGHT_SHORTS = np.rint(_LIGHT * 65535).astype("<u2")
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class _Spool:
    """The items of one JSON list."""

    def __init__(self) -> None:
        self.file, self.count = SpooledTemporaryFile(SPOOL_BYTES), 0  # noqa: SIM115 (the writer closes it)

    def add(self, item: object) -> int:
        self.file.write(b"," * (self.count > 0) + _encode(item).encode())
        self.count += 1
        return self.count - 1


class GlbWriter:
    def __init__(self, colors: Colors, picture_m: float = 1) -> None:
        """`picture_m` is the side of the square that the picture of any faces covers."""
        self._colors, self._picture_m = colors, picture_m
        self._lists: defaultdict[str, _Spool] = defaultdict(_Spool)
        self._roots, self._binary = _Spool(), _Spool().file
        self._shared: dict[str, int | None] = {}
        self._materials: dict[tuple[Finish, tuple[int, ...]], int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for file in (self._binary, self._roots.file, *(spool.file for spool in self._lists.values())):
            file.close()

    def add(self, node: Node, primitives: list[Json] | None = None) -> None:
        """`primitives`, written earlier, stand in for a model."""
        fields: Json = {"name": node.name, "extras": node.extras}
        if any(node.at):
            fields["translation"] = _y_up(node.at)
        if node.heading:
            half = math.radians(node.heading) / 2
            fields["rotation"] = [0, round(-math.sin(half), 7), 0, round(math.cos(half), 7)]
        if node.scale != (1, 1, 1):
            fields["scale"] = [float(f"{node.scale[axis]:.5g}") for axis in (0, 2, 1)]
        if primitives:
            fields["mesh"] = self._lists["meshes"].add({"name": node.name, "primitives": primitives})
        self._roots.add(self._node(fields, node.model))

    def primitives(self, finishes: Mapping[Finish, Faces]) -> list[Json]:
        written = []
        for finish, every in finishes.items():
            if faces := every.without_slivers():
                written += (self._by_vertex if self._colors == "vertex" else self._by_material)(finish, faces)
        return written

    def finish(self, out: BinaryIO, name: str, extras: Mapping[str, Any]) -> None:
        head: Json = {"asset": {"version": "2.0", "generator": "Worldwright"}, "scene": 0}
        if size := self._binary.tell():
            head["buffers"] = [{"byteLength": size}]
        if "textures" in self._lists:
            head["samplers"] = [{"magFilter": _LINEAR, "wrapS": _CLAMP, "wrapT": _CLAMP}]
        text: list[Any] = [f'{_encode(head)[:-1]},"scenes":[{_encode({"name": name, "extras": extras})[:-1]}'.encode()]
        text += [b',"nodes":[', self._roots.file, b"]}]"] if self._roots.count else [b"}]"]
        for key, spool in sorted(self._lists.items()):
            text += [f',"{key}":['.encode(), spool.file, b"]"]
        length = 1 + sum(len(piece) if isinstance(piece, bytes) else piece.tell() for piece in text)
        text.append(b"}" + b" " * (-length % 4))
        length += -length % 4
        self._allow(total := 20 + length + (8 + size if size else 0))
        out.write(struct.pack("<4sIII4s", b"glTF", 2, total, length, b"JSON"))
        for piece in [*text, struct.pack("<I4s", size, b"BIN\0"), self._binary] if size else text:
            if isinstance(piece, bytes):
                out.write(piece)
            else:
                piece.seek(0)
                shutil.copyfileobj(piece, out)

    def _node(self, fields: Json, model: Model | None) -> int:
        if model is not None and (mesh := self._mesh(model)) is not None:
            fields["mesh"] = mesh
        if model is not None and model.parts:
            fields["children"] = [
                self._node({"name": role, "extras": {"part": role}, "translation": _y_up(pivot)}, part)
                for role, (pivot, part) in model.parts.items()
            ]
        return self._lists["nodes"].add(fields)

    def _mesh(self, model: Model) -> int | None:
        if model.shared and model.name in self._shared:
            return self._shared[model.name]
        fields: Json = {"name": model.name, "primitives": self.primitives(model.faces)}
        fields |= {"extras": {"shared": True, "key": model.name}} if model.shared else {}
        index = self._lists["meshes"].add(fields) if fields["primitives"] else None
        if model.shared:
            self._shared[model.name] = index
        return index

    def _by_vertex(self, finish: Finish, faces: Faces) -> list[Json]:
        colors = _LIGHT_SHORTS.take(faces.colors)
        colors[..., 3] = faces.colors[..., 3].astype("<u2") * 257
        attributes = {"POSITION": self._positions(faces.corners), "COLOR_0": self._accessor(colors, normalized=True)}
        return [{"attributes": attributes, "material": self._material(finish, ())}]

    def _by_material(self, finish: Finish, faces: Faces) -> list[Json]:
        if faces.picture is not None:
            texels = len(picture := faces.picture())
            uv = (faces.corners[..., :2] / self._picture_m * (texels - 1) + 0.5) / texels
            attributes = self._shape(faces) | {"TEXCOORD_0": self._accessor(((0, 1) + uv * (1, -1)).astype("<f4"))}
            return [{"attributes": attributes, "material": self._textured(finish, picture)}]
        codes = np.ascontiguousarray(faces.colors[:, 0]).view("<u4").ravel()
        distinct, counts = np.unique(codes, return_counts=True)
        groups = (faces.where(codes == code) for code in distinct[np.argsort(-counts, kind="stable")])
        return [
            {"attributes": self._shape(group), "material": self._material(finish, tuple(group.colors[0, 0].tolist()))}
            for group in groups
        ]

    def _shape(self, faces: Faces) -> Json:
        normals = normals_of(faces.corners)
        normals = np.repeat(normals / np.linalg.norm(normals, axis=1, keepdims=True), 3, axis=0)
        return {"POSITION": self._positions(faces.corners), "NORMAL": self._accessor(_turned_y_up(normals))}

    def _positions(self, corners: Floats) -> int:
        points = _turned_y_up(corners.reshape(-1, 3))
        axes = points.T.copy()
        return self._accessor(points, min=axes.min(axis=1).tolist(), max=axes.max(axis=1).tolist())

    def _accessor(self, values: NDArray[Any], **more: object) -> int:
        width = values.shape[-1]
        view = self._view(values.tobytes(), target=_VERTICES)
        component = _FLOAT if values.dtype.kind == "f" else _SHORT
        fields = {"bufferView": view, "componentType": component, "count": values.size // width, "type": f"VEC{width}"}
        return self._lists["accessors"].add(fields | more)

    def _view(self, data: bytes, **more: object) -> int:
        self._allow(offset := self._binary.tell())
        self._binary.write(data + bytes(-len(data) % 4))
        return self._lists["bufferViews"].add({"buffer": 0, "byteOffset": offset, "byteLength": len(data)} | more)

    def _material(self, finish: Finish, rgba: tuple[int, ...]) -> int:
        if (finish, rgba) not in self._materials:
            fields = _plain_material(finish)
            if rgba:
                light = [round(float(_LIGHT[channel]), 5) for channel in rgba[:3]]
                fields["name"] = f"{finish} #{bytes(rgba[:3]).hex()}"
                fields["pbrMetallicRoughness"]["baseColorFactor"] = [*light, round(rgba[3] / 255, 3)]
                fields |= {"emissiveFactor": light} if finish == "glow" else {}
            self._materials[finish, rgba] = self._lists["materials"].add(fields)
        return self._materials[finish, rgba]

    def _textured(self, finish: Finish, picture: Bytes) -> int:
        png = BytesIO()
        Image.fromarray(picture[::-1]).save(png, "PNG", compress_level=3)
        image = self._lists["images"].add({"bufferView": self._view(png.getvalue()), "mimeType": "image/png"})
        fields = _plain_material(finish)
        texture = self._lists["textures"].add({"sampler": 0, "source": image})
        fields["pbrMetallicRoughness"]["baseColorTexture"] = {"index": texture}
        return self._lists["materials"].add(fields)

    def _allow(self, size: int) -> None:
        if size > MAX_FILE_BYTES:
            raise LimitError("a .glb holds at most 4 GiB; export the box in smaller parts")


def glb_of(nodes: Iterable[Node], name: str, extras: Json, colors: Colors, picture_m: float = 1) -> bytes:
    out = BytesIO()
    with GlbWriter(colors, picture_m) as writer:
        for node in nodes:
            writer.add(node)
        writer.finish(out, name, extras)
    return out.getvalue()


def _plain_material(finish: Finish) -> Json:
    surface = {"metallicFactor": 0, "roughnessFactor": 0.25 if finish == "water" else 1}
    return {"name": finish, "pbrMetallicRoughness": surface} | ({"alphaMode": "BLEND"} if finish == "water" else {})


def _y_up(point: Vector) -> list[float]:
    return [round(point[0], 3), round(point[2], 3), round(0.0 - point[1], 3)]


def _turned_y_up(points: Floats) -> NDArray[np.float32]:
    turned = np.empty(points.shape, "<f4")
    turned[:, 0], turned[:, 1], turned[:, 2] = points[:, 0], points[:, 2], -points[:, 1]
    return turned
