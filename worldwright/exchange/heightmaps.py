"""Reads a heightmap: a PNG, a RAW file, or the zip that a server's export gave. Sizes are checked before inflating."""

import math
import struct
import zipfile
import zlib
from collections.abc import Sequence
from io import BytesIO
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import PngImagePlugin

from renderer.exports.png import SIGNATURE
from renderer.exports.sidecar import PNG_KEYWORD, Sidecar
from world_record.edits import ImportGround
from world_record.errors import InputError, LimitError
from world_record.geometry import Point
from world_record.height_grid import MAX_SAMPLES, TOP_SAMPLE, grid_id
from worldwright.exchange.files import check_length
from worldwright.exchange.options import MAX_HEIGHTMAP_BYTES, MAX_SIDECAR_BYTES, HeightmapOptions, RawSamples
from worldwright.exchange.text import decoded, folded, parsed, some_of
from worldwright.inputs import checking

MAX_SAMPLES_A_SIDE = 16_385
ZIP_SIGNATURE = b"PK\x03\x04"
OTHER_ENDINGS = (".jpg", ".jpeg", ".tif", ".tiff", ".exr", ".bmp", ".gif", ".webp", ".r32", ".csv", ".json", ".geojson")
GREY_WITHIN = 3
"""By how much of 255 a grey pixel's channels may differ."""
NOISY_STEP, JUDGED_FROM = 0.15 * TOP_SAMPLE, 32
"""Ground whose neighbouring samples differ by so much on average, in a grid of such a side, has been misread."""
_TYPES: dict[RawSamples, str] = {"u16le": "<u2", "u16be": ">u2", "u8": "u1"}
_PNG_DEPTH_AT = 24

Samples = NDArray[np.uint16]


class Heightmap(NamedTuple):
    samples: Samples
    """Rows from south to north."""
    edit: ImportGround
    remarks: list[str]

    def heights_m(self, places: Sequence[Point]) -> NDArray[np.float64]:
        """Of the nearest samples to places in its box."""
        edit, corners = self.edit, np.reshape(self.edit.bbox, (2, 2))
        shares = (np.array(places) - corners[0]) / (corners[1] - corners[0])
        columns, rows = np.rint(shares * (np.array(self.samples.shape[::-1]) - 1)).astype(int).T
        return np.asarray(
            edit.min_height + self.samples[rows, columns] / TOP_SAMPLE * (edit.max_height - edit.min_height)
        )


def read_heightmap(data: bytes, options: HeightmapOptions) -> Heightmap:
    check_length(len(data), MAX_HEIGHTMAP_BYTES)
    if not data:
        raise InputError("the file is empty")
    sidecar = options.sidecar
    if data.startswith(ZIP_SIGNATURE) and zipfile.is_zipfile(BytesIO(data)):
        data, sidecar = _from_zip(data)
    remarks: list[str] = []
    if data.startswith(SIGNATURE):
        samples, embedded, remarks = _from_png(data)
        said = _read_sidecar(sidecar or embedded)
    else:
        said = _read_sidecar(sidecar)
        samples = _from_raw(data, options, said)
    fields = {"min_height": 0.0, "first_row": "north"} | said | options.model_dump(exclude_none=True)
    for needed, meaning in (
        ("bbox", "where it lies, as x0,y0,x1,y1"),
        ("max_height", "the height of white, in metres"),
    ):
        if needed not in fields:
            raise InputError(f"the heightmap has no sidecar, so give `{needed}`: {meaning}")
    samples = samples[::-1] if fields["first_row"] == "north" else samples
    with checking("heightmap"):
        given = {name: value for name, value in fields.items() if name in ImportGround.model_fields}
        return Heightmap(samples, ImportGround.model_validate(given | {"grid": grid_id(samples)}), remarks)


def _read_sidecar(text: str | None) -> dict[str, Any]:
    if text is None:
        return {}
    fields = folded(parsed(text.lstrip("\ufeff"), "the sidecar"))
    if isinstance(first_row := fields.get("first_row"), str):
        fields["first_row"] = first_row.strip().casefold()
    with checking("the sidecar"):
        return Sidecar.model_validate(fields).model_dump()


def _check_size(columns: int, rows: int) -> None:
    if min(columns, rows) < 2:
        raise InputError(f"the heightmap is {columns} x {rows} samples; it needs at least 2 x 2")
    if columns * rows > MAX_SAMPLES or max(columns, rows) > MAX_SAMPLES_A_SIDE:
        raise LimitError(
            f"the heightmap is {columns:,} x {rows:,} samples; the limit is {math.isqrt(MAX_SAMPLES):,} squared and "
            f"{MAX_SAMPLES_A_SIDE:,} a side, so scale it down or import it in tiles"
        )


def _from_png(data: bytes) -> tuple[Samples, str | None, list[str]]:
    try:
        with PngImagePlugin.PngImageFile(BytesIO(data)) as image:
            _check_size(*image.size)
            pixels = np.asarray(image if image.mode in ("I;16", "I", "L") else image.convert("RGB"))
            embedded = image.info.get(PNG_KEYWORD)
    except (OSError, SyntaxError, ValueError, EOFError, struct.error, zlib.error) as error:
        raise InputError(f"the PNG is damaged or cut short: {error}") from None
    if pixels.dtype != np.uint8:
        return pixels.astype(np.uint16), embedded, []
    if pixels.ndim == 3:
        if max(np.abs(pixels[..., 1].astype(np.int16) - pixels[..., other]).max() for other in (0, 2)) > GREY_WITHIN:
            raise InputError("the PNG is in colour; a heightmap is grey, with black for low and white for high")
        pixels = pixels[..., 1]
    cause = "A 16-bit PNG with colour or alpha is read at" if data[_PNG_DEPTH_AT] == 16 else "The file has only"
    return _widened(pixels), embedded, [f"{cause} 8 bits, so slopes may show steps; plain 16-bit grey is smooth."]


def _from_raw(data: bytes, options: HeightmapOptions, said: dict[str, Any]) -> Samples:
    ending = PurePath(options.name or "").suffix.casefold()
    if ending == ".png":
        raise InputError("the file is named .png, but is no PNG")
    if ending in OTHER_ENDINGS:
        raise InputError(f"a heightmap is a grey PNG or a RAW file of 8 or 16 bits, not {ending}")
    columns, rows = (options.columns, None) if options.columns else (said.get("columns"), said.get("rows"))
    only_16_bits = columns or ending == ".r16"
    sorts: list[RawSamples] = [options.raw] if options.raw else ["u16le"] if only_16_bits else ["u16le", "u8"]
    for sort in sorts:
        count, spare = divmod(len(data), np.dtype(_TYPES[sort]).itemsize)
        width = columns or math.isqrt(count)
        height = rows or (count // width if columns else width)
        if not spare and width * height == count:
            _check_size(width, height)
            values = np.frombuffer(data, _TYPES[sort]).reshape(height, width)
            samples = _widened(values) if sort == "u8" else values.astype(np.uint16)
            if not (options.raw or said):
                _check_is_ground(samples)
            return samples
    shape = f"{columns} x {rows} samples" if rows else f"rows of {columns} samples" if columns else "a square"
    advice = "it may be cut short" if columns else "if it is an oblong RAW file, give `columns`"
    raise InputError(f"the file is no PNG, and as RAW its {len(data):,} bytes do not make {shape}; {advice}")


def _check_is_ground(samples: Samples) -> None:
    """A RAW file does not say how it is to be read, and a wrong guess gives noise."""
    some_rows = samples[:: max(len(samples) // JUDGED_FROM, 1)].astype(np.int32)
    if min(samples.shape) >= JUDGED_FROM and np.abs(np.diff(some_rows)).mean() > NOISY_STEP:
        raise InputError(
            "read as RAW, the file looks like noise; say what its samples are with `raw`: "
            "u16be (Mac byte order), u16le or u8"
        )


def _widened(values: NDArray[Any]) -> Samples:
    return values.astype(np.uint16) * np.uint16(TOP_SAMPLE // 255)


def _from_zip(data: bytes) -> tuple[bytes, str]:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            names = set(archive.namelist())
            found = sorted(name for name in names if f"{name}.json" in names and not name.startswith("__MACOSX"))
            if len(found) != 1:
                held = f"{len(found)} ({some_of(found)}); import each by itself" if found else "none"
                raise InputError(f"a zip must hold one heightmap with its .json sidecar; this one has {held}")
            sidecar = decoded(_member(archive, f"{found[0]}.json", MAX_SIDECAR_BYTES))
            return _member(archive, found[0], MAX_HEIGHTMAP_BYTES), sidecar
    except (zipfile.BadZipFile, OSError, ValueError, EOFError, RuntimeError, OverflowError, zlib.error) as error:
        raise InputError(f"the zip cannot be read: {str(error)[:200]}") from None


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    member = archive.getinfo(name)
    check_length(member.file_size, limit)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others inflate without a bound
        raise InputError("the zip is packed in an unusual way; unpack it, and import the heightmap itself")
    with archive.open(member) as file:
        return file.read(limit)
