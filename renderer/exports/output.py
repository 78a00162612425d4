"""The files of one export. They are written under numbers in a folder of their own, and get their names when whole."""

import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any, BinaryIO


class Output:
    def __init__(self, folder: Path, name: str, format_name: str) -> None:
        self.folder, self.name, self.format_name = folder, name, format_name
        self.stem, self.ending = PurePath(name).stem, PurePath(name).suffix
        self.files: dict[str, Path] = {}
        """By name, the main file first."""
        self.notes: list[str] = []
        """What the designer needs to know, such as the numbers to type in an engine."""

    @contextmanager
    def binary(self, name: str) -> Iterator[BinaryIO]:
        with self._staged(name).open("wb") as file:
            yield file

    @contextmanager
    def text(self, name: str) -> Iterator[IO[str]]:
        with self._staged(name).open("w", encoding="utf-8", newline="\n") as file:
            yield file

    def document(self, name: str, content: dict[str, Any]) -> None:
        with self.text(name) as file:
            file.write(json.dumps(content, indent=2, allow_nan=False) + "\n")

    def publish(self, folder: Path) -> list[Path]:
        """Moves the main file last, so that whatever watches for it finds its companions there."""
        for name in self.files:
            if (folder / name).is_dir():
                raise IsADirectoryError(f"{folder / name} is a folder")
        for staged in self.files.values():
            with staged.open("rb+") as file:
                os.fsync(file.fileno())
        for name, staged in reversed(self.files.items()):
            staged.replace(folder / name)
        return [folder / name for name in self.files]

    def as_one_file(self) -> tuple[str, Path]:
        """The name and the place of the only file, or of a zip of them all."""
        if len(self.files) == 1:
            return next(iter(self.files.items()))
        with zipfile.ZipFile(self.folder / "all", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, staged in self.files.items():
                archive.write(staged, name, zipfile.ZIP_STORED if name.endswith(".png") else None)
                staged.unlink()
        return f"{self.stem}.zip", self.folder / "all"

    def _staged(self, name: str) -> Path:
        return self.files.setdefault(name, self.folder / str(len(self.files)))


def compact(content: Any) -> str:
    """JSON for a file that is written a piece at a time."""
    return json.dumps(content, separators=(",", ":"), allow_nan=False)
