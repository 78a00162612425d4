"""The folder of one bake: what was asked for, and which pieces are whole. It is what a bake resumes from."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from world_record.errors import ConflictError, InputError
from worldwright.baking.crews import Crew, Result

MANIFEST, JOURNAL = "bake.json", "bake.journal"

Progress = Callable[[int, int], None]
"""It is told how many pieces are done, and of how many."""
Piece = Callable[[Path], object]
"""Writes its files into the folder that it is given. It must be picklable, and give the same bytes in any process."""


class Manifest(BaseModel):
    job: dict[str, Any] = {}
    finished: bool = False
    heights: dict[str, tuple[float, float]] = {}
    """By piece of a heightmap, the lowest and the highest."""
    pieces: dict[str, dict[str, str]] = {}
    """By piece, the SHA-256 of each of its files."""


def read_manifest(folder: Path) -> Manifest | None:
    """With the pieces that have been finished since it was written."""
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValidationError:
        raise InputError(f"{folder / MANIFEST} is not as a bake wrote it; remove it to start afresh") from None
    with suppress(FileNotFoundError):
        for line in (folder / JOURNAL).read_bytes().splitlines():
            with suppress(ValidationError):  # cut off by a crash
                news = Manifest.model_validate_json(line)
                manifest.pieces |= news.pieces
                manifest.heights |= news.heights
    return manifest


class Tray:
    def __init__(self, folder: Path, job: Mapping[str, Any], *, replace: bool = False) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file; a bake goes into a folder")
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.manifest = folder, Manifest(job=json.loads(json.dumps(job)))
        earlier = read_manifest(folder)
        if earlier and earlier.job == self.manifest.job:
            self.manifest = earlier.model_copy(update={"finished": False})
        elif earlier and not replace:
            differing = ", ".join(name for name, value in self.manifest.job.items() if earlier.job.get(name) != value)
            raise ConflictError(
                f"{folder} holds a bake that differs in its {differing}; go elsewhere, or add --replace"
            )
        elif earlier:
            for name in (name for files in earlier.pieces.values() for name in files):
                (folder / Path(name).name).unlink(missing_ok=True)
        self._save()

    def measure(
        self, surveys: Mapping[str, Callable[[], tuple[float, float]]], crew: Crew, progress: Progress | None
    ) -> list[tuple[float, float]]:
        missing = {name: survey for name, survey in surveys.items() if name not in self.manifest.heights}
        for name, heights in _counted(crew.do(missing), len(surveys) - len(missing), len(surveys), progress):
            self.manifest.heights[name] = heights
            self._note(Manifest(heights={name: heights}))
        self.manifest.heights = {name: self.manifest.heights[name] for name in surveys}
        return list(self.manifest.heights.values())

    def fill(self, pieces: Mapping[str, Piece], crew: Crew, progress: Progress | None) -> int:
        """Makes the pieces that are missing or damaged, and returns how many those were."""
        missing = {name: partial(_made, piece) for name, piece in pieces.items() if not self._is_whole(name)}
        for name, files in _counted(crew.do(missing), len(pieces) - len(missing), len(pieces), progress):
            for file_name, content in files.items():
                _write_whole(self.folder / Path(file_name).name, content)
            self.manifest.pieces[name] = {each: hashlib.sha256(content).hexdigest() for each, content in files.items()}
            self._note(Manifest(pieces={name: self.manifest.pieces[name]}))
        self.manifest.pieces = {name: self.manifest.pieces[name] for name in pieces}
        self.manifest.finished = True
        self._save()
        return len(missing)

    def _note(self, news: Manifest) -> None:
        with (self.folder / JOURNAL).open("a", encoding="utf-8") as journal:
            print(news.model_dump_json(exclude_defaults=True), file=journal)

    def _save(self) -> None:
        _write_whole(self.folder / MANIFEST, self.manifest.model_dump_json(indent=1).encode() + b"\n")
        (self.folder / JOURNAL).unlink(missing_ok=True)

    def _is_whole(self, piece: str) -> bool:
        files = self.manifest.pieces.get(piece)
        return files is not None and all(_digest(self.folder / name) == digest for name, digest in files.items())


def _counted(results: Iterable[Result], kept: int, total: int, progress: Progress | None) -> Iterator[Result]:
    tell = progress or (lambda done, total: None)
    tell(kept, total)
    for done, result in enumerate(results, start=kept + 1):
        yield result
        tell(done, total)


def _write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(".bake.part")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _made(piece: Piece) -> dict[str, bytes]:
    """The files travel back, so that workers need share no disk and a dying one leaves nothing half written."""
    with tempfile.TemporaryDirectory() as folder:
        piece(Path(folder))
        return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}
