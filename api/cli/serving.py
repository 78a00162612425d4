"""Running the server."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import worldwright
from api.cli.options import Adapter, Db, Engine, Model, PlannerModel

if TYPE_CHECKING:
    pass

app = typer.Typer()


@app.command()
def serve(
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    db: Db = None,
    model: Model = None,
    adapter: Adapter = None,
    planner_model: PlannerModel = None,
    kinds: Annotated[Path | None, typer.Option(metavar="FILE", help="Kinds to add first, as YAML.")] = None,
    cache_mb: Annotated[int | None, typer.Option(min=16, help="Memory for compiled land.", show_default="128")] = None,
    engine: Engine = "learned",
) -> None:
    """Serve the REST API. An empty database gets a first world."""
    # Before numpy loads. Between two live ticks its spare threads would spin, at a cost of half a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from api import server

    with worldwright.Studio(
        db, model=model, adapter=adapter, planner_model=planner_model, cache_mb=cache_mb, engine=engine
    ) as studio:
        if kinds:
            studio.add_kinds(kinds.read_bytes())
        server.serve(studio, host, port)
