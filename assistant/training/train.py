"""Trains one of the embedded model's two networks. A run resumes from the checkpoint in its folder."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from random import Random

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from assistant.embedded import short_form
from assistant.embedded.short_form import ShortForm
from assistant.training.corpus import asides
from assistant.training.learners import Learner, Lesson
from assistant.training.markup import MarkupError, parse_line
from assistant.training.variation import vary
from world_record.errors import InputError

WARM_UP_STEPS = 30
COOL_DOWN_SHARE = 0.5
CHECKPOINT_STEPS = 40
BATCHES_SORTED_AT_ONCE = 12
# A line is drawn again in proportion to its last loss, held between these: easy lines teach little, and the very
# hardest are often mislabelled.
REDRAW_WEIGHTS = (0.3, 2.0)
REDRAWS_AT_ONCE = 500


@dataclass(frozen=True)
class Run:
    out: Path
    examples: int
    seed: int = 0
    start_from: Path | None = None
    """A folder of weights to go on tuning; without one, training starts from the pretrained model."""


@dataclass
class _Progress:
    seen: int = 0
    last_losses: dict[str, float] = field(default_factory=dict)


def train(learner: Learner, form: ShortForm, run: Run, lines: Sequence[str]) -> Iterator[tuple[int, float]]:
    """After each step, yields the number of examples seen and the batch's mean loss."""
    optimizer = torch.optim.AdamW(learner.parameter_groups(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    progress = _resume(learner, run, optimizer)
    random = Random(f"{run.seed} {progress.seen}")
    lessons = _lessons(form, _draw(lines, progress.last_losses, random), lines, random)
    for step, batch in enumerate(_batches(lessons, learner.batch_size, random), start=1):
        if progress.seen >= run.examples:
            break
        warmth = (progress.seen / learner.batch_size + 1) / WARM_UP_STEPS
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(1.0, warmth, (1 - progress.seen / run.examples) / COOL_DOWN_SHARE)
        losses = learner.losses(batch)
        torch.autograd.backward(losses.mean())
        torch.nn.utils.clip_grad_norm_(learner.network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        progress.last_losses.update(zip((lesson.line for lesson in batch), losses.tolist(), strict=True))
        progress.seen += len(batch)
        if step % CHECKPOINT_STEPS == 0 or progress.seen >= run.examples:
            _save(learner, run, optimizer, progress)
        yield progress.seen, float(losses.detach().mean())


def _draw(lines: Sequence[str], last_losses: dict[str, float], random: Random) -> Iterator[str]:
    """Every line once, then the harder ones more often."""
    unseen = [line for line in lines if line not in last_losses]
    yield from random.sample(unseen, len(unseen))
    least, most = REDRAW_WEIGHTS
    while True:
        weights = [min(most, least + last_losses.get(line, 0.0)) for line in lines]
        yield from dict.fromkeys(random.choices(lines, weights, k=REDRAWS_AT_ONCE))


def _lessons(form: ShortForm, drawn: Iterator[str], lines: Sequence[str], random: Random) -> Iterator[Lesson]:
    remarks = asides()
    for line in drawn:
        try:
            example = parse_line(vary(line, lines, remarks, random))
            command = form.split(example.text)
            yield Lesson(line, command, short_form.write(command, example.decision))
        except (ValueError, MarkupError):
            continue  # a mark inside a word, which the model cannot write


def _batches(lessons: Iterator[Lesson], size: int, random: Random) -> Iterator[list[Lesson]]:
    """Each batch holds commands of about one length, which saves padding."""
    while True:
        pool = sorted(
            islice(lessons, size * BATCHES_SORTED_AT_ONCE),
            key=lambda lesson: len(lesson.command.words) + random.gauss(0, 1),
        )
        yield from (
            pool[start : start + size] for start in random.sample(range(0, len(pool), size), BATCHES_SORTED_AT_ONCE)
        )


def _checkpoint(learner: Learner, run: Run) -> Path:
    return (run.out / learner.file).with_suffix(".checkpoint")


def _resume(learner: Learner, run: Run, optimizer: torch.optim.Optimizer) -> _Progress:
    if _checkpoint(learner, run).exists():
        try:
            return _restore(_checkpoint(learner, run), learner, optimizer)
        except (SafetensorError, KeyError, ValueError) as error:
            raise InputError(f"{_checkpoint(learner, run)} is not a checkpoint; remove it to start afresh") from error
    if run.start_from:
        learner.network.load_state_dict(load_file(run.start_from / learner.file))
    return _Progress()


def _restore(checkpoint: Path, learner: Learner, optimizer: torch.optim.Optimizer) -> _Progress:
    tensors = load_file(checkpoint)
    progress = _Progress(**json.loads(tensors.pop("progress").numpy().tobytes()))
    parts: dict[str, dict[str, torch.Tensor]] = {}
    for key, tensor in tensors.items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = tensor
    learner.network.load_state_dict(parts.pop("weights"))
    optimizer.load_state_dict(optimizer.state_dict() | {"state": {int(index): parts[index] for index in parts}})
    return progress


def _save(learner: Learner, run: Run, optimizer: torch.optim.Optimizer, progress: _Progress) -> None:
    weights, partial = learner.network.state_dict(), (run.out / learner.file).with_suffix(".partial")
    run.out.mkdir(parents=True, exist_ok=True)
    parts = {"weights": weights, **optimizer.state_dict()["state"]}  # the optimizer's are by parameter number
    tensors = {f"{part}/{name}": tensor for part, named in parts.items() for name, tensor in named.items()}
    tensors["progress"] = torch.frombuffer(bytearray(json.dumps(vars(progress)).encode()), dtype=torch.uint8)
    save_file(tensors, partial)
    partial.replace(_checkpoint(learner, run))
    save_file({name: tensor.half() for name, tensor in weights.items()}, partial)
    partial.replace(run.out / learner.file)
