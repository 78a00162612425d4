"""Ways to spoil a good file: as bytes, as text, and as JSON that still parses."""

import json
import random
import re
import struct
import zlib
from contextlib import suppress
from typing import Any

ODD_VALUES: tuple[Any, ...] = (
    None, True, 0, -1, 1, 2, 255, 2**15, 2**31, 2**53, 2**63, -(2**63) - 1, 10**400, 0.5, 1e-320, 1e308, 9_999_999,
    float("nan"), float("inf"), "", " ", "0", "\x00", "\ud800", "é" * 600, "x" * 70_000, "../x", "{{7*7}}",
    [], {}, [[]], [None], [0, 0], [[0, 0], [0, 0]], {"": {}}, [0] * 5_000,
)  # fmt: skip
ODD_TEXT = (
    b"", b'"', b"\n", b"\r", b";", b",", b"\t", b"\x00", b"\xff\xfe", b"\xef\xbb\xbf", b"NaN", b"1e999", b"-", b"1,5",
    b"9" * 5_000, b"[" * 3_000, b"(" * 3_000, b"," * 5_000, b" " * 50_000, "²٣".encode(),
)  # fmt: skip
ODD_NUMBERS = (0, 1, 2, 0x7FFF, 0xFFFF, 0x10000, 0x7FFFFFFF, 0xFFFFFFFF)
PNG_SIGNATURE_BYTES = 8


def in_bytes(data: bytes, dice: random.Random) -> bytes:
    at = dice.randrange(min(len(data), dice.choice((64, len(data)))) or 1)
    match dice.randrange(5):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + data[at + dice.randint(1, 40) :]
        case 2:
            return data[:at] + data[at : at + dice.randint(1, 200)] * dice.choice((2, 500)) + data[at:]
        case 3:
            return data[:at] + struct.pack(dice.choice((">I", "<I")), dice.choice(ODD_NUMBERS)) + data[at + 4 :]
    return data[:at] + dice.randbytes(1) + data[at + 1 :]


def in_text(data: bytes, dice: random.Random) -> bytes:
    tokens = re.findall(rb"[\w.-]+|.", data, re.DOTALL) or [b""]
    tokens[dice.randrange(len(tokens))] = dice.choice(dice.choice((ODD_TEXT, tokens)))
    return b"".join(tokens)


def in_json(data: bytes, dice: random.Random) -> bytes:
    """Of one document, or of one on each line."""
    lines = data.split(b"\n")
    number = dice.randrange(len(lines))
    if len(lines) > 1 and dice.random() < 0.15:
        lines.insert(dice.randrange(len(lines)), lines[number] if dice.random() < 0.5 else lines.pop(number))
        return b"\n".join(lines)
    with suppress(ValueError, RecursionError):
        root = [json.loads(lines[number])]
        places = _places(root)
        holder, key = dice.choice(places)
        other, its_key = dice.choice(places)
        if holder is not root and dice.random() < 0.2:
            del holder[key]
        else:
            holder[key] = dice.choice(ODD_VALUES) if dice.random() < 0.7 else json.loads(json.dumps(other[its_key]))
        lines[number] = json.dumps(root[0]).encode()
        return b"\n".join(lines)
    return in_text(data, dice)


def in_png(data: bytes, dice: random.Random) -> bytes:
    """Spoils one chunk, and mends its length and checksum so that the reader gets that far."""
    chunks, at = [], PNG_SIGNATURE_BYTES
    while at + 12 <= len(data):
        length = int.from_bytes(data[at : at + 4])
        chunks.append((data[at + 4 : at + 8], data[at + 8 : at + 8 + length]))
        at += length + 12
    if not chunks:
        return in_bytes(data, dice)
    name, body = chunks[number := dice.randrange(len(chunks))]
    chunks[number] = name, (in_text if name.endswith(b"Xt") else in_bytes)(body, dice)
    framed = (len(body).to_bytes(4) + name + body + zlib.crc32(name + body).to_bytes(4) for name, body in chunks)
    return data[:PNG_SIGNATURE_BYTES] + b"".join(framed)


def _places(value: Any) -> list[tuple[Any, Any]]:
    """Of a long list only the first few, or a map's cells would take every turn."""
    keys = list(value) if isinstance(value, dict) else range(min(len(value), 3)) if isinstance(value, list) else ()
    return [place for key in keys for place in ((value, key), *_places(value[key]))]
