"""The REST application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version

import anyio
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from api.access.door import Door
from api.access.guard import Guard
from api.access.quotas import Quotas
from api.openapi import complete_openapi
from api.operating.requests import RequestLog
from api.operating.settings import Settings
from api.operating.warm_up import WarmUp
from api.problems import answer_errors_with_problems, documented
from api.routes import (
    access,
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
    server,
    session,
    simulation,
    streaming,
    worlds,
)
from api.routes.dependencies import LANE_WIDTHS
from worldwright.hosting import Hosting
from worldwright.studio import Studio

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
    session,
    access,
    server,
    mcp,
    page,
)
SPARE_THREADS = 32
"""For the quick requests, which wait in no lane."""
DESCRIPTION = """Edit endless game worlds in plain language.

Make a world, look at its `view.png`, then send it `commands` or typed `edits`. Space is in metres: x east, y north,
sea level 0, headings clockwise from north. Errors are RFC 9457 problem documents."""


def create_app(studio: Studio, settings: Settings | None = None, *, warm_up: bool = False) -> FastAPI:
    """With `warm_up`, the kernels and the model load in the background while requests are already served."""
    settings = settings or Settings.model_construct()
    door, quotas, warming = Door(studio, settings), Quotas(settings), WarmUp(studio)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.lanes = {name: anyio.Semaphore(width) for name, width in LANE_WIDTHS.items()}
        anyio.to_thread.current_default_thread_limiter().total_tokens = sum(LANE_WIDTHS.values()) + SPARE_THREADS
        if warm_up:
            warming.start()
        Hosting(studio).stand_by()
        yield
        await anyio.to_thread.run_sync(Hosting(studio).stop_play)

    app = FastAPIOffline(  # FastAPI's own /docs would load its scripts from another host
        title="Worldwright",
        version=version("worldwright"),
        description=DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,
        static_url="/docs/files",
        generate_unique_id_function=lambda route: route.name,
    )
    app.openapi = partial(complete_openapi, app)  # type: ignore[method-assign]
    app.state.studio, app.state.door, app.state.quotas, app.state.warm_up = studio, door, quotas, warming
    app.add_middleware(Guard, app.routes, studio, settings, door, quotas)
    app.add_middleware(RequestLog)
    answer_errors_with_problems(app)
    failures = documented("4XX", "The request is at fault.") | documented("5XX", "The database or a model failed.")
    for routes in ROUTES:
        app.include_router(routes.router, responses=failures)
    return app
