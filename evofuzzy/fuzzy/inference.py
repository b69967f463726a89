"""Running rules on triangles over a user's rows, a block at a time, in constant working memory."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numpy.typing import NDArray

from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.firing import STEEPER_64, empty_table, fire, membership
from evofuzzy.fuzzy.rulebase import Predictors, RowPredictor, RuleBase
from evofuzzy.fuzzy.rules import Condition, Line
from evofuzzy.fuzzy.sets import Triangle
from evofuzzy.fuzzy.sugeno import Sugeno
from evofuzzy.jit import Record, inlined, kernel
from evofuzzy.lanes import LANES, Blocks, Lanes, empty_blocks, load, maximum, minimum, spread, store

_SOURCE = np.dtype([("column", "u8"), ("fill", "f8"), ("low", "f8"), ("high", "f8")])
_CONDITION = empty_table(0, 0, np.float64).conditions.dtype
# A line is cut into terms: a constant, or a slope times the distance of a source from an origin.
_TERM = np.dtype(
    [("first", "u4"), ("stop", "u4"), ("source", "i8")]
    + [(name, "f8") for name in ("weight", "value", "origin")]
)
_CONSTANT = -1

_Finish = tuple[float, float, float, float]
"""The default value, its weight in a mean or 0 for a sum, the floor and the ceiling."""


class _Program(NamedTuple):
    """A system's rules in arrays. A condition's variable is a position in `sources`."""

    sources: NDArray[Any]
    terms: NDArray[Any]
    conditions: NDArray[Any]
    finish: _Finish


def compiled_predictors(base: RuleBase, sugeno: Sugeno) -> Predictors | None:
    """None, unless every set is a triangle and AND is the product. A mean takes only constants."""
    if base.conjunction != "product" or (program := _assemble(base, sugeno)) is None:
        return None

    def predict(rows: Matrix) -> tuple[Array, bool]:
        # A block for each source, and a last one for results.
        workspace = empty_blocks(len(program.sources) + 1, 1, dtype=np.float64)
        results = np.empty(len(rows))
        finite, ordinary = _predict_rows(rows, *program, workspace, results)
        if not finite:
            base.refuse_infinity(rows)
        return results, ordinary

    def for_one_row(watchful: bool) -> RowPredictor:
        """It skips numba's dispatch, which takes longer than the sum."""
        row = numba.types.Array(numba.float64, 1, "A", readonly=True)
        entry = cast(Any, _predict_row).compile((*map(numba.typeof, (*program, watchful)), row))
        return partial(entry, *program, watchful)

    return Predictors(lambda rows: predict(rows)[0], for_one_row, predict)


def _assemble(base: RuleBase, sugeno: Sugeno) -> _Program | None:
    terms = []
    conditions: list[Condition] = []
    # A mean of offsets from the default returns that exactly where no rule fires.
    offset, weight = (sugeno.default, sugeno.default_weight) if sugeno.divides else (0.0, 0.0)
    for rule, line in zip(base.rules, sugeno.lines, strict=True):
        for tests, source, value, origin in _terms_of(line, base):
            first = len(conditions)
            conditions += rule.conditions + tests
            terms.append((first, len(conditions), source, rule.weight, value - offset, origin))
    encoded: dict[Condition, tuple[int, float, float, float]] = {}
    for each in dict.fromkeys(conditions):
        if not isinstance(triangle := base.meaning(each), Triangle):
            return None
        encoded[each] = base.slot[each.variable], *_sides(triangle)
    used = ((column, base.inputs[column]) for column in base.used)
    return _Program(
        np.array([(column, v.encoded_fill, *v.ordinary) for column, v in used], _SOURCE),
        np.array(terms, _TERM),
        np.array([encoded[each] for each in conditions], _CONDITION),
        (float(sugeno.default), float(weight), float(sugeno.floor), float(sugeno.ceiling)),
    )


def _terms_of(
    line: Line, base: RuleBase
) -> Iterator[tuple[tuple[Condition, ...], int, float, float]]:
    """The further conditions, source, value and origin of each. A level is a condition."""
    if line.intercept or not line.slopes:
        yield (), _CONSTANT, line.intercept, 0.0
    for slope in line.slopes:
        source, _ = base.reads(slope)
        if slope.level is None:
            yield (), source, slope.coefficient, slope.origin
        else:
            yield (Condition(slope.variable, slope.level),), _CONSTANT, slope.coefficient, 0.0


def _sides(shape: Triangle) -> tuple[float, float, float]:
    rise = 0.0 if shape.left is None else STEEPER_64 / (shape.core - shape.left)
    fall = 0.0 if shape.right is None else STEEPER_64 / (shape.right - shape.core)
    return shape.core, rise, fall


@kernel
def _predict_rows(
    rows: Matrix,
    sources: NDArray[Any],
    terms: NDArray[Any],
    conditions: NDArray[Any],
    finish: _Finish,
    workspace: Blocks,
    results: Array,
) -> tuple[bool, bool]:
    """Fill in the results. Whether no cell is infinite, and whether all are ordinary."""
    finite = ordinary = True
    for start in range(0, len(rows), LANES):
        if not _gather(rows, start, sources, workspace):
            ordinary = False
            finite &= _is_finite(workspace)
        weighted, weights = spread(0.0), spread(finish[1])
        for index in range(len(terms)):
            term = terms[index]
            firing = fire(workspace, 0, conditions, term)
            weights += firing
            if term.source != _CONSTANT:
                firing *= load(workspace[term.source, 0]) - term.origin
            weighted += firing * term.value
        store(workspace[-1, 0], _finished(weighted, weights, finish))
        _scatter(workspace[-1, 0], start, results)
    return finite, ordinary


@kernel
def _predict_row(
    sources: NDArray[Any],
    terms: NDArray[Any],
    conditions: NDArray[Any],
    finish: _Finish,
    watchful: bool,
    row: Array,
) -> float:
    """As `_predict_rows`, without 63 idle lanes. NaN if a cell is infinite, or is watched for."""
    for slot in range(len(sources)):
        source = sources[slot]
        cell = row[source.column]
        if abs(cell) == np.inf or (watchful and not source.low <= cell <= source.high):
            return np.nan
    weighted, weights = 0.0, finish[1]
    for index in range(len(terms)):
        term = terms[index]
        firing = term.weight
        for place in range(term.first, term.stop):
            condition = conditions[place]
            firing *= membership(_cell(row, sources[condition.variable]), condition)
        weights += firing
        if term.source != _CONSTANT:
            firing *= _cell(row, sources[term.source]) - term.origin
        weighted += firing * term.value
    return float(_finished(weighted, weights, finish))


@inlined
def _finished(weighted: Lanes, weights: Lanes, finish: _Finish) -> Lanes:
    default, default_weight, floor, ceiling = finish
    if default_weight:
        return default + weighted / weights
    return minimum(maximum(default + weighted, floor), ceiling)


@inlined
def _cell(row: Array, source: Record) -> Any:
    cell = row[source.column]
    return source.fill if np.isnan(cell) else cell


@inlined
def _gather(rows: Matrix, start: int, sources: NDArray[Any], workspace: Blocks) -> bool:
    ordinary = True
    block = rows[start : start + LANES]
    for slot in range(len(sources)):
        column, fill = sources[slot].column, sources[slot].fill
        low, high = sources[slot].low, sources[slot].high
        for lane in range(len(block)):
            cell = block[lane, column]
            ordinary &= (low <= cell) & (cell <= high)
            workspace[slot, 0, lane] = fill if np.isnan(cell) else cell
    return ordinary


@inlined
def _is_finite(workspace: Blocks) -> bool:
    finite = True
    for slot in range(len(workspace) - 1):
        for lane in range(LANES):
            finite &= abs(workspace[slot, 0, lane]) != np.inf
    return finite


@inlined
def _scatter(block: Blocks, start: int, results: Array) -> None:
    part = results[start : start + LANES]
    for lane in range(len(part)):
        part[lane] = block[lane]
