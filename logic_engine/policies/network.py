"""The learned policy at run time: a small dense network in whole numbers, so that every machine gets the same answer.

The numbers are held as float32 for fast matrix products. No sum can reach 2**24, so none is ever rounded.
"""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save_file

from logic_engine.policies.aims import Intention, Role
from logic_engine.policies.view import OFFSETS, TARGET_RADIUS, View
from logic_engine.state import Ints

Numbers = NDArray[np.float32]
Layer = tuple[Numbers, Numbers]
"""Weights [inputs, outputs] and biases."""

WEIGHT_UNIT, ACTIVATION_UNIT = 256, 32
"""The whole numbers that stand for 1."""
HIGHEST_ACTIVATION = 16
LUCK_WORTH = 48
"""A roll of 255 then adds 1.5 to a logit, so a creature in doubt tries each of its likely actions in time."""
_WAYPOINTS = np.array([(x, y) for x, y in OFFSETS if 0 <= x <= y])
_TARGET_OFFSETS = np.arange(-TARGET_RADIUS, TARGET_RADIUS + 1)


def features(view: View) -> NDArray[np.bool_]:
    return np.hstack(
        [
            view.closed,
            view.bodies,
            view.strangers,
            view.walkers,
            view.pushed_from,
            (view.waypoint[:, :1] == _WAYPOINTS[:, 0]) & (view.waypoint[:, 1:] == _WAYPOINTS[:, 1]),
            view.target[:, :1] == _TARGET_OFFSETS,
            view.target[:, 1:] == _TARGET_OFFSETS,
            view.role[:, None] == np.arange(len(Role)),
            view.intention[:, None] == np.arange(len(Intention)),
            np.column_stack([view.in_sight, view.ranged, view.restless, view.bold]),
        ]
    )


class Network:
    def __init__(self, layers: Sequence[Layer], digest: str = "") -> None:
        self._layers, self.digest = layers, digest

    @classmethod
    def rounded(cls, layers: Sequence[Layer]) -> Self:
        """From a trained network's real numbers."""
        whole = [(np.rint(w * WEIGHT_UNIT), np.rint(b * WEIGHT_UNIT * ACTIVATION_UNIT)) for w, b in layers]
        greatest_input = HIGHEST_ACTIVATION * ACTIVATION_UNIT
        if any((np.abs(w).sum(axis=0) * greatest_input + np.abs(b)).max() >= 2**24 for w, b in whole[1:]):
            raise OverflowError("the policy's weights have grown too large for exact arithmetic")
        return cls(whole)

    @classmethod
    def load(cls, path: Path) -> Self:
        content = path.read_bytes()
        tensors = {name: values.astype(np.float32) for name, values in load(content).items()}
        layers = [(tensors[f"{index}.weight"], tensors[f"{index}.bias"]) for index in range(len(tensors) // 2)]
        return cls(layers, blake2b(content, digest_size=16).hexdigest())

    def save(self, path: Path) -> None:
        tensors: dict[str, NDArray[np.integer]] = {}
        for index, (weight, bias) in enumerate(self._layers):
            tensors[f"{index}.weight"] = np.ascontiguousarray(weight, np.int16)
            tensors[f"{index}.bias"] = bias.astype(np.int32)
        save_file(tensors, path)

    def choose(self, view: View, luck: Ints) -> Ints:
        values = features(view) * np.float32(ACTIVATION_UNIT)
        *hidden, (last_weight, last_bias) = self._layers
        for weight, bias in hidden:
            values = np.rint((values @ weight + bias) / WEIGHT_UNIT).clip(0, HIGHEST_ACTIVATION * ACTIVATION_UNIT)
        return np.asarray((values @ last_weight + last_bias + luck * LUCK_WORTH).argmax(axis=1))
