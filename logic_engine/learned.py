"""The learned engine: tokenizer, network and selector, and the folder that holds one."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError

from logic_engine.heads import FIRST_CHANGE, GONE, MOVE, Heads
from logic_engine.network import Shape, Weights, predict
from logic_engine.schema import FIRST_FIELD, KIND, Schema
from logic_engine.selector import select
from logic_engine.state import Ints, State, Step, Tie
from logic_engine.survey import Survey
from logic_engine.tokenizer import Tokenizer
from logic_engine.vocabulary import Vocabulary
from world_record.errors import InputError

WEIGHTS_FILE = "engine.safetensors"


class Blueprint(BaseModel, frozen=True):
    """All of an engine but its numbers. It lies in the weights' file, so that the two cannot come apart."""

    format: Literal[1] = 1
    game: Schema
    survey: Survey
    shape: Shape


def write_tensors(path: Path, blueprint: Blueprint, tensors: Weights) -> None:
    """Replaces the file in one move, so that an interruption leaves the old one whole."""
    unfinished = path.with_suffix(".partial")
    unfinished.write_bytes(_serialised(blueprint, tensors))
    unfinished.replace(path)


def read_tensors(path: Path) -> tuple[Blueprint, dict[str, torch.Tensor]]:
    if not path.is_file():
        raise InputError(f"{path.parent} has no {path.name}; `worldwright engine train` writes one")
    try:
        tensors = safetensors.torch.load(path.read_bytes())
        return Blueprint.model_validate_json(tensors.pop("blueprint").numpy().tobytes()), tensors
    except (SafetensorError, KeyError, ValidationError):
        raise InputError(f"{path} is damaged, or is not from this version of Worldwright") from None


def _serialised(blueprint: Blueprint, tensors: Weights) -> bytes:
    text = torch.frombuffer(bytearray(blueprint.model_dump_json().encode()), dtype=torch.uint8)
    return safetensors.torch.save({"blueprint": text, **{name: tensor.detach() for name, tensor in tensors.items()}})


class LearnedEngine:
    """It keeps nothing between steps, so threads and worlds may share one."""

    def __init__(self, blueprint: Blueprint, vocabulary: Vocabulary, weights: Weights) -> None:
        self.blueprint, self.schema, self.weights = blueprint, blueprint.game, weights
        self.tokenizer = Tokenizer(self.schema, blueprint.survey, vocabulary)
        self.heads = Heads(self.schema, blueprint.survey)
        self.apart = np.zeros((len(self.schema.kinds),) * 2, np.bool_)
        for first, second in blueprint.survey.apart:
            self.apart[first, second] = self.apart[second, first] = True
        is_layer = self.heads.attributes >= self.schema.first_layer
        self.heads_of = np.ones((len(self.tokenizer.has), self.heads.count), np.bool_)
        """Which heads each kind has: the schema's mask. The last kind is the map cell."""
        self.heads_of[:-1, FIRST_CHANGE:] = self.tokenizer.has[:-1, self.heads.attributes] & ~is_layer
        self.heads_of[-1] = [False, False, *is_layer]
        self.digest = hashlib.sha256(_serialised(blueprint, self._tensors())).hexdigest()

    @classmethod
    def load(cls, folder: Path) -> Self:
        blueprint, tensors = read_tensors(Path(folder) / WEIGHTS_FILE)
        vocabulary = Vocabulary(*(tensors.pop(f"vocabulary.{name}").long().numpy() for name in Vocabulary._fields))
        return cls(blueprint, vocabulary, tensors)

    def save(self, folder: Path) -> None:
        write_tensors(folder / WEIGHTS_FILE, self.blueprint, self._tensors())

    def _tensors(self) -> Weights:
        vocabulary = self.tokenizer.vocabulary._asdict().items()
        return {**self.weights, **{f"vocabulary.{name}": torch.from_numpy(table) for name, table in vocabulary}}

    def step(self, state: State, actions: Ints, forced: Sequence[Tie] = ()) -> Step:
        return select(state, self.propose(state, actions, forced), self.apart)

    def propose(self, state: State, actions: Ints, forced: Sequence[Tie] = ()) -> Step:
        """The network's own next state, before the selector."""
        cells, count = self.tokenizer.cell_records(state), len(state)
        if not count and not len(cells):
            return Step(state)
        tokens, turns, values = self.tokenizer(state, actions, cells)
        logits = predict(self.blueprint.shape, self.weights, tokens)
        chosen, is_tied = self.heads.choose(logits, turns, self.heads.present(values, state.xy))
        may_become = KIND in self.blueprint.survey.changes  # a kind with other fields
        is_tied[:count] &= self.heads_of[:-1].any(axis=0) if may_become else self.heads_of[state.kinds]
        is_tied[:count][(chosen[:count, GONE] == 1) & ~is_tied[:count, GONE]] = False  # the rest no longer matters
        is_tied[count:] &= self.heads_of[-1]
        ties = _settle(state, cells, chosen, is_tied, forced) if forced or is_tied.any() else ()
        after = values.copy()
        after[:, self.heads.attributes] = chosen[:, FIRST_CHANGE:]
        kinds, fields = after[:count, KIND], slice(FIRST_FIELD, self.schema.first_layer)
        xy = self.heads.ends(state.xy, chosen[:count, MOVE])
        if any(self.blueprint.survey.wraps):
            xy = self.tokenizer.wrapped(xy, state)
        terrain = state.terrain
        if len(cells):
            layers = slice(self.schema.first_layer, self.schema.first_input)
            changed = (after[count:, layers] != values[count:, layers]).any(axis=1)
            cells = cells[changed]
            terrain = terrain.with_cells(cells, after[count:, layers][changed]) if len(cells) else terrain
        new_fields = np.where(self.tokenizer.has[kinds, fields], after[:count, fields], state.fields)
        result = State(state.ids, kinds.copy(), xy, new_fields, terrain, state.inputs)
        survives = chosen[:count, GONE] == 0
        return Step(result if survives.all() else result.take(survives), cells, 0, ties)


def _settle(
    state: State, cells: Ints, chosen: Ints, is_tied: NDArray[np.bool_], forced: Sequence[Tie]
) -> tuple[Tie, ...]:
    """Puts the forced values into `chosen`, and lists them with the other close choices."""
    names = [*((entity,) for entity in state.ids.tolist()), *map(tuple, cells.tolist())]
    rows = {name: row for row, name in enumerate(names)}
    for record, head, value in forced:
        if (row := rows.get(tuple(record))) is not None:
            chosen[row, head], is_tied[row, head] = value, True
    return tuple(Tie(names[row], head, int(chosen[row, head])) for row, head in np.argwhere(is_tied).tolist())
