"""Looking at a world: objects, ground, tiles and plans. Looking changes nothing."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.routes.dependencies import AtTick, AtVersion, Cursor, InPreview, TheWorld, lane, read_cursor, write_cursor
from api.schemas import GroundQuery, IntentSummary, Items, ObjectSummary, Page, PrefabSummary, TileHeights
from planner.plans import RegionPlan, TilePlan
from world_record.errors import NotFoundError
from world_record.ground import Ground

router = APIRouter(prefix="/v1/worlds/{id}", tags=["Land"])


@router.get("/objects", dependencies=[lane("surveys")])
def list_objects(
    world: TheWorld,
    bbox: Annotated[str, Query(description="x0,y0,x1,y1; up to 2,048 m a side.", examples=["-100,-100,100,100"])],
    kind: Annotated[str | None, Query(description="One kind, or several with commas between.")] = None,
    version: AtVersion = None,
    tick: AtTick = None,
    preview: InPreview = None,
    cursor: Cursor = None,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 2_000,
) -> Page[ObjectSummary]:
    """Whatever touches the box. Later pages show the version and the tick of the first."""
    start = 0
    if cursor:
        version, tick, start = read_cursor(cursor, 0, 0, 0)
    kinds = kind.split(",") if kind else None
    found, more = world.object_page(bbox.split(","), kinds, start, limit, version=version, tick=tick, preview=preview)
    items = [ObjectSummary.model_validate(item) for item in found]
    return Page(items=items, next=write_cursor(*more, start + limit) if more else None)


@router.get("/objects/{object_id}", dependencies=[lane("tiles")])
def get_object(
    world: TheWorld, object_id: str, version: AtVersion = None, tick: AtTick = None, preview: InPreview = None
) -> ObjectSummary:
    """One object, generated or made by hand. A creature is at its present place."""
    found = world.find(object_id, version=version, tick=tick, preview=preview)
    if found is None:
        raise NotFoundError(f"no object has the id {object_id!r}")
    return ObjectSummary.model_validate(found)


@router.post("/ground", dependencies=[lane("surveys")])
def ground(world: TheWorld, body: GroundQuery) -> Items[Ground]:
    """Height, water, biome and walkability at each point, in order."""
    return Items(items=world.ground(body.points, version=body.version, tick=body.tick, preview=body.preview))


@router.get("/tiles/{tx}/{ty}", dependencies=[lane("tiles")])
def get_tile(
    world: TheWorld, tx: int, ty: int, version: AtVersion = None, tick: AtTick = None, preview: InPreview = None
) -> TileHeights:
    """The 128 m square that starts at (128 tx, 128 ty)."""
    tile = world.tile(tx, ty, version=version, tick=tick, preview=preview)
    return TileHeights(digest=tile.digest, heights=tile.heights.tolist())


@router.get("/regions/{rx}/{ry}/plan", dependencies=[lane("tiles")])
def region_plan(world: TheWorld, rx: int, ry: int, version: AtVersion = None) -> RegionPlan:
    """Macro's accepted plan for a region of 8 x 8 tiles, with what it has committed to at its borders."""
    return world.plan(rx, ry, version=version)


@router.get("/tiles/{tx}/{ty}/plan", dependencies=[lane("tiles")])
def tile_plan(world: TheWorld, tx: int, ty: int, version: AtVersion = None) -> TilePlan:
    """Micro's accepted plan for the four zones of a tile."""
    return world.tile_plan(tx, ty, version=version)


@router.get("/intents")
def list_intents(world: TheWorld, version: AtVersion = None) -> Page[IntentSummary]:
    """The edits of the plan that are in force, oldest first, on one page."""
    return Page(items=[IntentSummary.model_validate(intent) for intent in world.intents(version=version)], next=None)


@router.get("/prefabs", response_model_exclude_none=True)
def list_prefabs(world: TheWorld, version: AtVersion = None) -> Items[PrefabSummary]:
    """The groups of objects that have been saved in this world, with their parts."""
    return Items(items=[PrefabSummary.model_validate(prefab) for prefab in world.prefabs(version=version)])
