"""A decoder-only transformer that attends only within a record and answers at the record's last token."""

from collections.abc import Mapping

import numpy as np
import torch
from pydantic import BaseModel, Field
from torch import Tensor
from torch.nn.functional import layer_norm, linear

from logic_engine.heads import Floats
from logic_engine.ragged import HEAD_WIDTH, attend, sum_rows
from logic_engine.tokenizer import Tokens

Weights = Mapping[str, Tensor]
TOKENS_AT_ONCE = 1_024  # so that a layer's activations stay in the processor's cache


class Shape(BaseModel, frozen=True):
    width: int = Field(64, ge=HEAD_WIDTH, multiple_of=HEAD_WIDTH)
    layers: int = Field(2, ge=1)
    readouts: int = Field(2, ge=1)  # feed-forward blocks of the last layer, which runs only at the last token


def initial_weights(shape: Shape, classes: int, generator: torch.Generator) -> dict[str, Tensor]:
    """All but the table of features. A block's last matrix starts small, so that it starts as nearly no change."""
    width, weights = shape.width, {}

    def add(name: str, outputs: int, inputs: int, scale: float = 1.0) -> None:
        weights[f"{name}.weight"] = torch.randn(outputs, inputs, generator=generator) * scale / inputs**0.5
        weights[f"{name}.bias"] = torch.zeros(outputs)

    for layer in range(shape.layers):
        add(f"query{layer}", width, width)
        add(f"memory{layer}", 2 * width, width)
        add(f"merge{layer}", width, width, 0.1)
    for block in range(shape.layers - 1 + shape.readouts):
        hidden = width * (1 if block < shape.layers - 1 else 3)
        add(f"gate{block}", hidden, width)
        add(f"up{block}", hidden, width)
        add(f"down{block}", width, hidden, 0.1)
    add("heads", classes, width, 0.1)
    return weights


def forward(shape: Shape, weights: Weights, tokens: Tokens) -> Tensor:
    """Logits [records, classes]. It is a plain function because modules cost more than a small batch's arithmetic."""

    def apply(name: str, inputs: Tensor) -> Tensor:
        return linear(inputs, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def normed(inputs: Tensor) -> Tensor:
        return layer_norm(inputs, (shape.width,))

    def feed_forward(block: int, stream: Tensor) -> Tensor:
        inputs = normed(stream)
        return stream + apply(f"down{block}", apply(f"gate{block}", inputs).relu_() * apply(f"up{block}", inputs))

    firsts, lasts = tokens.record_ends[:-1], tokens.record_ends[1:] - 1
    stream = sum_rows(weights["features"], tokens.features, tokens.token_ends)
    spans = np.repeat(firsts, lasts + 1 - firsts), np.arange(len(stream))
    for layer in range(shape.layers):
        inputs = normed(stream)
        memory = apply(f"memory{layer}", inputs)
        if layer == shape.layers - 1:
            spans, rows = (firsts, lasts), torch.from_numpy(lasts)
            stream, inputs = stream.index_select(0, rows), inputs.index_select(0, rows)
        stream = stream + apply(f"merge{layer}", attend(apply(f"query{layer}", inputs), memory, *spans))
        stream = feed_forward(layer, stream)
    for block in range(shape.layers, shape.layers - 1 + shape.readouts):
        stream = feed_forward(block, stream)
    return apply("heads", normed(stream))


@torch.inference_mode()
def predict(shape: Shape, weights: Weights, tokens: Tokens) -> Floats:
    features, token_ends, record_ends = tokens
    if record_ends[-1] <= TOKENS_AT_ONCE:
        return forward(shape, weights, tokens).numpy()
    cuts = np.searchsorted(record_ends, np.arange(0, record_ends[-1], TOKENS_AT_ONCE)).tolist()
    parts = []
    for start, stop in zip(cuts, [*cuts[1:], len(record_ends) - 1], strict=True):
        ends = record_ends[start : stop + 1]
        parts.append(forward(shape, weights, Tokens(features, token_ends[ends[0] : ends[-1] + 1], ends - ends[0])))
    return torch.cat(parts).numpy()
