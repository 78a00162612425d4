"""Playing and pausing a world, and the way in for live connections."""

from typing import Any

from fastapi import APIRouter, WebSocket

from api.routes.dependencies import TheStudio, TheWorld, WorldId, lane
from api.schemas import WorldSummary

router = APIRouter(prefix="/v1", tags=["Live play"])


@router.post("/worlds/{id}/play", dependencies=[lane("steps")])
def play(studio: TheStudio, world: TheWorld) -> WorldSummary:
    """Runs the world at 15 ticks a second until it is paused or the server stops.

    Watch it, or take an avatar, over the WebSocket at `/v1/worlds/{id}/live`.
    """
    return WorldSummary.of(world.play(), studio.roles())


@router.post("/worlds/{id}/pause")
def pause(studio: TheStudio, world: TheWorld) -> WorldSummary:
    """Answers once the last tick is stored. Viewers stay connected, and still see edits and steps."""
    return WorldSummary.of(world.pause(), studio.roles())


@router.get("/live/schema")
def live_schema() -> dict[str, Any]:
    """JSON Schemas of the WebSocket's messages: those that the `client` sends, and those that the `server` does."""
    from worldwright.live.protocol import REPLY, REQUEST

    return {"client": REQUEST.json_schema(), "server": REPLY.json_schema()}


@router.websocket("/worlds/{id}/live")
async def live(socket: WebSocket, world_id: WorldId) -> None:
    from api.live_connection import LiveConnection

    await LiveConnection(socket, world_id).serve()
