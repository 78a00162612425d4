"""The MCP server on standard input and output."""

import typer

import worldwright
from api.cli import terminal
from api.cli.options import Adapter, Db, Model

app = typer.Typer()


@app.command("mcp")
def serve_mcp(db: Db = None, model: Model = None, adapter: Adapter = None) -> None:
    """Let your own assistant look at and edit worlds: an MCP server on standard input and output."""
    from api.mcp.server import WorldServer

    with worldwright.Studio(db, model=model, adapter=adapter) as studio:
        terminal.remark(f"Worldwright's MCP server is on standard input and output, for {studio.database}.")
        WorldServer(studio).run()
