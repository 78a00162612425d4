"""How the server is doing, for the editor, load balancers and Prometheus."""

import logging
from typing import Literal

from fastapi import APIRouter, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel

from api.operating.metrics import exposition
from api.operating.warm_up import Health, WarmUp
from api.routes.dependencies import TheStudio
from world_record.errors import StorageError

log = logging.getLogger(__name__)
router = APIRouter(tags=["Server"])


class Ready(BaseModel):
    status: Literal["ready"] = "ready"


@router.get("/health")
async def get_health(request: Request) -> Health:
    """200 as soon as the server answers at all."""
    warm_up: WarmUp = request.app.state.warm_up
    return warm_up.health()


@router.get("/ready")
def get_readiness(request: Request) -> Ready:
    """503 while the server warms up or the database is out of reach. A failed model leaves it ready for the rest."""
    health = request.app.state.warm_up.health()
    for part, stage in (("land", health.land), ("model", health.model)):
        if stage in ("downloading", "warming up") or (part, stage) == ("land", "failed"):
            raise HTTPException(503, f"the {part} is not ready: {stage}")
    try:
        request.app.state.studio.worlds(limit=1)
    except StorageError as error:
        log.warning("Not ready: %s", error)
        raise HTTPException(503, "the database cannot be used; the server's log has the cause") from None
    return Ready()


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def get_metrics(studio: TheStudio) -> Response:
    """This process's, in Prometheus's text format."""
    return Response(exposition(studio), media_type=CONTENT_TYPE_PLAIN_0_0_4)
