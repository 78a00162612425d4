"""What programs can call today, in the form in which a release's snapshots keep it."""

import dataclasses
import inspect
import pkgutil
import re
import typing
from importlib import import_module
from pathlib import Path

import anyio
import typer
from mcp import Client
from pydantic import BaseModel, TypeAdapter

from api.app import create_app
from api.cli import app
from api.mcp.server import WorldServer
from api.operating.settings import Settings
from worldwright.live import protocol

MODULES = ["worldwright"] + [
    f"worldwright.{name}" for name in ("answers", "backups", "baking", "edits", "environment", "errors", "learning")
]
HANDED_OUT = {
    "connect()": "worldwright.client.server:Server",
    "connect().access": "worldwright.client.access:RemoteAccess",
    "connect().open()": "worldwright.client.world:RemoteWorld",
    "connect().open().camera()": "worldwright.picturing.local:LocalCamera",
    "connect().open().join()": "worldwright.client.session:Session",
    "connect().open().join().view()": "worldwright.client.view:View",
    "Studio.access": "worldwright.access.managing:Access",
    "Studio.budget": "worldwright.access.budget:Budget",
    "World.detached()": "worldwright.simulation.simulation:Simulation",
    "World.land()": "worldwright.streaming.land:Land",
    "World.simulation()": "worldwright.simulation.living:Living",
    "World.step()": "world_record.store.worlds:WorldRow",
    "World.tile()": "compiler.tile:Tile",
}
"""Classes that users hold but never import, by how they come by one. They may move."""
NEEDS = " needs "
"""Marks the one sort of line whose appearance, rather than its loss, breaks a program."""


def library(is_public=lambda member: True):
    """A line for each name, member and argument."""
    named = {path: pkgutil.resolve_name(home) for path, home in HANDED_OUT.items()}
    for module in map(import_module, MODULES):
        named |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    lines = set()
    for path, thing in named.items():
        lines.add(path)
        if inspect.isfunction(thing):
            lines.update(_arguments(path, thing))
        elif inspect.isclass(thing):
            lines.update(_members(path, thing, is_public))
    return sorted(lines)


def _members(path, cls, is_public):
    if issubclass(cls, BaseModel):
        yield from (f"{path}.{name}" for name in cls.model_fields)
        if path.startswith("worldwright.edits."):
            yield from (path + NEEDS + name for name, field in cls.model_fields.items() if field.is_required())
        return
    if issubclass(cls, Exception):
        yield from (f"{path} is {base.__name__}" for base in cls.__mro__[1:-2])
        return
    if path not in HANDED_OUT and inspect.isfunction(cls.__init__) and cls.__name__ != "World":
        yield from _arguments(path, cls.__init__)
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    makers = [base.__init__ for base in cls.__mro__ if inspect.isfunction(base.__init__)]
    fields += re.findall(r"self\.(\w+)", "".join(inspect.getsource(each) for each in makers if _has_source(each)))
    for name in {*dir(cls), *fields}:
        if not name.startswith("_") and is_public(name) and not hasattr(tuple, name):
            yield f"{path}.{name}"
            if inspect.isroutine(member := getattr(cls, name, None)):
                yield from _arguments(f"{path}.{name}", member)


def _has_source(function):
    return Path(function.__code__.co_filename).is_file()


def _arguments(path, function):
    given = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, each in enumerate(given):
        if each.kind is each.VAR_KEYWORD:
            unpacked = typing.get_origin(each.annotation) is typing.Unpack
            keywords = typing.get_args(each.annotation)[0].__annotations__ if unpacked else ["**"]
            yield from (f"{path} takes {keyword}" for keyword in keywords)
        elif each.kind is each.VAR_POSITIONAL:
            yield f"{path} takes *"
        else:
            yield f"{path} takes {each.name}"
            if each.kind is not each.KEYWORD_ONLY:
                yield f"{path} takes {each.name} at {place}"
            if each.default is each.empty:
                yield path + NEEDS + each.name


def command_line():
    """A line for each command, argument, flag, choice and setting."""
    return sorted(
        {*_command("worldwright", typer.main.get_command(app))} | {f"setting {name}" for name in Settings.model_fields}
    )


def _command(path, command):
    yield path
    for place, argument in enumerate(each for each in command.params if each.param_type_name == "argument"):
        yield f"{path} takes argument {place}"
        if argument.required:
            yield f"{path}{NEEDS}argument {place}"
    for option in (each for each in command.params if each.param_type_name == "option"):
        for flag in (*option.opts, *option.secondary_opts):
            yield f"{path} takes {flag}" + ("" if option.is_flag else " VALUE")
        hint = typing.get_type_hints(command.callback).get(option.name)
        yield from (f"{path} takes {option.opts[0]} {choice}" for choice in _choices(hint))
        if option.envvar:
            yield f"{path} reads {option.envvar}"
        if option.required:
            yield path + NEEDS + option.opts[0]
    for name, inner in getattr(command, "commands", {}).items():
        yield from _command(f"{path} {name}", inner)


def _choices(hint):
    inner = typing.get_args(hint)
    return inner if typing.get_origin(hint) is typing.Literal else [each for part in inner for each in _choices(part)]


def openapi(studio):
    return create_app(studio).openapi()


def messages(studio):
    """The JSON schemas of MCP's tools and the WebSocket's messages, under what is taken and what is sent."""

    async def list_tools():
        async with Client(WorldServer(studio)) as client:
            return (await client.list_tools()).tools

    found = {"takes": {f"tool {tool.name}": tool.input_schema for tool in anyio.run(list_tools)}, "sends": {}}
    for model in vars(protocol).values():
        if inspect.isclass(model) and issubclass(model, BaseModel) and "type" in model.model_fields:
            way = "takes" if model.model_config.get("extra") == "forbid" else "sends"
            found[way][f"message {model.model_fields['type'].default}"] = TypeAdapter(model).json_schema()
    return found
