import numpy as np
import torch

from logic_engine.ragged import HEAD_WIDTH, attend, sum_rows


def assert_alike(ours, theirs, inputs):
    """In value and in gradient."""
    direction = torch.randn(ours.shape, generator=torch.Generator().manual_seed(1))
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(result, inputs, direction) for result in (ours, theirs)))


def test_ragged_attention_is_torchs_own_under_a_causal_mask_within_each_record():
    torch.manual_seed(0)
    firsts, lasts = np.array([0, 0, 0, 3, 4, 4]), np.arange(6)
    queries, memory = (torch.randn(6, heads * HEAD_WIDTH, requires_grad=True) for heads in (2, 4))
    mask = torch.from_numpy((lasts >= firsts[:, None]) & (lasts <= lasts[:, None]))
    by_head = (part.reshape(6, 2, HEAD_WIDTH).transpose(0, 1) for part in (queries, *memory.chunk(2, dim=1)))
    expected = torch.nn.functional.scaled_dot_product_attention(*by_head, mask).transpose(0, 1).reshape(6, -1)
    assert_alike(attend(queries, memory, firsts, lasts), expected, [queries, memory])


def test_summed_rows_are_an_embedding_bag():
    table = torch.randn(5, 4, requires_grad=True)
    indexes, ends = np.array([1, 1, 4, 0, 1], np.int32), np.array([0, 3, 3, 5])
    bags = torch.from_numpy(indexes).long(), table, torch.from_numpy(ends[:-1])
    assert_alike(sum_rows(table, indexes, ends), torch.nn.functional.embedding_bag(*bags, mode="sum"), [table])
