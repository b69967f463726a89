import numpy as np
import pytest

import evofuzzy as ef

pytestmark = pytest.mark.parametrize("kind", [ef.SubtractiveRegressor, ef.OnlineFalconRegressor])

X = np.random.default_rng(0).random((400, 2))
y = np.sin(4 * X[:, 0]) + X[:, 1]


def test_a_caller_may_refill_one_buffer(kind):
    fresh, reused, cells, targets = kind(), kind(), np.empty((50, 2)), np.empty(50)
    for rows in np.split(np.arange(400), 8):
        cells[:], targets[:] = X[rows], y[rows]
        reused.partial_fit(cells, targets)
        fresh.partial_fit(X[rows], y[rows])
    assert reused.system_ == fresh.system_


def test_rows_without_weight_do_not_settle_the_model(kind):
    padded = kind().partial_fit(X[:250], y[:250], np.arange(250) < 3).partial_fit(X, y)
    assert padded.system_ == kind().partial_fit(X[:3], y[:3]).partial_fit(X, y).system_
