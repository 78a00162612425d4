import numpy as np
import pytest

from renderer.meshes.land.delaunay import Net


@pytest.mark.parametrize(("side", "count"), [(4, 60), (16, 150), (128, 400)])
def test_repeated_collinear_and_rim_points_still_tile_the_square_with_empty_circles(side, count):
    net, chance = Net(side), np.random.default_rng(side)
    for _ in range(3):
        net.add(chance.integers(0, side + 1, (count // 3, 2)))

    corners = net.points[net.triangles]
    sides = corners[:, 1:] - corners[:, :1]
    doubled_areas = sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]
    assert doubled_areas.min() > 0 and doubled_areas.sum() == 2 * side**2
    assert set(map(tuple, corners.reshape(-1, 2))) == set(map(tuple, net.points))
    offsets = corners[:, None] - net.points[None, :, None]
    assert np.linalg.det(np.concatenate([offsets, np.square(offsets).sum(-1, keepdims=True)], -1)).max() < 0.5
