"""Pictures of a world."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from api.routes.dependencies import TheWorld, lane
from worldwright.inputs import MapView

router = APIRouter(prefix="/v1/worlds/{id}", tags=["Pictures"])


class MapQuery(MapView, frozen=True):
    renderer: Literal["reference"] = "reference"
    labels: bool = Field(False, description="Write the names of places on the map.")
    version: int | None = Field(None, ge=0)
    tick: int | None = Field(None, ge=0)
    preview: str | None = Field(None, description="A dry run's `preview`: the world as it would be.")


@router.get(
    "/view.png",
    dependencies=[lane("pictures")],
    response_class=Response,
    responses={200: {"content": {"image/png": {"schema": {"type": "string", "format": "binary"}}}}},
)
def view(world: TheWorld, query: Annotated[MapQuery, Query()]) -> Response:
    """A shaded map, north up."""
    return Response(world.map(**query.model_dump(exclude={"renderer"})), media_type="image/png")
