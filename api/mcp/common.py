"""What several tools take, and how they answer: briefly, since a model pays for every word."""

import json
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, TextContent
from pydantic import Field
from pydantic_core import to_jsonable_python

from world_record.features import WorldObject
from worldwright.facets.handle import Terms
from worldwright.outcome import Outcome
from worldwright.studio import Studio
from worldwright.world import World

ACCOUNT = "mcp"
"""Stands in the history for a caller without a token."""
MOST_IDS = 50
MOST_PATH_POINTS = 24

Call = Context[Studio | None, Any]
WorldName = Annotated[str, Field(description="A world's id or name, from list_worlds.")]
XY = Annotated[list[float], Field(min_length=2, max_length=2, description="[x, y] in metres east and north.")]
Bbox = Annotated[
    list[float], Field(min_length=4, max_length=4, description="[x0, y0, x1, y1], from south-west to north-east.")
]
AtVersion = Annotated[int | None, Field(ge=0, description="An old version; the newest if left out.")]
InPreview = Annotated[str | None, Field(description="A dry run's `preview`, to see the world as it would be.")]
DryRun = Annotated[bool, Field(description="Change nothing, and answer with a `preview` to look at or accept.")]
Expected = Annotated[int | None, Field(ge=0, description="Fail if somebody has moved the world past this version.")]


def studio_of(call: Call) -> Studio:
    """Over HTTP the guard has left the caller's own in the request; on standard input there is only one."""
    context = call.request_context
    studio = context.lifespan_context if context.request is None else context.request.state.studio
    assert isinstance(studio, Studio)
    return studio


def opened(call: Call, world: str) -> World:
    return studio_of(call).open(world)


def terms(dry_run: bool = False, expected_version: int | None = None) -> Terms:
    return Terms(dry_run=dry_run, expected_version=expected_version, account=ACCOUNT)


def answer(**fields: Any) -> CallToolResult:
    content = to_jsonable_python(
        {name: value for name, value in fields.items() if value is not None}, exclude_none=True
    )
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return CallToolResult(content=[TextContent(text=text)], structured_content=content)


def told(outcome: Outcome) -> CallToolResult:
    fields = outcome.model_dump(exclude={"tiles", "decision", "edits"}, exclude_defaults=True)
    long = [name for name, value in fields.items() if isinstance(value, list) and len(value) > MOST_IDS]
    counts = {f"{name}_count": len(fields[name]) for name in long}
    return answer(**fields | {name: fields[name][:MOST_IDS] for name in long} | counts)


def about_world(world: World) -> dict[str, Any]:
    row = world.opened
    return {"id": row.id, "name": row.name, "version": row.version, "tick": row.tick, "preset": row.recipe.preset}


def about_object(item: WorldObject, *, whole: bool = False) -> dict[str, Any]:
    """In a list, a long line shows only its ends."""
    fields = item.model_dump(exclude={"type", "origin", "rank"}, exclude_defaults=True)
    if not whole and item.path and len(item.path) > MOST_PATH_POINTS:
        del fields["path"]
        fields["ends"] = item.path[0], item.path[-1]
        fields["attributes"] = {
            name: value for name, value in item.attributes.items() if name not in ("heights", "levels")
        }
    return fields
