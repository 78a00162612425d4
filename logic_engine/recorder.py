"""Writes recordings."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from logic_engine.schema import Schema
from logic_engine.state import NO_ACTION, CellMap, Ints, State, cells_of


def state_document(schema: Schema, state: State, names: Sequence[int | str], with_map: bool = True) -> dict[str, Any]:
    """The `map`, `entities` and `inputs` of a tick line."""
    document: dict[str, Any] = {}
    if with_map and schema.map:
        document["map"] = dict(zip(schema.map, _layers(state.terrain), strict=True))
    kinds, columns = list(schema.kinds), schema.columns
    rows = zip(names, state.kinds.tolist(), state.xy.tolist(), state.fields.tolist(), strict=True)
    document["entities"] = [
        {"id": name, "kind": kinds[kind], "x": x, "y": y}
        | {columns[column].name: columns[column].label(fields[column]) for column in schema.kind_columns[kind]}
        for name, kind, (x, y), fields in rows
    ]
    if schema.inputs:
        inputs = zip(schema.input_columns, state.inputs, strict=True)
        document["inputs"] = {column.name: column.label(value) for column, value in inputs}
    return document


def write_recording(path: Path, schema: Schema, episodes: Iterable[Iterable[tuple[State, Ints]]]) -> None:
    """Each episode is its states in order, each with the actions taken from it. Maps must be bounded."""
    with path.open("w", encoding="utf-8") as file:
        print(as_line({"schema": schema.model_dump(exclude=set() if schema.inputs else {"inputs"})}), file=file)
        for episode, ticks in enumerate(episodes):
            written: CellMap | None = None
            for tick, (state, actions) in enumerate(ticks):
                names = state.ids.tolist()
                body = state_document(schema, state, names, with_map=state.terrain is not written)
                acting = zip(names, actions.tolist(), strict=True)
                taken = {name: schema.actions[action] for name, action in acting if action != NO_ACTION}
                print(as_line({"episode": episode, "tick": tick, **body, "actions": taken}), file=file)
                written = state.terrain


def as_line(document: Mapping[str, Any]) -> str:
    return json.dumps(document, separators=(",", ":"))


def _layers(terrain: CellMap) -> Any:
    if terrain.size is None:
        raise ValueError("a recording cannot hold an endless map: cut a GridMap out of it")
    width, height = terrain.size
    return np.asarray(terrain.read(cells_of(terrain.size))).T.reshape(-1, height, width).tolist()
