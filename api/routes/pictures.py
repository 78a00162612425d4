"""Pictures of a world."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from api.routes.dependencies import AtVersion, TheWorld, lane
from worldwright.picturing.settings import Picture

router = APIRouter(prefix="/v1/worlds/{id}", tags=["Pictures"])


class PictureQuery(Picture, frozen=True):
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
def view(world: TheWorld, query: Annotated[PictureQuery, Query()]) -> Response:
    """North up. Up to a span of 128 m it is a player's view, and beyond that a shaded map."""
    return Response(world.view(**query.model_dump()), media_type="image/png")


@router.get(
    "/tiles/{tx}/{ty}/ground.safetensors",
    dependencies=[lane("tiles")],
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}},
)
def tile_ground(world: TheWorld, tx: int, ty: int, version: AtVersion = None) -> Response:
    """What a client needs of a tile to draw its own views: `heights`, `water`, `biome`, `cover` and `walkable`."""
    return Response(world.tile_ground(tx, ty, version=version), media_type="application/octet-stream")
