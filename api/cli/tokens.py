"""`worldwright tokens`: people, and their roles in worlds."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

import worldwright
from api.cli import terminal
from api.cli.options import AsJson, Config, Db
from world_record.errors import InputError
from worldwright.access.caller import EVERY_WORLD, Rank, Role

if TYPE_CHECKING:
    from worldwright.studio import Studio

app = typer.Typer(no_args_is_help=True, help="Make and revoke tokens, and give people roles in worlds.")

Person = Annotated[str, typer.Argument(metavar="NAME", help="A person, or a program. History names them as authors.")]
WorldOrAll = Annotated[str, typer.Argument(metavar="WORLD", help="A world's id or name, or '*' for every world.")]


@app.command()
def new(
    name: Person,
    rank: Annotated[
        Rank, typer.Option(help="A guest has only roles, a member may make worlds, and an admin owns them all.")
    ] = "member",
    world: Annotated[
        list[str] | None, typer.Option("--world", metavar="WORLD", help="Give a role there; '*' is every world.")
    ] = None,
    role: Annotated[Role | None, typer.Option(help="The role for --world.", show_default="editor")] = None,
    days: Annotated[float | None, typer.Option(help="Let it expire after so many.")] = None,
    db: Db = None,
    config: Config = None,
) -> None:
    """Make a token and print it. From the first one on, the server asks everybody for one."""
    if role and not world:
        raise InputError("--role needs --world: a world's id or name, or '*' for every world")
    with worldwright.Studio(db) as studio:
        world_ids, is_first = [_world_id(studio, each) for each in world or ()], not studio.access.tokens()
        issued = studio.access.issue(name, rank=rank, days=days)
        for world_id in world_ids:
            studio.access.grant(issued.name, world_id, role or "editor")
        has_roles = rank == "admin" or any(grant.name == issued.name for grant in studio.access.grants())
    print(issued.token, flush=True)
    terminal.remark(f"That is {issued.name}'s token ({rank}, id {issued.id}). It cannot be shown again.")
    terminal.remark("Paste it into the editor, or send it as the header Authorization: Bearer TOKEN")
    if not has_roles:
        terminal.remark("It opens no world yet. Give a role with: worldwright tokens grant NAME WORLD editor")
    if is_first:
        terminal.remark("From now on, a server on this database asks for a token, on loopback too.")


@app.command("list")
def list_tokens(as_json: AsJson = False, db: Db = None, config: Config = None) -> None:
    """List the tokens, without their secrets, and their people's roles."""
    with worldwright.Studio(db) as studio:
        tokens, grants = studio.access.tokens(), studio.access.grants()
        titles = {world.id: f"{world.name} ({world.id})" for world in studio.worlds()} | {EVERY_WORLD: "every world"}
    rows = []
    for token in tokens:
        held = {grant.world: grant.role for grant in grants if grant.name == token.name and grant.world in titles}
        if as_json:
            print(json.dumps(token.model_dump(mode="json") | {"roles": held}))
        roles = ", ".join(f"{role} of {titles[world]}" for world, role in held.items())
        until = f" until {token.expires_at:%Y-%m-%d}" if token.expires_at and token.state == "active" else ""
        rows.append((token.id, token.name, token.rank, token.state + until, "all" if token.rank == "admin" else roles))
    if not as_json:
        empty = "No tokens, so the server is open on loopback. Make one with: worldwright tokens new NAME"
        terminal.print_table(("id", "name", "rank", "state", "roles"), rows, empty)


@app.command()
def grant(name: Person, world: WorldOrAll, role: Role, db: Db = None, config: Config = None) -> None:
    """Give a person a role in a world, in place of the one they had."""
    with worldwright.Studio(db) as studio:
        granted = studio.access.grant(name, _world_id(studio, world), role)
    terminal.remark(f"{granted.name} is now {role} of {_title(world)}.")


@app.command()
def withdraw(name: Person, world: WorldOrAll, db: Db = None, config: Config = None) -> None:
    """Take a person's role in a world away."""
    with worldwright.Studio(db) as studio:
        world_id = _world_id(studio, world)
        studio.access.withdraw(name, world_id)
        kept = [grant.role for grant in studio.access.grants(world_id) if grant.name == name]
    rest = f" They are still {kept[0]} of every world." if kept else ""
    terminal.remark(f"{terminal.printable(name)}'s role in {_title(world)} is withdrawn.{rest}")


@app.command()
def revoke(
    id_or_name: Annotated[str, typer.Argument(help="A token's id, or a person's name for all of theirs.")],
    db: Db = None,
    config: Config = None,
) -> None:
    """End a token. A running server refuses it at once, and closes its connections."""
    with worldwright.Studio(db) as studio:
        for token in studio.access.revoke(id_or_name):
            terminal.remark(f"{token.name}'s token {token.id} is revoked.")


def _world_id(studio: "Studio", id_or_name: str) -> str:
    return id_or_name if id_or_name == EVERY_WORLD else studio.open(id_or_name).id


def _title(world: str) -> str:
    return "every world" if world == EVERY_WORLD else terminal.printable(world)
