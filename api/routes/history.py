"""A world's past: its log, checkpoints, differences, blame, merges, checks and archives."""

import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from typing import IO, Annotated, Any, BinaryIO, Literal, cast
from urllib.parse import quote

import anyio
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.exceptions import HTTPException

from api.history_schemas import Bisecting, Checking, Merging, NewCheckpoint, Replaying, Reverting
from api.problems import documented
from api.routes.dependencies import Cursor, IdempotencyKey, TheStudio, TheWorld, lane, read_cursor, write_cursor
from api.schemas import Items, Page, WorldSummary
from world_record.errors import InputError
from world_record.store.log import Entry
from worldwright.facets.remembering import POLL_S
from worldwright.history import shapes
from worldwright.history.naming import read_point
from worldwright.outcome import Outcome

router = APIRouter(tags=["History"])

WORLD = "/v1/worlds/{id}"
MAX_WAIT_S = 60
MAX_SCRIPT_LINES = 200
PIECE_BYTES = 2**16
_FORMS = "A version's number, a checkpoint's name, `latest` or `latest~3`."
_BINARY = {"schema": {"type": "string", "format": "binary"}}
_PNG: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"image/png": _BINARY}}}}
_FILE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"application/octet-stream": _BINARY}}},
}
_MOVED_ON = documented(409, "The world has moved on from the version expected.")

Ref = Annotated[str | None, Query(description=f"{_FORMS} The newest if left out.")]
Before = Annotated[
    str | None, Query(description=f"{_FORMS} By default the one before `after`; with `other`, `latest`.")
]
Other = Annotated[str | None, Query(description="The id of a related world, of which `after` is a version.")]
Bbox = Annotated[str | None, Query(description="x0,y0,x1,y1", examples=["-300,-300,300,300"])]
Start = Annotated[str | None, Query(description="x,y; by default where the designer last stood.", examples=["0,0"])]
Limit = Annotated[int, Query(ge=1, le=1000)]


@router.get(f"{WORLD}/history")
def history(
    world: TheWorld,
    cursor: Cursor = None,
    limit: Limit = 200,
    order: Literal["oldest", "newest"] = "oldest",
    author: str | None = None,
) -> Page[Entry]:
    """One entry for each version, oldest first unless `order` says otherwise."""
    past = read_cursor(cursor, 0)[0] if cursor else None
    items, following = world.history_page(past, limit, newest_first=order == "newest", author=author)
    return Page(items=items, next=None if following is None else write_cursor(following))


@router.get(f"{WORLD}/forks")
def list_forks(studio: TheStudio, world: TheWorld) -> Items[WorldSummary]:
    """Its forks and theirs, oldest first."""
    held = studio.roles()
    return Items(items=[WorldSummary.of(fork.opened, held) for fork in world.forks()])


@router.get(f"{WORLD}/checkpoints")
def list_checkpoints(world: TheWorld) -> Items[shapes.Checkpoint]:
    """The names that versions have been given."""
    return Items(items=world.checkpoints())


@router.post(
    f"{WORLD}/checkpoints",
    status_code=201,
    dependencies=[lane("edits")],
    responses=documented(409, "The name is taken."),
)
def add_checkpoint(world: TheWorld, body: NewCheckpoint) -> shapes.Checkpoint:
    """Names the present, or a past moment. It adds no version."""
    return world.checkpoint(**dict(body))


@router.delete(f"{WORLD}/checkpoints/{{name}}", status_code=204)
def forget_checkpoint(world: TheWorld, name: str) -> None:
    """Takes the name away. The version stays."""
    world.forget_checkpoint(name)


@router.get(f"{WORLD}/diff", dependencies=[lane("surveys")])
def diff(
    world: TheWorld,
    before: Before = None,
    after: Ref = None,
    other: Other = None,
    cursor: Cursor = None,
    limit: Limit = 500,
) -> shapes.Diff:
    """What was added, changed and removed. To page, pass the numbers of the two versions along with `cursor`."""
    return world.diff(before, after, other=other, start=read_cursor(cursor, 0)[0], limit=limit)


@router.get(f"{WORLD}/diff.png", dependencies=[lane("pictures")], **_PNG)
def diff_picture(
    world: TheWorld,
    before: Before = None,
    after: Ref = None,
    other: Other = None,
    x: float | None = None,
    y: float | None = None,
    span: float | None = None,
    size: int = 768,
    layout: Literal["overlay", "side_by_side"] = "overlay",
) -> Response:
    """It frames the changes, unless `x`, `y` and `span` say otherwise."""
    png = world.diff_picture(before, after, other=other, layout=layout, x=x, y=y, span=span, size=size)
    return Response(png, media_type="image/png")


@router.get(f"{WORLD}/changes")
async def changes(
    world: TheWorld,
    request: Request,
    since: Annotated[str, Query(description="The `version` of the last answer.", examples=["0"])],
    wait: Annotated[float, Query(ge=0, le=MAX_WAIT_S, description="Seconds to wait if nothing has changed yet.")] = 0,
    bbox: Bbox = None,
) -> shapes.ChangeFeed:
    """The tiles and objects to refresh since a version."""
    version, ends_at = await anyio.to_thread.run_sync(world.version_of, since), time.monotonic() + wait
    while time.monotonic() < ends_at and await anyio.to_thread.run_sync(world.version_of, None) == version:
        if await request.is_disconnected():
            break
        await anyio.sleep(POLL_S)
    return await anyio.to_thread.run_sync(lambda: world.changes(version, bbox=_corners(bbox)))


@router.get(f"{WORLD}/blame", dependencies=[lane("surveys")])
def blame(
    world: TheWorld,
    subject: Annotated[str | None, Query(alias="object", description="An id or a name, of any time.")] = None,
    x: float | None = None,
    y: float | None = None,
    radius: float = 2,
    version: Ref = None,
    limit: Limit = 50,
) -> shapes.Blame:
    """The commands that made an object, or the place (x, y), what it is."""
    place = None if x is None or y is None else (x, y)
    if (asked := place or subject) is None or (place and subject):
        raise InputError("give either `object`, or `x` and `y`")
    return world.blame(asked, radius=radius, version=version, limit=limit)


@router.post(f"{WORLD}/revert", dependencies=[lane("edits")], responses=_MOVED_ON)
def revert(world: TheWorld, body: Reverting, idempotency_key: IdempotencyKey = None) -> Outcome:
    """Takes back one old version. While a conflict is unsettled, the status is `needs_clarification`."""
    return world.revert(body.version, resolutions=body.resolutions, prefer=body.prefer, **body.terms(idempotency_key))


@router.post(f"{WORLD}/merge", dependencies=[lane("edits")], responses=_MOVED_ON)
def merge(world: TheWorld, body: Merging, idempotency_key: IdempotencyKey = None) -> Outcome:
    """Brings in a related world's changes. While a conflict is unsettled, the status is `needs_clarification`."""
    terms = body.terms(idempotency_key)
    return world.merge(body.source, version=body.version, resolutions=body.resolutions, prefer=body.prefer, **terms)


@router.get(f"{WORLD}/level", dependencies=[lane("surveys")])
def check_level(world: TheWorld, bbox: Bbox = None, start: Start = None, version: Ref = None) -> shapes.LevelReport:
    """What is unreachable, too steep, overlapping or in water, with walking times."""
    return world.check_level(_corners(bbox), start=_point(start), version=version)


@router.get(f"{WORLD}/level.png", dependencies=[lane("pictures")], **_PNG)
def level_picture(
    world: TheWorld, bbox: Bbox = None, start: Start = None, version: Ref = None, size: int = 768
) -> Response:
    """The level's findings and walks, drawn on a map."""
    png = world.level_picture(_corners(bbox), start=_point(start), version=version, size=size)
    return Response(png, media_type="image/png")


@router.post(f"{WORLD}/check", dependencies=[lane("surveys")])
def check(world: TheWorld, body: Checking) -> shapes.Verdict:
    """Whether a claim such as "one can walk from Alder to Brook" holds in a version. No model reads it."""
    return world.check(body.check, version=body.version)


@router.post(f"{WORLD}/bisect", dependencies=[lane("surveys")])
def bisect(world: TheWorld, body: Bisecting) -> shapes.Bisection:
    """The entry after which a check fails."""
    return world.bisect(body.check, good=body.good, bad=body.bad, first=body.first)


@router.post(f"{WORLD}/replay", dependencies=[lane("steps")])
def replay(world: TheWorld, body: Replaying | None = None) -> shapes.Replayed:
    """Rebuilds the world from its log and names the first divergence. It changes nothing and calls no model."""
    return world.replay(body.until if body else None)


async def _uploaded(request: Request) -> AsyncIterator[IO[bytes]]:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "send the file itself as the body, as `curl --data-binary @FILE` does")
    with tempfile.SpooledTemporaryFile(16 * PIECE_BYTES) as file:
        async for chunk in request.stream():
            file.write(chunk)
        file.seek(0)
        yield file


Uploaded = Annotated[BinaryIO, Depends(_uploaded)]


def _taking(media_type: str) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: _BINARY}}}


@router.post(f"{WORLD}/run", dependencies=[lane("commands")], openapi_extra=_taking("text/plain"))
def run(
    world: TheWorld, file: Uploaded, keep_going: bool = False, author: str | None = None
) -> Items[shapes.ScriptLine]:
    """Plays a script of up to 200 commands, as far as the first line that fails."""
    lines = world.running(file.read(), keep_going=keep_going, most_lines=MAX_SCRIPT_LINES, author=author)
    return Items(items=list(lines))


@router.get(f"{WORLD}/weights")
def list_weights(world: TheWorld) -> Items[str]:
    """The names of the trained files that travel with the world."""
    return Items(items=world.weights())


@router.put(
    f"{WORLD}/weights/{{name}}",
    status_code=204,
    dependencies=[lane("imports")],
    openapi_extra=_taking("application/octet-stream"),
)
def keep_weights(world: TheWorld, name: str, file: Uploaded) -> None:
    """Stores a safetensors file with the world, so that forks and archives carry it."""
    world.keep_weights(name, file.read())


@router.get(f"{WORLD}/weights/{{name}}", dependencies=[lane("imports")], **_FILE)
def read_weights(world: TheWorld, name: str) -> Response:
    """The safetensors file that the world keeps under that name."""
    return Response(world.read_weights(name), media_type="application/octet-stream")


@router.get(f"{WORLD}/archive", dependencies=[lane("imports")], **_FILE)
def archive(world: TheWorld, forks: bool = False) -> Response:
    """The whole world in one file, for `POST /v1/archives`."""
    # Written whole first, so that a failure is a problem document and not a file cut short.
    file = tempfile.TemporaryFile()  # noqa: SIM115
    world.archive(cast(BinaryIO, file), forks=forks)
    name = "".join(letter if letter.isalnum() else "-" for letter in world.name[:80])
    headers = {
        "Content-Length": str(file.tell()),
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}.wwa",
    }
    return StreamingResponse(_pieces(file), headers=headers, media_type="application/octet-stream")


@router.post(
    "/v1/archives",
    status_code=201,
    dependencies=[lane("imports")],
    openapi_extra=_taking("application/octet-stream"),
    responses=documented(409, "The database holds a kind or a planning answer that contradicts the archive."),
)
def restore_archive(studio: TheStudio, file: Uploaded, name: str | None = None) -> WorldSummary:
    """Makes a world of an archive. One that is damaged or from a newer release leaves nothing behind."""
    return WorldSummary.of(studio.restore(file, name=name).opened, studio.roles())


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(lambda: file.read(PIECE_BYTES), b"")


def _corners(bbox: str | None) -> list[str] | None:
    return bbox.split(",") if bbox else None


def _point(text: str | None) -> tuple[float, float] | None:
    if text and not read_point(text):
        raise InputError("start is two numbers: x,y")
    return read_point(text) if text else None
