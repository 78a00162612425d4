"""The flow renderer's structured prefix: a window's state as tokens, made once a frame for all the solver's steps."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from renderer.learned.layers import Gated, Grain, bucketed, gathered
from renderer.learned.projection import BODIES, BODY_TINTS, CAMERA, CHANNELS, EFFECTS, GROUND
from renderer.stage.sheet import CELL, ZOOMS

PATCH = 2
"""Cells a side of one token."""
HEADS = 3
TEXTURES = 8
RECENT_FRAMES = 2
TOKENS_A_BUCKET = 16


class Recent(NamedTuple):
    """An earlier frame, on the cells of the present one."""

    age: int
    """0 for the one just before."""
    latents: Tensor
    is_known: Tensor  # [batch, rows, columns]; a camera that moves comes upon cells that it has not drawn


class Prefix(NamedTuple):
    cells: Tensor  # [batch, rows, columns, width]: each cell's own part in the tokens
    grain: Tensor
    tints: Tensor
    map_tokens: Tensor  # [batch, tokens, width]
    keys: Tensor  # [batch, HEADS, prefix and recent tokens, width / HEADS]
    values: Tensor
    is_there: Tensor  # [batch, prefix and recent tokens]
    turns: Tensor  # [tokens, width / HEADS / 2], complex: the rotary embedding of each place in the window


class PrefixMaker(nn.Module):
    """A map token for each patch; an entity or effect token for each patch that shows one; a camera; a roster."""

    def __init__(self, width: int, latents: int) -> None:
        super().__init__()
        self.grain = Grain(TEXTURES, CELL, period_cells=4, zooms=len(ZOOMS))
        camera = CHANNELS - CAMERA
        self.land = _stack(BODY_TINTS + BODIES - GROUND + camera, width, 2)
        self.bodies, self.effects = (
            _stack(GROUND - BODY_TINTS + EFFECTS - BODIES, width, 3),
            _stack(CAMERA - EFFECTS, width, 2),
        )
        self.map_token, self.entity_token, self.effect_token = (nn.Linear(PATCH**2 * width, width) for _ in range(3))
        self.camera_token, self.roster_token = nn.Linear(camera, width), nn.Linear(width + 1, width)
        self.recent_tokens = nn.ModuleList(nn.Linear(PATCH**2 * latents, width) for _ in range(RECENT_FRAMES))
        self.keys_and_values = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2 * width))

    def forward(self, records: Tensor, places: Tensor, recent: Sequence[Recent]) -> Prefix:
        batch, rows, columns, _ = records.shape
        camera = records[..., CAMERA:CHANNELS]
        land = self.land(torch.cat([records[..., :BODY_TINTS], records[..., GROUND:BODIES], camera], -1))
        bodies = _where_present(
            self.bodies, torch.cat([records[..., BODIES:EFFECTS], records[..., BODY_TINTS:GROUND]], -1)
        )
        effects = _where_present(self.effects, records[..., EFFECTS:CAMERA])
        map_tokens = self.map_token(_patches(land))
        turns = _turns(rows // PATCH, columns // PATCH, land.shape[-1] // HEADS, records.device)
        everywhere = torch.arange(len(turns), device=records.device).expand(batch, -1)
        entities = _listed(self.entity_token, bodies, records[..., BODIES])
        counts = entities.is_there.sum(1, keepdim=True)
        roster = torch.cat(
            [(entities.tokens * entities.is_there[..., None]).sum(1) / counts.clamp(min=1), counts.log1p()], 1
        )
        overall = torch.stack([self.camera_token(camera[:, 0, 0]), self.roster_token(roster)], 1)
        groups = [
            _Tokens(map_tokens, everywhere, everywhere >= 0),
            entities,
            _listed(self.effect_token, effects, records[..., EFFECTS]),
            _Tokens(overall, everywhere[:, :1].expand(-1, 2), everywhere[:, :1].expand(-1, 2) >= 0),
            *(
                _Tokens(self.recent_tokens[age](_patches(latents)), everywhere, _patches(is_known[..., None]).all(-1))
                for age, latents, is_known in recent
            ),
        ]
        tokens, at, is_there = (torch.cat(column, 1) for column in zip(*groups, strict=True))
        keys, values = self.keys_and_values(tokens).unflatten(-1, (2, HEADS, -1)).permute(2, 0, 3, 1, 4)
        cells = land + bodies + effects, self.grain(places, rows, columns), records[..., :GROUND].contiguous()
        return Prefix(*cells, map_tokens, turned(keys, turns[at][:, None]), values, is_there, turns)


def turned(heads: Tensor, turns: Tensor) -> Tensor:
    pairs = torch.view_as_complex(torch.unflatten(heads.float(), -1, (-1, 2)))
    return torch.view_as_real(pairs * turns).flatten(-2).to(heads.dtype)


class _Tokens(NamedTuple):
    tokens: Tensor
    at: Tensor
    """Which patch of the window each belongs to."""
    is_there: Tensor


def _stack(channels: int, width: int, depth: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(channels, width), *(Gated(width, width) for _ in range(depth)))


def _patches(cells: Tensor) -> Tensor:
    return gathered(cells, PATCH).flatten(1, 2)


def _where_present(network: nn.Module, traits: Tensor) -> Tensor:
    """Few cells have a body or an effect, and the rest cost nothing."""
    cells = traits.flatten(0, 2)
    (present,) = cells[:, 0].nonzero(as_tuple=True)
    found: Tensor = network.forward(bucketed(cells[present]))[: len(present)]
    return found.new_zeros(len(cells), found.shape[-1]).index_copy(0, present, found).view(*traits.shape[:3], -1)


def _listed(token: nn.Module, cells: Tensor, presence: Tensor) -> _Tokens:
    is_there, at = _patches(presence[..., None]).amax(-1).sort(descending=True, stable=True)
    most = TOKENS_A_BUCKET * math.ceil(is_there.sum(1).max() / TOKENS_A_BUCKET)
    patches = _patches(cells)[torch.arange(len(cells), device=cells.device)[:, None], at[:, :most]]
    return _Tokens(token(patches), at[:, :most], is_there[:, :most] > 0)


def _turns(rows: int, columns: int, head: int, device: torch.device) -> Tensor:
    rates = 2.0 * 0.62 ** torch.arange(head // 4, device=device)
    places = torch.cartesian_prod(torch.arange(rows, device=device), torch.arange(columns, device=device))
    angles = (places[..., None] * rates).flatten(1)
    return torch.polar(torch.ones_like(angles), angles)
