"""A world's past."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.routes.dependencies import Cursor, TheWorld, read_cursor, write_cursor
from api.schemas import Page
from world_record.store.log import Entry

router = APIRouter(prefix="/v1/worlds/{id}", tags=["History"])


@router.get("/history")
def history(world: TheWorld, cursor: Cursor = None, limit: Annotated[int, Query(ge=1, le=1000)] = 200) -> Page[Entry]:
    """One entry for each version, oldest first."""
    (after,) = read_cursor(cursor, 0)
    last = after + limit
    return Page(items=list(world.history(after + 1, last)), next=write_cursor(last) if last < world.version else None)
