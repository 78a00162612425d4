"""Trains the adapter. A run resumes from the checkpoint beside its output."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file, save_file

from assistant.embedded.network import Network
from assistant.embedded.reader import load_base
from assistant.embedded.short_form import ShortForm
from assistant.training.batches import Batch
from assistant.training.markup import MarkupError, parse_line
from assistant.training.variation import vary

BATCH_TOKENS = 160
LEARNING_RATE = 7e-4
WARM_UP_EXAMPLES = 200
COOL_DOWN_SHARE = 0.45
CHECKPOINT_EXAMPLES = 300
# A line is drawn again in proportion to its last loss, held between these: easy lines teach little, and the very
# hardest are often mislabelled.
REDRAW_WEIGHTS = (0.12, 2.0)
REDRAWS_AT_ONCE = 500


@dataclass(frozen=True)
class Run:
    out: Path
    examples: int
    seed: int = 0
    start_from: Path | None = None
    """An adapter to go on tuning; without one, training starts from the base model."""

    @property
    def checkpoint(self) -> Path:
        return self.out.with_suffix(".checkpoint")


def train(run: Run, lines: Sequence[str], on_progress: Callable[[int, float], None]) -> None:
    """Calls `on_progress` with the number of examples seen and the last batch's mean loss."""
    torch.manual_seed(run.seed)
    form, network = load_base()
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    seen, last_losses = _resume(run, network, optimizer)
    random = Random(f"{run.seed} {seen}")
    draws, saved = _draw(lines, last_losses, random), seen
    while seen < run.examples:
        batch, drawn = _fill_batch(form, draws, lines, random)
        for group in optimizer.param_groups:
            group["lr"] = _learning_rate(seen + batch.size / 2, run.examples)
        losses = batch.losses(network)
        torch.autograd.backward(losses.mean())
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        last_losses.update(zip(drawn, losses.tolist(), strict=True))
        seen += batch.size
        if seen - saved >= CHECKPOINT_EXAMPLES or seen >= run.examples:
            _save(run, network, optimizer, seen, last_losses)
            saved = seen
        on_progress(seen, float(losses.detach().mean()))


def _learning_rate(seen: float, total: int) -> float:
    return LEARNING_RATE * max(0.0, min(1.0, seen / WARM_UP_EXAMPLES, (1 - seen / total) / COOL_DOWN_SHARE))


def _draw(lines: Sequence[str], last_losses: dict[str, float], random: Random) -> Iterator[str]:
    """Every line once, then the harder ones more often."""
    unseen = [line for line in lines if line not in last_losses]
    yield from random.sample(unseen, len(unseen))
    least, most = REDRAW_WEIGHTS
    while True:
        weights = [min(most, least + last_losses.get(line, 0.0)) for line in lines]
        yield from dict.fromkeys(random.choices(lines, weights, k=REDRAWS_AT_ONCE))


def _fill_batch(form: ShortForm, draws: Iterator[str], lines: Sequence[str], random: Random) -> tuple[Batch, list[str]]:
    batch, drawn = Batch(form), []
    while len(batch.tokens) < BATCH_TOKENS:
        line = next(draws)
        try:
            batch.add(parse_line(vary(line, lines, random)))
        except (ValueError, MarkupError):
            continue  # a mark inside a word, which the model cannot write
        drawn.append(line)
    return batch, drawn


def _resume(run: Run, network: Network, optimizer: torch.optim.Optimizer) -> tuple[int, dict[str, float]]:
    if run.checkpoint.exists():
        state = torch.load(run.checkpoint, weights_only=True)
        network.load_state_dict(state["adapter"])
        optimizer.load_state_dict(state["optimizer"])
        return state["seen"], state["last_losses"]
    if run.start_from:
        network.load_state_dict(load_file(run.start_from))
    return 0, {}


def _save(run: Run, network: Network, optimizer: torch.optim.Optimizer, seen: int, last_losses: dict[str, float]) -> None:
    adapter, partial = network.state_dict(), run.out.with_suffix(".partial")
    run.out.parent.mkdir(parents=True, exist_ok=True)
    torch.save({"adapter": adapter, "optimizer": optimizer.state_dict(), "seen": seen, "last_losses": last_losses}, partial)
    partial.replace(run.checkpoint)
    save_file({name: weights.half() for name, weights in adapter.items()}, partial)
    partial.replace(run.out)
