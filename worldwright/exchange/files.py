"""The files on the caller's own machine: reading one within its limit, and a place to write an export."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from world_record.errors import InputError, LimitError
from worldwright.exchange.options import MAX_HEIGHTMAP_BYTES, MAX_SIDECAR_BYTES, Source
from worldwright.exchange.text import decoded

LONGEST_NAME = 60


def download_name(wanted: str, endings: Sequence[str]) -> str:
    """A name that any system can save a file under, and that leads into no folder."""
    ending = next((wanted[-len(ending) :] for ending in endings if wanted.lower().endswith(ending)), "")
    stem = re.sub(r"[^\w .,()+-]+", "_", wanted.removesuffix(ending))[:LONGEST_NAME].strip(" .") or "world"
    return stem + (ending or endings[0])


def check_length(length: int, limit: int) -> None:
    if length > limit:
        most = f"{limit / 2**20:g} MiB" if limit >= 2**20 else f"{limit // 2**10} KiB"
        raise LimitError(f"the file is larger than the limit of {most}")


def read_source(source: Source, limit: int) -> tuple[bytes, dict[str, str]]:
    """The content, and the options that a file brings with it."""
    if isinstance(source, bytes):
        check_length(len(source), limit)
        return source, {}
    try:
        with Path(source).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None
    check_length(len(data), limit)
    return data, {"name": os.fsencode(Path(source).name).decode(errors="replace")}


def read_with_sidecar(source: Source) -> tuple[bytes, dict[str, str]]:
    data, options = read_source(source, MAX_HEIGHTMAP_BYTES)
    if not isinstance(source, bytes) and (sidecar := Path(f"{source}.json")).is_file():
        options["sidecar"] = decoded(read_source(sidecar, MAX_SIDECAR_BYTES)[0])
    return data, options


@contextmanager
def staging(path: Path) -> Iterator[Path]:
    """A folder beside the path, so that a finished file gets there by a rename."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file in it")
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    try:
        with tempfile.TemporaryDirectory(prefix=".exporting-", dir=path.parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
