"""How strongly a rule fires on a block of rows: in float32 for search, float64 for prediction."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from evofuzzy.jit import Record, inlined
from evofuzzy.lanes import Blocks, Lanes, load, maximum, minimum, spread

# Slopes are made steeper by a few rounding errors, so that a set is exactly 0 on its edge.
STEEPER_32 = 1 + 4 * float(np.finfo(np.float32).eps)
STEEPER_64 = 1 + 4 * float(np.finfo(np.float64).eps)


class RuleTable(NamedTuple):
    """Rules as kernels read them. A rule owns `conditions[first:stop]`."""

    rules: NDArray[Any]
    conditions: NDArray[Any]


def empty_table(n_rules: int, n_conditions: int, real: DTypeLike) -> RuleTable:
    rule = np.dtype(
        [("first", "u4"), ("stop", "u4"), ("weight", real), ("value", real), ("live", "i8")]
    )
    condition = np.dtype(
        [("variable", "u4"), ("core", real), ("rise", real), ("fall", real)], align=True
    )
    return RuleTable(np.zeros(n_rules, rule), np.zeros(n_conditions, condition))


@inlined
def membership(x: Lanes, condition: Record) -> Lanes:
    return maximum(lower_side(x, x, condition), 0)


@inlined
def lower_side(rising_at: Lanes, falling_at: Lanes, condition: Record) -> Lanes:
    """The lower of a triangle's two sides, without a branch. A slope of 0 makes a shoulder."""
    rising = 1 + (rising_at - condition.core) * condition.rise
    falling = 1 - (falling_at - condition.core) * condition.fall
    return minimum(rising, falling)


@inlined
def fire(columns: Blocks, block: int, conditions: NDArray[Any], rule: Record) -> Lanes:
    """The rule's weight times the product of its memberships."""
    firing = spread(rule.weight)
    for index in range(rule.first, rule.stop):
        condition = conditions[index]
        firing *= membership(load(columns[condition.variable, block]), condition)
    return firing
