"""SmolLM2's forward pass with a low-rank adapter.

Written out rather than imported from `transformers`, whose model classes take five seconds to import and which scores
the whole vocabulary where the grammar allows a few dozen tokens. A test holds it to that library's output.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from assistant.embedded.short_form import MARK_PARTS, MARKS, PARTS_OF_MARKS

RANK = 16
ADAPTER_GAIN = 2.0
FIRST_ADAPTED_LAYER = 8
"""Training sends no gradient below this layer, which saves a sixth of its time."""

Cache = dict[int, tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class Shape:
    heads: int
    shared_heads: int
    head_width: int
    epsilon: float


class Projection(nn.Module):
    """A frozen matrix and, when adapted, a trained low-rank correction to it."""

    def __init__(self, weight: Tensor, *, adapted: bool) -> None:
        super().__init__()
        self.weight = weight.float().T.contiguous()  # this layout is twice as fast for a single token
        self.adapted = adapted
        if adapted:
            inputs, outputs = self.weight.shape
            self.down = nn.Parameter(torch.randn(inputs, RANK) / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(RANK, outputs))

    def forward(self, states: Tensor) -> Tensor:
        projected = states @ self.weight
        return projected.addmm_(states @ self.down, self.up, alpha=ADAPTER_GAIN) if self.adapted else projected

    def merge(self) -> None:
        if self.adapted:
            self.weight.addmm_(self.down.detach(), self.up.detach(), alpha=ADAPTER_GAIN)
            self.adapted = False


class Layer(nn.Module):
    def __init__(self, weights: Mapping[str, Tensor], index: int, shape: Shape) -> None:
        super().__init__()
        self.index, self.shape = index, shape

        def weight(name: str) -> Tensor:
            return weights[f"model.layers.{index}.{name}.weight"]

        def joined(*names: str) -> Projection:
            return Projection(torch.cat([weight(name) for name in names]), adapted=index >= FIRST_ADAPTED_LAYER)

        self.attention_scale = weight("input_layernorm").float()
        self.feed_scale = weight("post_attention_layernorm").float()
        self.attention_in = joined("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
        self.attention_out = joined("self_attn.o_proj")
        self.feed_in = joined("mlp.gate_proj", "mlp.up_proj")
        self.feed_out = joined("mlp.down_proj")

    def forward(self, states: Tensor, rotation: tuple[Tensor, Tensor], visible: Tensor, cache: Cache) -> Tensor:
        shape, (cosine, sine) = self.shape, rotation
        heads = self.attention_in(_normalised(states, self.attention_scale, shape))
        heads = heads.view(len(states), -1, shape.head_width).transpose(0, 1)
        rotated, values = heads.split([shape.heads + shape.shared_heads, shape.shared_heads])
        rotated = rotated * cosine + rotated.roll(shape.head_width // 2, -1) * sine
        queries, keys = rotated.split([shape.heads, shape.shared_heads])
        if self.index in cache:
            keys, values = (torch.cat(pair, 1) for pair in zip(cache[self.index], (keys, values), strict=True))
        cache[self.index] = keys, values
        mixed = functional.scaled_dot_product_attention(
            queries[None], keys[None], values[None], visible, enable_gqa=True
        )
        states = states + self.attention_out.forward(mixed[0].transpose(0, 1).flatten(1))
        gate, signal = self.feed_in(_normalised(states, self.feed_scale, shape)).chunk(2, -1)
        return states + self.feed_out.forward(functional.silu(gate) * signal)


def _normalised(states: Tensor, scale: Tensor, shape: Shape) -> Tensor:
    return functional.rms_norm(states, scale.shape, scale, shape.epsilon)


class Network(nn.Module):
    """The base model with the short form's marks added to its vocabulary. Its parameters are the adapter alone."""

    def __init__(self, files: Mapping[str, Path], encode: Callable[[str], Sequence[int]]) -> None:
        super().__init__()
        config = json.loads(files["config.json"].read_text(encoding="utf-8"))
        weights = load_file(files["model.safetensors"])
        heads = config["num_attention_heads"]
        self.shape = Shape(heads, config["num_key_value_heads"], config["hidden_size"] // heads, config["rms_norm_eps"])
        self.layers = nn.ModuleList(Layer(weights, index, self.shape) for index in range(config["num_hidden_layers"]))
        self.final_scale = weights["model.norm.weight"].float()
        self.frequencies = config["rope_theta"] ** -(torch.arange(0, self.shape.head_width, 2) / self.shape.head_width)

        words = weights["model.embed_tokens.weight"].float()
        self.first_mark = len(words)
        # A mark reads as its capitalised words. Commands are read in lower case, so the two never meet.
        spelled = [[encode(" " + part.capitalize())[0] for part in mark.split(".")] for mark in MARKS]
        self.embeddings = torch.cat([words, torch.stack([words[tokens].mean(0) for tokens in spelled])])
        self.parts_of_marks = torch.tensor(PARTS_OF_MARKS)
        self.part_readouts = nn.Parameter(torch.zeros(len(MARK_PARTS), words.shape[1]))

    def forward(self, tokens: Tensor, positions: Tensor, visible: Tensor, cache: Cache) -> Tensor:
        """Final states of the tokens; `visible[i, j]` lets token i attend to token j, cached ones first."""
        angles = positions[:, None] * self.frequencies
        rotation = torch.cat([angles.cos(), angles.cos()], -1), torch.cat([-angles.sin(), angles.sin()], -1)
        states = self.embeddings[tokens]
        for layer in self.layers:
            states = layer(states, rotation, visible, cache)
        return _normalised(states, self.final_scale, self.shape)

    def score(self, states: Tensor, candidates: Tensor) -> Tensor:
        """Logits of the candidate tokens alone."""
        is_mark = (candidates >= self.first_mark)[:, None]
        parts = self.parts_of_marks[(candidates - self.first_mark).clamp(min=0)] * is_mark
        return states @ (self.embeddings[candidates] + parts @ self.part_readouts).T

    def merge_adapter(self) -> None:
        for module in self.modules():
            if isinstance(module, Projection):
                module.merge()
