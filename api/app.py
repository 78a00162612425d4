"""The REST application."""

import gc
import logging
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

import anyio
from fastapi import FastAPI

from api.body_limit import BodyLimit
from api.problems import Problem, answer_errors_with_problems, documented
from api.routes import (
    changes,
    exchange,
    history,
    kinds,
    land,
    live,
    mcp,
    meshes,
    page,
    pictures,
    places,
    simulation,
    streaming,
    worlds,
)
from api.routes.dependencies import LANE_WIDTHS
from api.schemas import Health
from world_record.errors import WorldwrightError
from worldwright.studio import Studio

log = logging.getLogger(__name__)

ROUTES = (
    worlds,
    changes,
    history,
    land,
    places,
    meshes,
    pictures,
    exchange,
    simulation,
    live,
    streaming,
    kinds,
    mcp,
    page,
)
SPARE_THREADS = 32
"""For the quick requests, which wait in no lane."""
DESCRIPTION = """Edit endless game worlds in plain language.

Make a world, look at its `view.png`, then send it `commands` or typed `edits`. Space is in metres: x east, y north,
sea level 0, headings clockwise from north. Errors are RFC 9457 problem documents."""


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        schema = Problem.model_json_schema(ref_template="#/components/schemas/{model}")
        document["components"]["schemas"] |= schema.pop("$defs") | {Problem.__name__: schema}
        return document


def create_app(studio: Studio, *, warm_up: bool = False) -> FastAPI:
    """With `warm_up`, the kernels and the model load in the background while requests are already served."""
    health = Health()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.lanes = {name: anyio.Semaphore(width) for name, width in LANE_WIDTHS.items()}
        anyio.to_thread.current_default_thread_limiter().total_tokens = sum(LANE_WIDTHS.values()) + SPARE_THREADS
        if warm_up:
            for part, load in (("land", studio.warm_up_land), ("model", studio.warm_up_model)):
                threading.Thread(target=_warm_up, args=(health, part, load), daemon=True).start()
        yield
        await anyio.to_thread.run_sync(studio.stop_play)  # here, since after a SIGTERM nothing later runs

    app = _App(
        title="Worldwright",
        version=version("worldwright"),
        description=DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.studio = studio
    app.add_middleware(BodyLimit)
    answer_errors_with_problems(app)
    failures = documented("4XX", "The request is at fault.") | documented("5XX", "The database or a model failed.")
    for routes in ROUTES:
        app.include_router(routes.router, responses=failures)

    @app.get("/health", tags=["Server"])
    async def get_health() -> Health:
        return health

    return app


def _warm_up(health: Health, part: str, load: Callable[[], None]) -> None:
    setattr(health, part, "warming up")
    try:
        load()
    except Exception as error:
        setattr(health, part, "failed")
        log.warning("The %s is not ready: %s", part, error, exc_info=not isinstance(error, WorldwrightError))
    else:
        gc.freeze()  # or each full collection walks all of torch and numba, and a live world misses two ticks
        setattr(health, part, "ready")
