"""What keeps a rule true when read alone: enough rows under it, no other rule that undoes it, and
the direction that the user gave an input."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evofuzzy.additive.columns import Column, values
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.hedge import MINIMAL
from evofuzzy.hedge.chromosome import AT_LEAST, AT_MOST, SLOPE
from evofuzzy.hedge.conditions import ABSENT, slope_place
from evofuzzy.hedge.sample import Sample, least_rows
from evofuzzy.jit import Record, compiled, inlined
from evofuzzy.lanes import highest, load, maximum, spread, total

BARE_SLOPE_ROWS = 1.1
"""A slope with no premise rests on all rows, however skewed, unless one wild value is about all."""
LARGE = 0.1
"""A rule's part in the predictions is large if it has this share of the target's spread."""
LEFT_OVER = 0.8
"""Two large parts cancel if their sum has under this share of the spread of each."""
EITHER, NEITHER = 0, 2
"""Signs that an effect may have, beside 1 and -1."""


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


@inlined
def allowed_sign(rule: Record, partitions: NDArray[Any], directions: NDArray[np.int64]) -> int:
    """The sign that the rule's effect must have, for the sum to follow each input's direction.

    A monotone input's factor must only rise or only fall, and all other factors must keep their
    sign. A membership does, and a slope does not.
    """
    sign, slope = EITHER, slope_place(rule)
    for place in range(rule.length):
        variable, word, relation = rule.variable[place], rule.word[place], rule.relation[place]
        if not directions[variable]:
            continue
        rises = relation in (AT_LEAST, SLOPE) or word == partitions[variable].last
        falls = relation == AT_MOST or word == MINIMAL
        if not (rises or falls) or (slope != ABSENT and relation != SLOPE):
            return NEITHER
        own = directions[variable] if rises else -directions[variable]
        if sign == -own:
            return NEITHER
        sign = own
    return sign


@compiled
def fault(gram: Array, effects: Array, places: NDArray[Any], figures: Record) -> float:
    """How far the worst rule or pair is past what is allowed; 0 if none is.

    The user's own premises may cancel each other.
    """
    worst, large = 0.0, LARGE**2 * figures.variance
    for a in range(figures.n_bases, len(places)):
        own = _covariance(gram, effects, a, a)
        if places[a].sign * effects[a] < 0:
            worst = max(worst, own, 1e-30)
        for b in range(figures.n_bases, a if own > large and a >= figures.first_free else 0):
            cross = 2 * _covariance(gram, effects, a, b)
            if cross > -own or places[a].output != places[b].output:  # as for nearly every pair
                continue
            other = _covariance(gram, effects, b, b)
            together = own + other + cross
            worst = max(worst, min(own, other) - max(large, together / LEFT_OVER**2))
    return worst


@inlined
def _covariance(gram: Array, effects: Array, a: int, b: int) -> float:
    return float(effects[a] * effects[b] * (gram[a, b] - gram[0, a] * gram[0, b]))
