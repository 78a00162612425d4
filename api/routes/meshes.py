"""Meshes of tiles and of kinds."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from api.routes.dependencies import AtTick, AtVersion, InPreview, TheStudio, TheWorld, lane
from renderer.meshes.packed import COARSEST_LEVEL, Colors, PackedMesh
from worldwright.facets.looking import kind_mesh

router = APIRouter(prefix="/v1", tags=["Meshes"])

GLB = "model/gltf-binary"
_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {"content": {GLB: {"schema": {"type": "string", "format": "binary"}}}},
    304: {"description": "The mesh is the one that `If-None-Match` names."},
}
ColoredBy = Annotated[Colors, Query(description="Engines take materials; vertex is leaner.")]
Level = Annotated[
    int, Query(ge=0, le=COARSEST_LEVEL, description="Above 0, the coarser block of 2^level tiles a side.")
]


@router.get(
    "/worlds/{id}/tiles/{tx}/{ty}/mesh.glb", dependencies=[lane("tiles")], response_class=Response, responses=_ANSWERS
)
def get_tile_mesh(
    request: Request,
    world: TheWorld,
    tx: int,
    ty: int,
    level: Level = 0,
    colors: ColoredBy = "material",
    version: AtVersion = None,
    tick: AtTick = None,
    preview: InPreview = None,
) -> Response:
    """Binary glTF of the ground, the water and all objects but creatures, from the tile's south-west corner."""
    return _sent(request, world.packed_mesh(tx, ty, level, colors, version=version, tick=tick, preview=preview))


@router.get("/kinds/{kind}/mesh.glb", dependencies=[lane("tiles")], response_class=Response, responses=_ANSWERS)
def get_kind_mesh(
    request: Request,
    _: TheStudio,
    kind: str,
    colors: ColoredBy = "material",
    variant: Annotated[int, Query(ge=0, lt=2**32, description="An object's is the CRC-32 of its id.")] = 0,
    color: str | None = None,
    material: str | None = None,
    species: str | None = None,
    width: float | None = None,
    length: float | None = None,
    height: float | None = None,
) -> Response:
    """Binary glTF of one model at the origin, facing north. A line or an area comes on a small piece of land."""
    looks = {
        "color": color,
        "material": material,
        "species": species,
        "width": width,
        "length": length,
        "height": height,
    }
    return _sent(request, kind_mesh(kind, looks, variant, colors))


def _sent(request: Request, mesh: PackedMesh) -> Response:
    headers = {"ETag": f'W/"{mesh.digest}"', "Cache-Control": "private, no-cache", "Vary": "Accept-Encoding"}
    if mesh.digest in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", "").replace(" ", "").split(","):
        return Response(mesh.gzipped, media_type=GLB, headers=headers | {"Content-Encoding": "gzip"})
    return Response(mesh.glb, media_type=GLB, headers=headers)
