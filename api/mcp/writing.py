"""The tools that change a world, through the same typed edits as every other client."""

from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field, SkipValidation

from api.mcp.common import (
    XY,
    AtVersion,
    Call,
    DryRun,
    Expected,
    WorldName,
    about_world,
    answer,
    opened,
    studio_of,
    terms,
    told,
)
from world_record.edits import Edit
from world_record.recipe import Brief, Preset

CONVERSATION = "mcp"
MOST_TICKS = 9_000
Steps = Annotated[int, Field(ge=1, description="How many changes.")]


def create_world(
    call: Call,
    name: str,
    preset: Annotated[Preset, Field(description="`blank` is flat, empty grassland at height 10.")] = "natural",
    seed: int | None = None,
    brief: Brief | None = None,
) -> CallToolResult:
    """Makes a new, endless world."""
    return answer(**about_world(studio_of(call).create(name, seed=seed, preset=preset, brief=brief)))


def fork_world(call: Call, world: WorldName, name: str, version: AtVersion = None) -> CallToolResult:
    """Makes a copy at no cost, in which to try something out."""
    return answer(**about_world(opened(call, world).fork(name, version=version)))


def edit(
    call: Call,
    world: WorldName,
    edits: SkipValidation[list[Edit]],  # the library checks them, once it has caught up with the team's kinds
    dry_run: DryRun = False,
    expected_version: Expected = None,
) -> CallToolResult:
    """Applies exact edits as one version, all or none; one `undo` takes them all back. For example:

    {"op": "create", "kind": "tower", "name": "Old Watch", "at": [20, 80], "attributes": {"height": 12}}
    {"op": "create", "kind": "road", "path": [[0, 0], [20, 70]]}
    {"op": "create", "kind": "village", "at": [-300, 0], "radius": 60}
    {"op": "update", "id": "tower-1a2b", "attributes": {"color": "red"}}
    {"op": "remove", "id": "tower-1a2b"}
    {"op": "raise_ground", "at": [-60, 40], "radius": 30, "rise": 5}

    A thing goes exactly where you say, even onto water or another thing. A village or forest fills itself.
    """
    batch = edits if isinstance(edits, list) else [edits]
    return told(opened(call, world).edit(*batch, **terms(dry_run, expected_version)))


def command(
    call: Call,
    world: WorldName,
    text: Annotated[str, Field(description='One short English sentence, such as "build a bridge here".')],
    cursor: Annotated[XY | None, Field(description='What "here" and "there" mean, as [x, y].')] = None,
    position: Annotated[XY | None, Field(description='Where "me" stands, as [x, y].')] = None,
    selection: Annotated[list[str] | None, Field(description='The ids that "this" means.')] = None,
    dry_run: DryRun = False,
    expected_version: Expected = None,
) -> CallToolResult:
    """Gives the world's own assistant a command or a question in plain language.

    Use it where geometry must be worked out: it finds a river's banks, free ground near a thing, and a road's route.
    Only the status `applied` means that something changed. Answer `needs_clarification` with another command.
    """
    outcome = opened(call, world).say(
        text,
        cursor=(cursor[0], cursor[1]) if cursor else None,
        position=(position[0], position[1]) if position else None,
        selection=selection or (),
        conversation=CONVERSATION,
        **terms(dry_run, expected_version),
    )
    return told(outcome)


def accept(call: Call, world: WorldName, preview: str) -> CallToolResult:
    """Commits exactly what a dry run showed. It fails if the world has changed since."""
    return told(opened(call, world).accept(preview, **terms()))


def undo(call: Call, world: WorldName, steps: Steps = 1, expected_version: Expected = None) -> CallToolResult:
    """Takes back the last change. To take back an older one and keep later work, use `revert`."""
    return told(opened(call, world).undo(steps, **terms(expected_version=expected_version)))


def redo(call: Call, world: WorldName, steps: Steps = 1, expected_version: Expected = None) -> CallToolResult:
    """Takes back the last undo."""
    return told(opened(call, world).redo(steps, **terms(expected_version=expected_version)))


def revert(call: Call, world: WorldName, version: int, dry_run: DryRun = False) -> CallToolResult:
    """Takes back what one version in `history` changed. If later work changed the same, it lists the conflicts."""
    return told(opened(call, world).revert(version, **terms(dry_run)))


def step(
    call: Call, world: WorldName, ticks: Annotated[int, Field(ge=1, le=MOST_TICKS, description="15 make a second.")]
) -> CallToolResult:
    """Lets time pass, so that creatures carry out their orders, and tells what they reported. It cannot be undone."""
    found = opened(call, world)
    since, stepped = found.tick, found.step(ticks)
    return answer(tick=stepped.tick, reports=found.report_page(None, since + 1, 0, 50)[0])


MAKERS = (create_world, fork_world)
"""These leave every world that there is as it was."""
TOOLS = (edit, command, accept, undo, redo, revert, step)
