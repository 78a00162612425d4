"""Letting time pass, and hearing what creatures have to say."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.problems import documented
from api.routes.dependencies import Cursor, IdempotencyKey, TheStudio, TheWorld, lane, read_cursor, write_cursor
from api.schemas import Page, Resetting, TimeStep, WorldSummary
from world_record.creatures import Report
from worldwright.outcome import Outcome

router = APIRouter(prefix="/v1/worlds/{id}", tags=["Creatures"])
_MOVED_ON = documented(409, "The world is at another version.")


@router.post("/step", dependencies=[lane("steps")], responses=_MOVED_ON)
def step(
    studio: TheStudio, world: TheWorld, body: TimeStep | None = None, idempotency_key: IdempotencyKey = None
) -> WorldSummary:
    """Runs the creatures for some ticks of 1/15 s. The version stays, and other requests are served meanwhile."""
    return WorldSummary.of(world.step(**dict(body or TimeStep()), idempotency_key=idempotency_key), studio.roles())


@router.post("/creatures/reset", dependencies=[lane("edits")], responses=_MOVED_ON)
def reset_creatures(world: TheWorld, body: Resetting | None = None, idempotency_key: IdempotencyKey = None) -> Outcome:
    """Puts creatures back where they were placed, healed and with their orders begun afresh, as one edit."""
    return world.reset_creatures(**(body or Resetting()).terms(idempotency_key))


@router.get("/reports")
def list_reports(
    world: TheWorld,
    since: Annotated[int, Query(ge=0, description="The first tick of interest.")] = 0,
    creature: Annotated[str | None, Query(description="One creature's id.")] = None,
    cursor: Cursor = None,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1_000,
) -> Page[Report]:
    """Arrivals, deaths, and orders that cannot be carried out, with the reason. Oldest first."""
    (after_key,) = read_cursor(cursor, 0)
    reports, last_key = world.report_page(creature, since, after_key, limit)
    return Page(items=reports, next=None if last_key is None else write_cursor(last_key))
