"""Making, listing, forking and deleting worlds."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.routes.dependencies import Cursor, IdempotencyKey, TheStudio, TheWorld, WorldId, read_cursor, write_cursor
from api.schemas import NewFork, NewWorld, Page, WorldSummary

router = APIRouter(prefix="/v1/worlds", tags=["Worlds"])


@router.post("", status_code=201)
def create_world(studio: TheStudio, body: NewWorld, idempotency_key: IdempotencyKey = None) -> WorldSummary:
    """Land is generated when it is first looked at, so this answers at once. Names need not be unique."""
    return WorldSummary.of(studio.create(**dict(body), idempotency_key=idempotency_key).opened, studio.roles())


@router.get("")
def list_worlds(
    studio: TheStudio, cursor: Cursor = None, limit: Annotated[int, Query(ge=1, le=1000)] = 200
) -> Page[WorldSummary]:
    """Those in which the caller has a role, oldest first."""
    (after_key,) = read_cursor(cursor, 0)
    rows = [world.opened for world in studio.worlds(after_key=after_key, limit=limit + 1)]
    following = write_cursor(rows[limit - 1].key) if len(rows) > limit else None
    roles = studio.roles()
    return Page(items=[WorldSummary.of(row, roles) for row in rows[:limit]], next=following)


@router.get("/{id}")
def get_world(studio: TheStudio, world: TheWorld) -> WorldSummary:
    """The world's name, recipe, version and tick."""
    return WorldSummary.of(world.opened, studio.roles())


@router.delete("/{id}", status_code=204)
def delete_world(studio: TheStudio, world_id: WorldId, idempotency_key: IdempotencyKey = None) -> None:
    """Its forks stay whole."""
    studio.delete(world_id, idempotency_key=idempotency_key)


@router.post("/{id}/fork", status_code=201)
def fork_world(
    studio: TheStudio, world: TheWorld, body: NewFork | None = None, idempotency_key: IdempotencyKey = None
) -> WorldSummary:
    """The fork's versions continue from the one forked, and its history and undo reach back into the parent."""
    fork = world.fork(**dict(body or NewFork()), idempotency_key=idempotency_key)
    return WorldSummary.of(fork.opened, studio.roles())
