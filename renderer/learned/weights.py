"""A network's file: safetensors, with its shape beside its numbers so that the two cannot come apart."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import safetensors.torch
import torch
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from torch import nn

from world_record.errors import InputError

SHIPPED = Path(__file__).parent / "shipped"
Shape = TypeVar("Shape", bound=BaseModel)
Network = TypeVar("Network", bound=nn.Module)


def save(path: Path, shape: BaseModel, network: nn.Module, *, seconds: float = 0, half: bool = True) -> None:
    """Replaces the file in one move, so that an interruption leaves the old one whole."""
    tensors = {name: (each.half() if half else each).cpu().contiguous() for name, each in network.state_dict().items()}
    unfinished = path.with_suffix(".partial")
    unfinished.write_bytes(
        safetensors.torch.save(tensors, {"shape": shape.model_dump_json(), "seconds": f"{seconds:.1f}"})
    )
    unfinished.replace(path)


def load(path: Path, model: type[Shape], build: Callable[[Shape], Network]) -> tuple[Shape, Network, float]:
    """The shape, the network, and for how many seconds it has been trained."""
    if not path.is_file():
        raise InputError(f"{path.parent} has no {path.name}; `worldwright renderer train` writes one")
    try:
        with safe_open(path, "pt") as file:
            notes = file.metadata() or {}
        network = build(shape := model.model_validate_json(notes["shape"]))
        network.load_state_dict(safetensors.torch.load(path.read_bytes()))
        return shape, network.eval(), float(notes["seconds"])
    except (SafetensorError, KeyError, ValidationError, RuntimeError):
        raise InputError(f"{path} is damaged, or is not from this version of Worldwright") from None


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def quickly(device: torch.device) -> torch.autocast:
    """Multiplies in bfloat16 on a processor that has instructions for it, where that is three times as fast."""
    return torch.autocast("cpu", enabled=_has_bfloat16(device))


def for_drawing(network: Network) -> Network:
    """On the best device, with its matrices already as `quickly` would make them for each frame."""
    if _has_bfloat16(device := best_device()):
        for layer in network.modules():
            if isinstance(layer, nn.Linear | nn.Conv2d):
                layer.bfloat16()
    return network.to(device)


def _has_bfloat16(device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16", False))
