"""Exports and imports. Files travel as bodies; no request names a path on the server."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from mimetypes import guess_type
from typing import Annotated, Any
from urllib.parse import quote

import anyio
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, field_validator
from starlette.background import BackgroundTask

from api.routes.dependencies import IdempotencyKey, TheStudio, TheWorld, lane
from api.schemas import Items
from renderer.exports.formats import FORMATS, Format, format_named
from renderer.exports.options import ExportOptions
from world_record.errors import LimitError
from world_record.values import Name
from worldwright.exchange.files import check_length, download_name
from worldwright.exchange.jobs import ExportJobs
from worldwright.exchange.options import (
    MAX_HEIGHTMAP_BYTES,
    MAX_OBJECTS_BYTES,
    ExportJob,
    HeightmapOptions,
    ObjectOptions,
    listed,
)
from worldwright.hosting import Hosting, prepare_export
from worldwright.outcome import Outcome
from worldwright.world import World

WORLD = "/v1/worlds/{id}"
_BINARY = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
_DOWNLOAD: dict[str, Any] = {"response_class": Response, "responses": {200: _BINARY}}
_UPLOAD: dict[str, Any] = {
    "dependencies": [lane("imports")],
    "openapi_extra": {"requestBody": _BINARY | {"required": True}},
}


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.exports = jobs = Hosting(app.state.studio).export_jobs()
    yield
    await anyio.to_thread.run_sync(jobs.close)


router = APIRouter(tags=["Exports and imports"], lifespan=_lifespan)


async def _jobs(request: Request) -> ExportJobs:
    jobs: ExportJobs = request.app.state.exports
    return jobs


async def _owner(studio: TheStudio, world: TheWorld) -> str:
    return studio.caller.own(world.id)


TheJobs = Annotated[ExportJobs, Depends(_jobs)]
Owner = Annotated[str, Depends(_owner)]


class NewExport(
    ExportOptions, frozen=True, json_schema_extra={"examples": [{"bbox": [0, 0, 256, 256], "format": "glb"}]}
):
    format: str = Field(description=", ".join(FORMATS))
    name: Name | None = Field(None, description="What the download is to be called; the world's name if left out.")
    version: int | None = Field(None, ge=0, description="The newest if left out.")
    tick: int | None = Field(None, ge=0, description="The present if left out.")

    _may_be_one_text = field_validator("bbox", "tiles", "height_range", "part_of", mode="before")(listed)


class _Terms(BaseModel, frozen=True):
    dry_run: bool = Field(False, description="Answer with a preview and change nothing.")
    expected_version: int | None = Field(None, ge=0, description="409 if the world is at any other version.")
    author: Name | None = Field(None, description="Kept in the history. With a token, its name is kept instead.")


class HeightmapQuery(_Terms, HeightmapOptions, frozen=True):
    pass


class ObjectQuery(_Terms, ObjectOptions, frozen=True):
    pass


@router.get("/v1/export-formats")
def export_formats() -> Items[Format]:
    """The formats, with each one's file endings and options."""
    return Items(items=list(FORMATS.values()))


@router.post(f"{WORLD}/exports", status_code=202, dependencies=[lane("tiles")])
def start_export(
    world: TheWorld, owner: Owner, jobs: TheJobs, body: NewExport, idempotency_key: IdempotencyKey = None
) -> ExportJob:
    """Starts an export of the world as it is now, or was. Ask after it until it is `done`, then fetch its file."""
    return _start(world, owner, jobs, body, idempotency_key)


@router.get(f"{WORLD}/exports/{{job}}")
def get_export(owner: Owner, jobs: TheJobs, job: str) -> ExportJob:
    """How far an export has got, or its result."""
    return jobs.state(owner, job)


@router.get(f"{WORLD}/exports/{{job}}/file", **_DOWNLOAD)
def download_export(owner: Owner, jobs: TheJobs, job: str) -> Response:
    """The file, or a zip if there are several. 409 until the export is done."""
    return _attachment(*jobs.download(owner, job))


@router.delete(f"{WORLD}/exports/{{job}}", status_code=204)
def forget_export(owner: Owner, jobs: TheJobs, job: str) -> None:
    """Stops it if it still runs, and deletes its file."""
    jobs.forget(owner, job)


@router.get(f"{WORLD}/export", **_DOWNLOAD)
async def export(world: TheWorld, owner: Owner, jobs: TheJobs, query: Annotated[NewExport, Query()]) -> Response:
    """An export in one request, without progress."""
    job = (await anyio.to_thread.run_sync(_start, world, owner, jobs, query)).id
    if finishing := await anyio.to_thread.run_sync(jobs.finishing, job):
        await asyncio.wrap_future(finishing)
    response = _attachment(*await anyio.to_thread.run_sync(jobs.download, owner, job))
    response.background = BackgroundTask(jobs.forget, owner, job)
    return response


def _attachment(job: ExportJob, pieces: Iterator[bytes]) -> Response:
    name = job.file_name or "export"
    named = f'filename="{name}"' if quote(name) == name else f"filename*=utf-8''{quote(name)}"
    headers = {"Content-Length": str(job.size), "Content-Disposition": f"attachment; {named}"}
    return StreamingResponse(pieces, headers=headers, media_type=guess_type(name)[0] or "application/octet-stream")


def _upload(limit: int) -> Any:
    async def read(request: Request) -> bytes:
        data, length = bytearray(), 0
        async for chunk in request.stream():  # to its end, since most clients read no answer before that
            length += len(chunk)
            data += chunk if length <= limit else b""
        try:
            check_length(length, limit)
        except LimitError as error:
            raise HTTPException(413, str(error)) from None
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise HTTPException(415, "send the file itself as the body, as `curl --data-binary @FILE` does")
        return bytes(data)

    return Depends(read)


@router.post(f"{WORLD}/imports/heightmap", **_UPLOAD)
def import_heightmap(
    world: TheWorld,
    data: Annotated[bytes, _upload(MAX_HEIGHTMAP_BYTES)],
    query: Annotated[HeightmapQuery, Query()],
    idempotency_key: IdempotencyKey = None,
) -> Outcome:
    """The body is a PNG, a RAW file or an export's zip. It becomes the ground of a box, as one version."""
    return world.import_heightmap(data, **dict(query), idempotency_key=idempotency_key)


@router.post(f"{WORLD}/imports/objects", **_UPLOAD)
def import_objects(
    world: TheWorld,
    data: Annotated[bytes, _upload(MAX_OBJECTS_BYTES)],
    query: Annotated[ObjectQuery, Query()],
    idempotency_key: IdempotencyKey = None,
) -> Outcome:
    """The body is a CSV or GeoJSON file. Its objects are made as one version, all or none."""
    return world.import_objects(data, **dict(query), idempotency_key=idempotency_key)


def _start(
    world: World, owner: str, jobs: ExportJobs, asked: NewExport, idempotency_key: str | None = None
) -> ExportJob:
    name = download_name(asked.name or world.name, format_named(asked.format).endings)
    return jobs.start(owner, prepare_export(world, name, **asked.model_dump(exclude={"name"})), idempotency_key)
