"""What keeps a rule readable on its own: enough rows under it, and no other rule that undoes it."""

import numpy as np

from evofuzzy.additive.columns import Column, values
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.hedge.sample import Sample, least_rows
from evofuzzy.jit import compiled, inlined
from evofuzzy.lanes import highest, load, maximum, spread, total

BARE_SLOPE_ROWS = 1.1
"""A slope with no premise rests on all rows, however skewed, unless one wild value is about all."""
LARGE = 0.1
"""A rule's part in the predictions is large if it has this share of the target's spread."""
LEFT_OVER = 0.8
"""Two large parts cancel if their sum has under this share of the spread of each."""


@compiled
def rests_on_enough_rows(column: Column, sample: Sample) -> bool:
    """No row may make up over one part in `least_rows` of the column's variance.

    That also refuses a rule that holds on all but a few rows.
    """
    sums = rows = squares = greatest = spread(np.float32(0))
    for block in range(len(sample.is_real)):
        sums += values(column, sample, block) * load(sample.is_real[block])
        rows += load(sample.is_real[block])
    mean = total(sums) / total(rows)
    for block in range(len(sample.is_real)):
        offset = (values(column, sample, block) - mean) * load(sample.is_real[block])
        squares, greatest = squares + offset * offset, maximum(greatest, offset * offset)
    premise = column.table.rules[0]
    least = least_rows(total(rows)) if premise.stop > premise.first else BARE_SLOPE_ROWS
    return bool(total(squares) > max(least * highest(greatest), 1e-9))


@compiled
def cancellation(gram: Array, effects: Array, size: int, variance: float) -> float:
    """How far the worst pair of rules is past what is allowed; 0 if none is."""
    worst, large = 0.0, LARGE**2 * variance
    for a in range(2, size):
        own = _covariance(gram, effects, a, a)
        for b in range(1, a if own > large else 0):
            cross = 2 * _covariance(gram, effects, a, b)
            if cross > -own:  # as for nearly every pair
                continue
            other = _covariance(gram, effects, b, b)
            together = own + other + cross
            worst = max(worst, min(own, other) - max(large, together / LEFT_OVER**2))
    return worst


@inlined
def _covariance(gram: Array, effects: Array, a: int, b: int) -> float:
    return float(effects[a] * effects[b] * (gram[a, b] - gram[0, a] * gram[0, b]))
