"""Named places, for maps and searching."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.routes.dependencies import TheWorld, lane
from api.schemas import Items, ObjectSummary
from worldwright.facets.finding import Lookup, PlaceQuery, SearchQuery
from worldwright.places import Place

router = APIRouter(prefix="/v1/worlds/{id}", tags=["Land"], dependencies=[lane("surveys")])


@router.get("/places")
def list_places(world: TheWorld, query: Annotated[PlaceQuery, Query()]) -> Items[Place]:
    """The named places around a point: settlements first, then the nearest."""
    return Items(items=world.places((query.x, query.y), query.reach, limit=query.limit, version=query.version))


@router.get("/search")
def search(world: TheWorld, query: Annotated[SearchQuery, Query()]) -> Items[Place]:
    """The best fit first. It finds hand-made things and intents anywhere, and generated ones near (x, y)."""
    return Items(items=world.search(query.q, (query.x, query.y), limit=query.limit, version=query.version))


@router.post("/lookup")
def look_up(world: TheWorld, body: Lookup) -> Items[ObjectSummary]:
    """Many objects by their ids. Those that do not exist are left out."""
    found = world.find_all(body.ids, version=body.version, preview=body.preview)
    return Items(items=[ObjectSummary.model_validate(item) for item in found])
