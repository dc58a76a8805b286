"""The array idioms agree with the numpy functions that they stand in for."""

import numpy as np
import pytest

from dungeon3d.grid import histogram
from dungeon3d.grid.grouping import key_ranks, stable_order


@pytest.mark.parametrize("count", [0, 1, 100, 70_000])
@pytest.mark.parametrize("stop", [1, 64, 65, 60_000, 2**20, 2**40, 2**62])
def test_keys_are_ordered_and_ranked_as_by_numpy(count, stop):
    keys = np.random.default_rng(1).integers(0, stop, count)
    assert np.array_equal(stable_order(keys), np.argsort(keys, kind="stable"))
    assert np.array_equal(key_ranks(keys), np.unique(keys, return_inverse=True)[1])


@pytest.mark.parametrize("shape", [(0, 3), (1, 3), (2, 4), (7, 9)])
def test_a_histogram_counts_every_cell(shape):
    grid = np.random.default_rng(1).integers(0, 256, shape, np.uint8)[:, ::-1]
    assert np.array_equal(histogram(grid, 256), np.bincount(grid.ravel(), minlength=256))
