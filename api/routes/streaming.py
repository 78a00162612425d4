"""Telling the server where viewers are going, so that the land is ready when they arrive."""

from typing import Annotated

from fastapi import APIRouter, Body

from api.routes.dependencies import TheStudio, TheWorld
from worldwright.streaming.horizons import Viewer
from worldwright.streaming.streamer import StreamingState, ViewerState
from worldwright.studio import Studio

router = APIRouter(prefix="/v1/worlds/{id}", tags=["Streaming"])


@router.put("/viewers/{name}")
def put_viewer(
    studio: TheStudio,
    world: TheWorld,
    name: str,
    viewer: Annotated[Viewer, Body(examples=[{"position": [0, 0], "heading": 90, "speed": 30}])],
) -> ViewerState:
    """Adds or moves a viewer. Send it about once a second; one that is silent for a minute is forgotten."""
    return world.watch(_own(studio, name), **dict(viewer))


@router.delete("/viewers/{name}", status_code=204)
def delete_viewer(studio: TheStudio, world: TheWorld, name: str) -> None:
    """Stops keeping land ready for that viewer."""
    world.leave(_own(studio, name))


@router.get("/streaming")
def streaming_state(world: TheWorld) -> StreamingState:
    """What is ready and what is pending for each viewer, and the memory in use."""
    return world.streaming()


def _own(studio: Studio, name: str) -> str:
    """So that nobody moves or removes another person's viewer."""
    return name if studio.caller.name is None else f"{studio.caller.name}/{name}"
