"""The server's engine, run on what a client knows: its own avatar acts, and nobody else does."""

import base64
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logic_engine.state import Engine, GridMap, Ints, State
from logic_engine.world.schema import SCHEMA, Action, Field, Ground, Mode, Structure
from world_record.geometry import cell_of
from worldwright.client.view import View
from worldwright.live.controls import Controls
from worldwright.live.protocol import BODY_FIELDS, SQUARE_M

_SQUARE_SHAPE = (SQUARE_M, SQUARE_M, len(SCHEMA.map))
_WALL = (Ground.DRY, Structure.SOLID)


class KnownCells:
    """The squares that the server has sent. Beyond them all is wall, so a forecast never walks into the unknown."""

    size = None

    def __init__(self, squares: Mapping[str, str]) -> None:
        places = np.array([key.split(",") for key in squares], np.int64)
        self._corner = places.min(axis=0) * SQUARE_M
        corners = places * SQUARE_M - self._corner
        width, height = corners.max(axis=0) + SQUARE_M
        layers = np.full((height, width, len(_WALL)), _WALL, np.int8)
        for (x, y), encoded in zip(corners, squares.values(), strict=True):
            square = np.frombuffer(base64.b64decode(encoded), np.int8).reshape(_SQUARE_SHAPE)
            layers[y : y + SQUARE_M, x : x + SQUARE_M] = square
        self._grid = GridMap(layers.transpose(2, 0, 1))

    def read(self, cells: Ints) -> NDArray[np.integer]:
        values = self._grid.read(cells - self._corner)
        return np.where(values < 0, _WALL, values)

    def with_cells(self, cells: Ints, values: Ints) -> "KnownCells":
        raise TypeError("only edits change the map")


class Forecast:
    def __init__(self, engine: Engine, start: View, controls: Controls) -> None:
        self.start, self.controls = start, controls.copy()
        self.ticks = 0
        self._engine = engine
        by_cell = {}
        # The engine takes one body a cell, and sleepers may have been put on top of each other.
        for each in sorted(start.tables["creatures"].values(), key=lambda each: each["id"] == start.avatar):
            if "body" in each:
                by_cell[cell_of(each["at"], 1)] = each
        self._living = {each["body"]["number"]: each for each in by_cell.values()}
        self._own = next((number for number, each in self._living.items() if each["id"] == start.avatar), -1)
        fields = [[each["body"][name] for name in BODY_FIELDS] for each in by_cell.values()]
        self._state = State(
            np.array(list(self._living), np.int64),
            np.zeros(len(fields), np.int64),
            np.array(list(by_cell), np.int64).reshape(-1, 2),
            np.array(fields, np.int64).reshape(-1, len(Field)),
            KnownCells(start.tables["cells"]),
        )

    @property
    def is_over(self) -> bool:
        """Whether the avatar is dead."""
        return self._own not in self._state.ids

    def step(self) -> None:
        state = self._state
        actions = np.full(len(state), Action.WAIT, np.int64)
        for row in np.flatnonzero((state.ids == self._own) & (state.fields[:, Field.PROGRESS] == 0)):
            actions[row] = self.controls.take()
        if len(state):
            self._state = self._engine.step(state, actions).state
        self.ticks += 1

    def view(self) -> View:
        state, start = self._state, self.start
        rows = dict(zip(state.ids.tolist(), zip(state.xy.tolist(), state.fields.tolist(), strict=True), strict=True))
        changed = {
            each["id"]: _moved(each, *rows[number]) if number in rows else _dead(each)
            for number, each in self._living.items()
        }
        tables = {**start.tables, "creatures": {**start.tables["creatures"], **changed}}
        return replace(start, tick=start.tick + self.ticks, tables=tables, predicted=True)


def _moved(creature: dict[str, Any], cell: list[int], fields: list[int]) -> dict[str, Any]:
    before, attributes = creature["body"], dict(creature["attributes"])
    has_moved = tuple(cell) != cell_of(creature["at"], 1)
    if has_moved or fields[Field.FACING] != before["facing"]:
        attributes["heading"] = 90.0 * fields[Field.FACING]
    attributes["health"] -= before["health"] - fields[Field.HEALTH]
    return creature | {
        "at": [cell[0] + 0.5, cell[1] + 0.5] if has_moved else creature["at"],
        "attributes": attributes,
        "animation": Mode(fields[Field.MODE]).name.lower(),
        "body": before | dict(zip(BODY_FIELDS, fields, strict=True)),
    }


def _dead(creature: dict[str, Any]) -> dict[str, Any]:
    without_body = {name: value for name, value in creature.items() if name != "body"}
    return without_body | {"attributes": creature["attributes"] | {"health": 0.0}, "animation": "dead"}
