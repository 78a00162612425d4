"""The file itself: JSON Lines under gzip, between a header and a checksum."""

import gzip
import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import Any, BinaryIO, NoReturn

from pydantic import ValidationError

from world_record.errors import InputError, LimitError, describe_faults
from world_record.store.database import compact_json
from worldwright.history.archive.records import FORMAT, FORMAT_VERSION, RECORD, AnyRecord, Record

MAX_FILE_BYTES = 2**30
MAX_LINE_BYTES = 64 * 2**20
MAX_HEADER_BYTES = 4096
MAX_UNPACKING = 200
"""How many times its size a file may grow to. A log shrinks about tenfold."""
_GZIP = b"\x1f\x8b"


class DamagedError(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"the archive is damaged: {cause}")


def packed(records: Iterable[Record]) -> Iterator[bytes]:
    """The file, a piece at a time."""
    packer, checksum = zlib.compressobj(wbits=zlib.MAX_WBITS | 16), hashlib.sha256()

    def pack(document: dict[str, Any]) -> bytes:
        line = f"{compact_json(document)}\n".encode()
        if len(line) > MAX_LINE_BYTES:
            raise LimitError(f"one {document['record']} takes over {MAX_LINE_BYTES // 2**20} MiB, too much to archive")
        checksum.update(line)
        return packer.compress(line)

    yield pack({"format": FORMAT, "version": FORMAT_VERSION, "release": version("worldwright")})
    yield from filter(None, (pack(record.model_dump(mode="json")) for record in records))
    yield pack({"sha256": checksum.hexdigest()}) + packer.flush()


def check(file: BinaryIO) -> int:
    """Reads it all, parsing only its first line and its last. Returns how many records lie between them."""
    size = file.seek(0, os.SEEK_END)
    if size > MAX_FILE_BYTES:
        raise LimitError(f"the file is {size / 2**20:,.0f} MiB; an archive is at most {MAX_FILE_BYTES // 2**20:,} MiB")
    checksum, last, count, room = hashlib.sha256(), b"", 0, MAX_LINE_BYTES + MAX_UNPACKING * size
    for line in _lines(file):
        checksum.update(last)
        last, count, room = line, count + 1, room - len(line) - 100
        if room < 0:
            raise LimitError(f"the file unpacks to over {MAX_UNPACKING} times its size, as no real archive does")
    if not last.startswith(b'{"sha256":'):
        raise DamagedError("it ends before its checksum")
    if _document(last) != {"sha256": checksum.hexdigest()}:
        raise DamagedError("its content does not match its checksum")
    return count - 2


def unpacked(file: BinaryIO, count: int) -> Iterator[AnyRecord]:
    lines = _lines(file)
    next(lines)
    for number, line in zip(range(2, count + 2), lines, strict=False):
        try:
            yield RECORD.validate_python(_document(line))
        except ValidationError as error:
            raise DamagedError(f"line {number:,}: {describe_faults(error.errors())}") from None


def inflated(data: bytes, most: int) -> bytes:
    unpacker = zlib.decompressobj()
    whole = unpacker.decompress(data, most)
    if not unpacker.eof:
        raise ValueError("a compressed part is cut short, or is too large")
    return whole


def _lines(file: BinaryIO) -> Iterator[bytes]:
    file.seek(0)
    if (start := file.read(len(_GZIP))) != _GZIP:
        raise InputError("this is not a Worldwright archive" + ("" if start else ": the file is empty"))
    file.seek(0)
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as lines:
            _check_header(header := lines.readline(MAX_HEADER_BYTES))
            yield header
            while line := lines.readline(MAX_LINE_BYTES + 1):
                if len(line) > MAX_LINE_BYTES:
                    raise LimitError(f"a line of an archive is at most {MAX_LINE_BYTES // 2**20} MiB")
                yield line
    except EOFError:
        raise DamagedError("it is cut short") from None
    except (zlib.error, gzip.BadGzipFile):
        raise DamagedError("its compressed data is corrupt") from None


def _check_header(line: bytes) -> None:
    header = _document(line)
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise InputError("this is not a Worldwright archive, or its beginning is damaged")
    if not isinstance(made_with := header.get("version"), int) or made_with < 1:
        raise DamagedError("its header names no version of the format")
    if made_with > FORMAT_VERSION:
        raise InputError(
            f"the archive is from a newer release ({str(header.get('release'))[:40]}, format {made_with}), and "
            f"this one reads format {FORMAT_VERSION}; upgrade Worldwright to open it"
        )


def _document(line: bytes) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(line, parse_constant=_refuse)
    except (ValueError, RecursionError):
        return None


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)
