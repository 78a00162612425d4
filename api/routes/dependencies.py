"""What several routes take: the world, common parameters, cursors, and a lane to wait in."""

import re
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import Depends, Header, Path, Query, Request

from world_record.errors import InputError
from worldwright.studio import Studio
from worldwright.world import World

LANE_WIDTHS = {
    "commands": 32,
    "edits": 16,
    "steps": 8,
    "tiles": 8,
    "surveys": 4,
    "pictures": 2,
    "viewers": 8,
    "imports": 2,
}
"""How many slow requests of each sort run at once. The rest wait without a thread, and so hold up no other sort."""


def lane(name: str) -> Any:
    async def wait_for_a_place(request: Request) -> AsyncIterator[None]:
        async with request.app.state.lanes[name]:
            yield

    return Depends(wait_for_a_place, scope="function")


async def _studio(request: Request) -> Studio:
    """The caller's own, which the guard has left there."""
    studio: Studio = request.state.studio
    return studio


TheStudio = Annotated[Studio, Depends(_studio)]
WorldId = Annotated[str, Path(alias="id")]


def _world(studio: TheStudio, world_id: WorldId) -> World:
    return studio.get(world_id)


TheWorld = Annotated[World, Depends(_world)]
AtVersion = Annotated[int | None, Query(ge=0, description="The newest if left out.")]
AtTick = Annotated[
    int | None, Query(ge=0, description="The present if left out; with `version`, the tick of its making.")
]
InPreview = Annotated[str | None, Query(description="A dry run's `preview`: the world as it would be.")]
Cursor = Annotated[str | None, Query(description="The `next` of the page before.")]
IdempotencyKey = Annotated[
    str | None, Header(description="A repeat with the same key gets the first answer and changes nothing.")
]


def write_cursor(*numbers: int) -> str:
    return "-".join(map(str, numbers))


def read_cursor(cursor: str | None, *start: int) -> tuple[int, ...]:
    """The numbers that `write_cursor` was given, or `start` for the first page."""
    if not cursor:
        return start
    if not re.fullmatch("-".join(["[0-9]{1,15}"] * len(start)), cursor):
        raise InputError("the cursor is not one that this listing gave out; pass a page's `next` unchanged")
    return tuple(map(int, cursor.split("-")))
