"""A grey PNG written a few rows at a time. Pillow would need the whole picture in memory."""

import struct
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_FROM_THE_LEFT = 1
"""The filter that keeps each byte as its difference from the same byte of the pixel before."""


def write_png(
    file: BinaryIO, columns: int, rows: int, bits: int, strips: Iterable[NDArray[Any]], text: Mapping[str, str] = {}
) -> None:
    def chunk(kind: bytes, body: bytes) -> None:
        file.write(struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body)))

    file.write(SIGNATURE)
    chunk(b"IHDR", struct.pack(">IIBBBBB", columns, rows, bits, 0, 0, 0, 0))
    for keyword, value in text.items():
        chunk(b"tEXt", f"{keyword}\0{value}".encode("ascii"))
    deflate, step = zlib.compressobj(4), bits // 8
    for strip in strips:
        plain = np.ascontiguousarray(strip, f">u{step}").view(np.uint8)
        kind = np.full((len(plain), 1), _FROM_THE_LEFT, np.uint8)
        if body := deflate.compress(np.hstack([kind, plain[:, :step], plain[:, step:] - plain[:, :-step]]).tobytes()):
            chunk(b"IDAT", body)
    chunk(b"IDAT", deflate.flush())
    chunk(b"IEND", b"")
