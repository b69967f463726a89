"""How much a model's answers depend on each input."""

from collections.abc import Sequence

import numpy as np

from evofuzzy.fuzzy.arrays import Array, Indices, Matrix
from evofuzzy.fuzzy.rulebase import Predictor

N_SWAPS = 4_096
"""For each input. It puts a share within about a hundredth of that over all pairs of rows."""


def in_proportion(weight: Array, count: int = N_SWAPS) -> Indices:
    """So many rows, the same each time. Each comes as often as its weight says, to within one."""
    order = np.random.default_rng(0).permutation(len(weight))
    ends = weight[order].cumsum()
    return np.asarray(order[ends.searchsorted((np.arange(count) + 0.5) / count * ends[-1])])


def swap_shares(answer: Predictor, drawn: Matrix, used: Sequence[int]) -> Array:
    """For each input, how far an answer moves on average when the input is taken from another row.

    They are scaled to sum to 1, for each target or class and then in the mean, unless all are 0.
    """
    donors = np.random.default_rng(0).permutation(n_swaps := len(drawn))
    before = answer(drawn).reshape(n_swaps, -1)
    moves = np.zeros((drawn.shape[1], before.shape[1]))
    for position in used:
        own = drawn[:, position].copy()
        drawn[:, position] = own[donors]
        moves[position] = abs(answer(drawn).reshape(n_swaps, -1) - before).mean(axis=0)
        drawn[:, position] = own
    shares = (moves / np.where(moves.any(axis=0), moves.sum(axis=0), 1)).sum(axis=1)
    return np.asarray(shares / (shares.sum() or 1))
