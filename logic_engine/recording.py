"""Reads recordings: JSON Lines, the schema first, then one line a tick."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from logic_engine.schema import Column, Range, Schema
from logic_engine.state import NO_ACTION, CellMap, GridMap, Ints, NoMap, State, Transition
from world_record.errors import InputError, describe_faults

Name = int | str
MAX_COORDINATE = 2**30


class Line(NamedTuple):
    """One tick. `state.ids` rank the `names`, which are the ids as the file spells them."""

    number: int
    episode: Name
    tick: int
    names: list[Name]
    state: State
    actions: Ints


class _FaultError(Exception):
    """Something wrong within a line; whoever knows the line's number reports it."""


class Recording:
    """Reads a file line by line. With `expected`, the file must have that schema."""

    def __init__(self, path: Path, expected: Schema | None = None) -> None:
        self.path = path
        self.warnings: dict[str, int] = {}  # what was let pass, and the first line where
        self._documents = self._read_documents()
        self.schema = self._read_schema(expected)
        self._kinds = {
            kind: (index, [(column, _reader(self.schema.columns[column])) for column in columns])
            for index, (kind, columns) in enumerate(zip(self.schema.kinds, self.schema.kind_columns, strict=True))
        }
        self._blank_fields = [column.low for column in self.schema.columns]
        self._action = _reader(Column("action", self.schema.actions))
        self._inputs = [_reader(column) for column in self.schema.input_columns]

    def __iter__(self) -> Iterator[Line]:
        maps: dict[Name, CellMap] = {}
        terrain: CellMap | None = None
        for number, document in self._documents:
            try:
                episode, tick = _name(document, "episode"), _whole(document, "tick")
                terrain = maps[episode] = self._map(document.get("map"), maps.get(episode, terrain))
                yield Line(number, episode, tick, *self._entities(document, terrain, number))
            except _FaultError as fault:
                raise self._error(number, fault) from None

    def transitions(self) -> Iterator[tuple[Line, Transition]]:
        """Each step from one line to the next of its episode, with that next line."""
        latest: dict[Name, Line] = {}
        for line in self:
            before, latest[line.episode] = latest.get(line.episode), line
            if before and line.tick != before.tick + 1:
                self.warnings.setdefault("a tick does not follow the one before it; that step is left out", line.number)
            elif before:
                known = dict(zip(map(str, before.names), before.state.ids.tolist(), strict=True))
                ids = np.array([known.get(str(name), -1 - row) for row, name in enumerate(line.names)], np.int64)
                yield line, Transition(before.state, before.actions, replace(line.state, ids=ids))

    def _error(self, number: int, fault: object) -> InputError:
        return InputError(f"{self.path}, line {number}: {fault}")

    def _read_documents(self) -> Iterator[tuple[int, dict[str, Any]]]:
        with self.path.open("rb") as file:
            is_wide = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # as PowerShell's > writes
            lines: Iterable[bytes] = file.read().decode("utf-16", "replace").encode().split(b"\n") if is_wide else file
            for number, line in enumerate(lines, 1):
                try:
                    if not (text := line.decode().lstrip("\ufeff").strip()):
                        continue
                    document = json.loads(text)
                except UnicodeDecodeError:
                    raise self._error(number, "this is not UTF-8 text") from None
                except (ValueError, RecursionError) as error:
                    cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
                    raise self._error(number, f"not one whole JSON object ({cause})") from None
                if not isinstance(document, dict):
                    raise self._error(number, f"expected a JSON object, not {_shown(document)}")
                yield number, document

    def _read_schema(self, expected: Schema | None) -> Schema:
        number, document = next(self._documents, (1, {}))
        if "schema" not in document:
            raise self._error(number, 'a recording starts with {"schema": ...}')
        try:
            schema = Schema.model_validate(document["schema"])
        except ValidationError as error:
            raise self._error(number, f"bad schema: {describe_faults(error.errors())}") from None
        for part in Schema.model_fields:
            if expected and getattr(schema, part) != getattr(expected, part):
                raise self._error(number, f"the schema differs in `{part}` from the one that was trained on")
        return expected or schema

    def _map(self, given: object, previous: CellMap | None) -> CellMap:
        if not isinstance(given, dict | None):
            raise _FaultError("`map` must be an object with rows for each layer")
        if unknown := [name for name in given or () if name not in self.schema.map]:
            raise _FaultError(f"the schema has no map layer {_shown(unknown[0])}")
        if not self.schema.map:
            return NoMap()
        if not given and previous:
            return previous
        layers = []
        for index, (name, values) in enumerate(self.schema.map.items()):
            if given and name in given:
                layers.append(_layer(name, given[name], len(values)))
            elif isinstance(previous, GridMap):
                layers.append(previous.layers[index])
            else:
                raise _FaultError(f"the map layer {_shown(name)} is missing, and no earlier line gave it")
        if len({layer.shape for layer in layers}) > 1:
            raise _FaultError("the map's layers differ in size")
        return GridMap(np.array(layers))

    def _entities(self, document: dict[str, Any], terrain: CellMap, number: int) -> tuple[list[Name], State, Ints]:
        entities, actions, inputs = document.get("entities"), document.get("actions") or {}, document.get("inputs", {})
        if not isinstance(entities, list) or not all(isinstance(entity, dict) for entity in entities):
            raise _FaultError("`entities` must be a list of objects")
        if not isinstance(actions, dict) or not isinstance(inputs, dict):
            raise _FaultError("`actions` and `inputs` must be objects")
        names = [_name(entity, "id") for entity in entities]
        keys = [str(name) for name in names]
        if len(listed := set(keys)) < len(keys):
            raise _FaultError(f"two entities have the id {next(key for key in keys if keys.count(key) > 1)[:40]}")
        if not listed.issuperset(actions):
            self.warnings.setdefault("an action belongs to no listed entity and is ignored", number)
        rows = []
        for key, entity in zip(keys, entities, strict=True):
            try:
                action = NO_ACTION if actions.get(key) is None else self._action({"action": actions[key]})
                rows.append([action, *self._entity(entity, terrain.size)])
            except _FaultError as fault:
                raise _FaultError(f"entity {key[:40]}: {fault}") from None
        table = np.array(rows, np.int64).reshape(len(rows), 4 + len(self._blank_fields))
        ranks = np.empty(len(names), np.int64)
        ranks[sorted(range(len(names)), key=lambda row: (isinstance(names[row], str), names[row]))] = range(len(names))
        outside = tuple(read(inputs) for read in self._inputs)
        return names, State(ranks, table[:, 1], table[:, 2:4], table[:, 4:], terrain, outside), table[:, 0]

    def _entity(self, entity: dict[str, Any], size: tuple[int, int] | None) -> list[int]:
        kind = entity.get("kind")
        if not isinstance(kind, str) or kind not in self._kinds:
            raise _FaultError(f"`kind` is {_shown(kind)}, which is not one of {_shown(list(self._kinds))}")
        x, y = _whole(entity, "x"), _whole(entity, "y")
        if size and not (0 <= x < size[0] and 0 <= y < size[1]):
            raise _FaultError(f"({x}, {y}) is outside the map, which is {size[0]} wide and {size[1]} high")
        if max(abs(x), abs(y)) > MAX_COORDINATE:
            raise _FaultError(f"x and y may reach ±{MAX_COORDINATE:,}")
        index, readers = self._kinds[kind]
        fields = self._blank_fields.copy()
        for column, read in readers:
            fields[column] = read(entity)
        return [index, x, y, *fields]


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 120 else f"{text[:120]}…"


def _present(holder: dict[str, Any], key: str) -> Any:
    if key not in holder:
        raise _FaultError(f"`{key}` is missing")
    return holder[key]


def _whole(holder: dict[str, Any], key: str) -> int:
    value = _present(holder, key)
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise _FaultError(f"`{key}` must be a whole number, not {_shown(value)}")


def _name(holder: dict[str, Any], key: str) -> Name:
    return value if isinstance(value := holder.get(key), str) else _whole(holder, key)


def _reader(column: Column) -> Callable[[dict[str, Any]], int]:
    name, low, high = column.name, column.low, column.high
    indexes = {} if isinstance(column.values, Range) else {label: index for index, label in enumerate(column.values)}

    def read_number(holder: dict[str, Any]) -> int:
        if not low <= (value := _whole(holder, name)) <= high:
            raise _FaultError(f"`{name}` is {_shown(value)}, outside its range of {low} to {high}")
        return value

    def read_choice(holder: dict[str, Any]) -> int:
        if isinstance(value := _present(holder, name), list | dict) or value not in indexes:
            raise _FaultError(f"`{name}` is {_shown(value)}, which is not one of {_shown(column.values)}")
        return indexes[value]

    return read_number if isinstance(column.values, Range) else read_choice


def _layer(name: str, rows: Any, value_count: int) -> NDArray[np.int16]:
    try:
        layer = np.array(rows)
    except ValueError:
        raise _FaultError(f"the rows of the map layer {_shown(name)} differ in length") from None
    if layer.ndim != 2 or not layer.size or layer.dtype.kind not in "biuf":
        raise _FaultError(f"the map layer {_shown(name)} must be rows of indexes into its values")
    if (wrong := ~((layer >= 0) & (layer < value_count) & (layer == layer.round()))).any():
        y, x = np.argwhere(wrong)[0]
        raise _FaultError(f"the map layer {_shown(name)} has {layer[y, x]} at ({x}, {y}); use 0 to {value_count - 1}")
    return layer.astype(np.int16)
