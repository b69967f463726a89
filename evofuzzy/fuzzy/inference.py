"""Running word rules over a user's rows, a block at a time, in constant working memory."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Matrix
from evofuzzy.fuzzy.firing import STEEPER_64, empty_table, fire, membership
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.fuzzy.sets import FuzzySet, Triangle
from evofuzzy.jit import inlined, kernel
from evofuzzy.lanes import LANES, Blocks, empty_blocks, spread, store

SOURCE = np.dtype([("column", "u8"), ("fill", "f8")])


class Program(NamedTuple):
    """A system's rules in arrays. A condition's variable is a position in `sources`."""

    sources: NDArray[Any]
    rules: NDArray[Any]
    conditions: NDArray[Any]
    else_value: float
    else_weight: float

    def workspace(self) -> Blocks:
        """One block for each source, and a last one for results."""
        return empty_blocks(len(self.sources) + 1, 1, dtype=np.float64)


def assemble(
    base: RuleBase, values: Sequence[float], else_value: float, else_weight: float
) -> Program:
    sources = np.array([(column, base.inputs[column].encoded_fill) for column in base.used], SOURCE)
    slots = {base.inputs[column].name: slot for slot, column in enumerate(base.used)}
    conditions = [condition for rule in base.rules for condition in rule.conditions]
    encoded = {
        each: (slots[each.variable], *_sides(base.variable(each.variable).set_of(each.word)))
        for each in dict.fromkeys(conditions)
    }
    table = empty_table(len(base.rules), len(conditions), np.float64)
    table.conditions[:] = [encoded[condition] for condition in conditions]
    ends = np.cumsum([0, *(len(rule.conditions) for rule in base.rules)])
    table.rules["first"], table.rules["stop"] = ends[:-1], ends[1:]
    table.rules["weight"], table.rules["value"] = [rule.weight for rule in base.rules], values
    return Program(sources, *table, float(else_value), float(else_weight))


def _sides(shape: FuzzySet) -> tuple[float, float, float]:
    if not isinstance(shape, Triangle):
        raise InputError("rules that conclude words take only triangles")
    rise = 0.0 if shape.left is None else STEEPER_64 / (shape.core - shape.left)
    fall = 0.0 if shape.right is None else STEEPER_64 / (shape.right - shape.core)
    return shape.core, rise, fall


@kernel
def weighted_means(
    rows: Matrix,
    sources: NDArray[Any],
    rules: NDArray[Any],
    conditions: NDArray[Any],
    else_value: float,
    else_weight: float,
    workspace: Blocks,
    means: NDArray[np.float64],
) -> bool:
    """Fill in the firing-weighted means of the rules' values. False if a cell is infinite."""
    finite = True
    for start in range(0, len(rows), LANES):
        finite &= _gather(rows, start, sources, workspace)
        # Summing offsets from the ELSE value returns it exactly where no rule fires.
        weighted, weights = spread(0.0), spread(else_weight)
        for index in range(len(rules)):
            firing = fire(workspace, 0, conditions, rules[index])
            weighted += firing * (rules[index].value - else_value)
            weights += firing
        store(workspace[-1, 0], else_value + weighted / weights)
        _scatter(workspace[-1, 0], start, means)
    return finite


def one_row_mean(program: Program) -> Callable[[Any], float]:
    """A function of one float64 row. It skips numba's dispatch, which takes longer than the sum."""
    row = numba.types.Array(numba.float64, 1, "A", readonly=True)
    entry = cast(Any, _weighted_mean).compile((*map(numba.typeof, program), row))
    return partial(entry, *program)


@kernel
def _weighted_mean(
    sources: NDArray[Any],
    rules: NDArray[Any],
    conditions: NDArray[Any],
    else_value: float,
    else_weight: float,
    row: NDArray[np.float64],
) -> float:
    """As `weighted_means`, without 63 idle lanes. NaN if a cell is infinite."""
    weighted, weights = 0.0, else_weight
    for index in range(len(rules)):
        rule = rules[index]
        firing = rule.weight
        for place in range(rule.first, rule.stop):
            source = sources[conditions[place].variable]
            cell = row[source.column]
            if abs(cell) == np.inf:
                return np.nan
            firing *= membership(source.fill if np.isnan(cell) else cell, conditions[place])
        weighted += firing * (rule.value - else_value)
        weights += firing
    return else_value + weighted / weights


@inlined
def _gather(rows: Matrix, start: int, sources: NDArray[Any], workspace: Blocks) -> bool:
    finite = True
    block = rows[start : start + LANES]
    for slot in range(len(sources)):
        column, fill = sources[slot].column, sources[slot].fill
        for lane in range(len(block)):
            cell = block[lane, column]
            finite &= abs(cell) != np.inf
            workspace[slot, 0, lane] = fill if np.isnan(cell) else cell
    return finite


@inlined
def _scatter(block: Blocks, start: int, results: NDArray[np.float64]) -> None:
    part = results[start : start + LANES]
    for lane in range(len(part)):
        part[lane] = block[lane]
