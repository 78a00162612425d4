"""Running the server, and finding out why it does not."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import worldwright
from api.cli import terminal
from api.cli.options import Adapter, Config, Db, Engine, Model, PlannerModel

app = typer.Typer()


def _flag(panel: str, metavar: str | None, text: str, default: str | bool = False) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=default, rich_help_panel=panel)


def _access(metavar: str | None, text: str, default: str | bool = False) -> Any:
    return _flag("Access and logs", metavar, text, default)


def _limit(text: str, default: str) -> Any:
    return _flag("Limits", "N", text, default)


Host = Annotated[str | None, typer.Option(help="Beyond loopback it needs tokens.", show_default="127.0.0.1")]
Port = Annotated[int | None, typer.Option(help="0 picks a free one.", show_default="8000")]


@app.command()
def serve(
    context: typer.Context,
    host: Host = None,
    port: Port = None,
    db: Db = None,
    config: Config = None,
    model: Model = None,
    adapter: Adapter = None,
    planner_model: PlannerModel = None,
    kinds: Annotated[Path | None, typer.Option(metavar="FILE", help="Kinds to add first, as YAML.")] = None,
    engine: Engine = "learned",
    access: Annotated[
        Literal["auto", "tokens", "open"] | None, _access(None, "auto asks for tokens once one has been made.", "auto")
    ] = None,
    public_url: Annotated[str | None, _access("URL", "The address that people open, behind a proxy.")] = None,
    tls_cert: Annotated[Path | None, _access("FILE", "A PEM certificate, to serve HTTPS.")] = None,
    tls_key: Annotated[Path | None, _access("FILE", "Its key.")] = None,
    log_level: Annotated[str | None, _access("LEVEL", "debug, info, warning or error.")] = None,
    log_format: Annotated[str | None, _access("FORMAT", "json or text.")] = None,
    requests_per_minute: Annotated[int | None, _limit("For each person; 0 is no limit.", "12000 with tokens")] = None,
    connections: Annotated[int | None, _limit("Requests and WebSockets at once.", "1000")] = None,
    connections_per_person: Annotated[int | None, _limit("The same, with tokens.", "200")] = None,
    body_mb: Annotated[int | None, _limit("A request's body.", "4")] = None,
    upload_mb: Annotated[int | None, _limit("An import's or an archive's.", "256")] = None,
    cache_mb: Annotated[int | None, _limit("Memory for compiled land.", "128")] = None,
    model_timeout: Annotated[float | None, _limit("Seconds for each of three attempts.", "30")] = None,
    model_calls_per_day: Annotated[int | None, _limit("To hosted models.", "5000")] = None,
    model_tokens_per_day: Annotated[int | None, _limit("Of hosted models.", "20 million")] = None,
) -> None:
    """Serve the editor, the REST API and MCP.

    Each flag is also a setting: --cache-mb is WORLDWRIGHT_CACHE_MB in the environment, and cache_mb in the file.
    """
    # Before numpy loads. Between two live ticks its spare threads would spin, at a cost of half a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from api import server
    from api.operating.settings import settings_with

    settings = settings_with(**{name: value for name, value in context.params.items() if name != "config"})
    with worldwright.Studio(**settings.for_studio()) as studio:
        if settings.kinds:
            studio.add_kinds(settings.kinds.read_bytes())
        server.serve(studio, settings)


@app.command()
def doctor(
    host: Host = None,
    port: Port = None,
    db: Db = None,
    config: Config = None,
    model: Model = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, one finding a line.")] = False,
) -> None:
    """Check the install and the settings, and say what to do about each fault.

    It downloads nothing and calls no model. The exit status is 1 if something must be fixed.
    """
    from api.operating.doctor import examine
    from api.operating.settings import settings_with

    is_sound = True
    for finding in examine(settings_with(host=host, port=port, db=db, model=model)):
        is_sound &= finding.verdict != "fail"
        line = f"{finding.verdict:<5} {finding.subject:<10} {terminal.printable(finding.detail)}"
        print(finding.model_dump_json() if as_json else line, flush=True)
    if not is_sound:
        raise typer.Exit(1)
