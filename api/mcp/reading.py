"""The tools that change nothing. A docstring here is what the model reads."""

from collections import Counter
from typing import Annotated

from mcp.server.mcpserver import Image
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from api.mcp.common import (
    XY,
    AtVersion,
    Bbox,
    Call,
    InPreview,
    WorldName,
    about_object,
    about_world,
    answer,
    opened,
    studio_of,
)
from world_record.errors import NotFoundError

MOST_WORLDS = 200
MOST_FINDINGS = 40
_SIZES = {"width", "length", "height", "radius", "depth"}
Limit = Annotated[int, Field(ge=1, le=500)]
Reference = Annotated[int | str | None, Field(description="A version's number, a checkpoint's name or latest~3.")]


def list_worlds(call: Call) -> CallToolResult:
    """The worlds that you may open, oldest first. Start here."""
    return answer(worlds=[about_world(world) for world in studio_of(call).worlds(limit=MOST_WORLDS)])


def list_kinds(call: Call) -> CallToolResult:
    """Every kind of object that `edit` can create, by family, with its usual size in metres."""
    kinds = studio_of(call).kinds()
    return answer(
        **{
            family: {
                kind.name: kind.model_dump(include=_SIZES, exclude_defaults=True)
                for kind in kinds
                if kind.family == family
            }
            for family in dict.fromkeys(kind.family for kind in kinds)
        }
    )


def find_places(
    call: Call,
    world: WorldName,
    query: Annotated[str | None, Field(description="Part of a name, or a kind.")] = None,
    near: XY | None = None,
    limit: Annotated[int, Field(ge=1, le=50)] = 20,
) -> CallToolResult:
    """Finds things by name, with their ids and places. Without `query`: the named places around `near`, or (0, 0)."""
    x, y = near or (0, 0)
    found = opened(call, world)
    return answer(places=found.search(query, (x, y), limit=limit) if query else found.places((x, y), limit=limit))


def list_objects(
    call: Call,
    world: WorldName,
    bbox: Bbox,
    kinds: Annotated[list[str] | None, Field(description="Only these; most of a box is trees and bushes.")] = None,
    start: Annotated[int, Field(ge=0, description="The `next` of the page before.")] = 0,
    limit: Limit = 50,
    version: AtVersion = None,
    preview: InPreview = None,
) -> CallToolResult:
    """Counts by kind what touches a box of up to 2,048 m a side, and lists some of it: plants come last."""
    found = opened(call, world).objects(bbox, kinds or None, version=version, preview=preview)
    return answer(
        counts=Counter(item.kind for item in found),
        objects=[about_object(item) for item in found[start : start + limit]],
        next=start + limit if start + limit < len(found) else None,
    )


def get_object(call: Call, world: WorldName, id: str, version: AtVersion = None) -> CallToolResult:
    """One object with all its attributes, its whole path, and for a creature how its order is going."""
    if (item := opened(call, world).find(id, version=version)) is None:
        raise NotFoundError(f"no object has the id {id!r}; find_places and list_objects give ids")
    return answer(**about_object(item, whole=True))


def ground(
    call: Call, world: WorldName, points: Annotated[list[XY], Field(max_length=500)], version: AtVersion = None
) -> CallToolResult:
    """At each point: the terrain's height, the depth of water on it, the biome, and whether a person can stand there.

    Ask before placing something, since `edit` puts it exactly where you say, even in a river.
    """
    return answer(ground=opened(call, world).ground([(x, y) for x, y in points], version=version))


def look(
    call: Call,
    world: WorldName,
    x: float = 0,
    y: float = 0,
    span: Annotated[
        float, Field(description="Metres from edge to edge: 100 for a few houses, 2000 for a valley.")
    ] = 400,
    size: Annotated[int, Field(ge=128, le=1_024, description="Pixels from edge to edge.")] = 768,
    version: AtVersion = None,
    preview: InPreview = None,
) -> CallToolResult:
    """A labelled picture from above of the square around (x, y), north up. Look before and after you change things."""
    picture = opened(call, world).view(x, y, span, size, labels=True, version=version, preview=preview)
    key = f"The pixel (column, row) is at x = {x - span / 2:.10g} + {span / size:.6g} * column, "
    key += f"y = {y + span / 2:.10g} - {span / size:.6g} * row."
    return CallToolResult(content=[Image(data=picture, format="png").to_image_content(), TextContent(text=key)])


def history(call: Call, world: WorldName, limit: Limit = 20, last: AtVersion = None) -> CallToolResult:
    """The latest changes up to the version `last`, oldest first: who asked for what."""
    found = opened(call, world)
    last = found.version if last is None else min(last, found.version)
    shown = {"version", "action", "author", "text", "reverts"}
    return answer(
        entries=[entry.model_dump(include=shown, exclude_none=True) for entry in found.history(last - limit + 1, last)]
    )


def diff(
    call: Call, world: WorldName, before: Reference = None, after: Reference = None, limit: Limit = 50
) -> CallToolResult:
    """What differs between two versions. With neither, what the newest version changed."""
    found = opened(call, world).diff(before, after)
    return answer(summary=found.summary, bbox=found.bbox, differences=found.items[:limit])


def blame(
    call: Call,
    world: WorldName,
    subject: Annotated[str | XY, Field(description="An object's id or name, or a place as [x, y].")],
) -> CallToolResult:
    """Which commands made an object or a place as it is, and whose they were."""
    found = opened(call, world).blame(subject if isinstance(subject, str) else (subject[0], subject[1]))
    shown = {"version", "author", "text", "summary"}
    return answer(message=found.message, entries=[touch.model_dump(include=shown) for touch in found.items])


def check_level(call: Call, world: WorldName, bbox: Bbox | None = None, start: XY | None = None) -> CallToolResult:
    """What is unreachable, too steep, overlapping or in water, and how long one walks from `start` to each place."""
    report = opened(call, world).check_level(bbox=bbox, start=(start[0], start[1]) if start else None)
    walks = [walk.model_dump(include={"id", "name", "metres", "seconds"}) for walk in report.walks[:MOST_FINDINGS]]
    return answer(summary=report.summary, findings=report.findings[:MOST_FINDINGS], walks=walks)


TOOLS = (
    list_worlds,
    list_kinds,
    find_places,
    list_objects,
    get_object,
    ground,
    look,
    history,
    diff,
    blame,
    check_level,
)
