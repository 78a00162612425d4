from types import SimpleNamespace

import pytest
import torch

from assistant.training.train import Run, _Progress, _resume, _save
from world_record.errors import InputError


def small_learner():
    network = torch.nn.Linear(3, 2)
    return SimpleNamespace(network=network, file="small.safetensors"), torch.optim.AdamW(network.parameters())


def take_a_step(learner, optimizer):
    optimizer.zero_grad()
    learner.network(torch.ones(3)).square().sum().backward()
    optimizer.step()


def test_tuning_goes_on_from_its_checkpoint_exactly_as_if_it_had_not_stopped(tmp_path):
    run, first, second = Run(tmp_path, 10), small_learner(), small_learner()
    take_a_step(*first)
    _save(first[0], run, first[1], _Progress(4, {"a line": 0.5}))

    assert _resume(second[0], run, second[1]) == _Progress(4, {"a line": 0.5})
    take_a_step(*first)
    take_a_step(*second)
    assert torch.equal(first[0].network.weight, second[0].network.weight)


def test_a_pickled_checkpoint_is_refused(tmp_path):
    learner, optimizer = small_learner()
    torch.save(learner.network.state_dict(), tmp_path / "small.checkpoint")

    with pytest.raises(InputError, match="not a checkpoint"):
        _resume(learner, Run(tmp_path, 10), optimizer)
