"""Exports and imports, on a server. The paths are on this machine."""

import shutil
import time
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any, Unpack

from renderer.exports.formats import format_of
from renderer.exports.output import Output
from world_record.errors import WorldwrightError
from worldwright.client.handle import RemoteHandle
from worldwright.client.transport import BINARY, joined
from worldwright.exchange.files import read_source, read_with_sidecar, staging
from worldwright.exchange.options import (
    MAX_OBJECTS_BYTES,
    Exported,
    ExportJob,
    ExportTerms,
    HeightmapTerms,
    ObjectTerms,
    Source,
)
from worldwright.outcome import Outcome

FIRST_POLL_S, LAST_POLL_S = 0.02, 0.5


class RemoteExchanging(RemoteHandle):
    def export(
        self,
        path: str | Path,
        bbox: Sequence[float | str],
        *,
        format: str | None = None,
        progress: Callable[[float], None] | None = None,
        **terms: Unpack[ExportTerms],
    ) -> Exported:
        path = Path(path)
        chosen = format_of(path.name, format).name
        with staging(path) as folder:
            job = ExportJob(**self._post("/exports", bbox=list(bbox), format=chosen, name=path.name, **terms))
            route, download = f"{self._route}/exports/{job.id}", folder / "download"
            try:
                job = self._finished(route, progress or (lambda share: None))
                with download.open("wb") as file:
                    self._http.download(f"{route}/file", file)
            finally:
                with suppress(WorldwrightError):
                    self._http.delete(route)
            output = Output(folder, path.name, chosen)
            _unpack(download, job, output, is_tiled=bool(terms.get("tiles")))
            return Exported(output.publish(path.parent), job.version, job.notes)

    def import_heightmap(
        self, source: Source, bbox: Sequence[float | str] | None = None, **terms: Unpack[HeightmapTerms]
    ) -> Outcome:
        data, of_file = read_with_sidecar(source)
        query = {**of_file, **{name: value for name, value in terms.items() if value is not None}, "bbox": joined(bbox)}
        return self._import("heightmap", data, query)

    def import_objects(self, source: Source, **terms: Unpack[ObjectTerms]) -> Outcome:
        data, of_file = read_source(source, MAX_OBJECTS_BYTES)
        return self._import("objects", data, {**of_file, **terms, "origin": joined(terms.get("origin"))})

    def _import(self, sort: str, data: bytes, query: dict[str, Any]) -> Outcome:
        return Outcome.model_validate(self._http.upload(f"{self._route}/imports/{sort}", data, BINARY, **query))

    def _finished(self, route: str, progress: Callable[[float], None]) -> ExportJob:
        wait_s = FIRST_POLL_S
        while True:
            job = ExportJob.model_validate(self._http.get(route).json())
            progress(job.progress)
            if job.status == "failed":
                raise WorldwrightError(job.error)
            if job.status == "done":
                return job
            time.sleep(wait_s)
            wait_s = min(1.5 * wait_s, LAST_POLL_S)


def _unpack(download: Path, job: ExportJob, output: Output, *, is_tiled: bool) -> None:
    """The server may have simplified the name. The main file and its sidecar get it back; the rest are referred to."""
    if len(job.files) == 1:
        output.files[output.name] = download
        return
    own_names = {} if is_tiled else {job.files[0] + ending: output.name + ending for ending in ("", ".json")}
    with zipfile.ZipFile(download) as archive:
        for name in job.files:
            with archive.open(name) as member, output.binary(own_names.get(name, PureWindowsPath(name).name)) as file:
                shutil.copyfileobj(member, file)
