"""Running rules on triangles over a user's rows, a block at a time, in constant working memory.

When a test fails on all rows of a block, every term that begins with the same tests is skipped. So
a grid of many rules costs about what its firing rules cost.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numpy.typing import NDArray

from evofuzzy.fuzzy.arrays import Array, Indices, Matrix
from evofuzzy.fuzzy.firing import STEEPER_64, empty_table, membership
from evofuzzy.fuzzy.rulebase import Predictors, RowPredictor, RuleBase
from evofuzzy.fuzzy.rules import Condition, Line
from evofuzzy.fuzzy.sets import Triangle
from evofuzzy.fuzzy.sugeno import Sugeno
from evofuzzy.jit import Record, inlined, kernel
from evofuzzy.lanes import (
    LANES,
    Blocks,
    Lanes,
    empty_blocks,
    load,
    maximum,
    minimum,
    positive,
    spread,
    store,
)

_SOURCE = np.dtype([("column", "u8"), ("fill", "f8"), ("low", "f8"), ("high", "f8")])
_CONDITION = empty_table(0, 0, np.float64).conditions.dtype
# A line is cut into terms: a constant, or a slope times the distance of a source from an origin.
_TERM = np.dtype(
    [("first", "u4"), ("stop", "u4"), ("source", "i8")]
    + [(name, "f8") for name in ("weight", "value", "origin")]
)
_CONSTANT = -1
# A term's use of a condition, and the next term that can fire where this test fails.
_TEST = np.dtype([("condition", "u4"), ("next_term", "i4")])
_FEW_TERMS = 100
"""So many are neither sorted nor skipped in a block, since most fire on one of its rows."""

_Finish = tuple[float, float, float, float]
"""The default value, its weight in a mean or 0 for a sum, the floor and the ceiling."""


class _Program(NamedTuple):
    """A system's rules in arrays. A term owns `tests[first:stop]`, and `conditions` are distinct.

    A condition's variable is a position in `sources`.
    """

    sources: NDArray[Any]
    terms: NDArray[Any]
    tests: NDArray[Any]
    conditions: NDArray[Any]
    finish: _Finish


def compiled_predictors(base: RuleBase, sugeno: Sugeno) -> Predictors | None:
    """None, unless every set is a triangle and AND is the product. A mean takes only constants."""
    if base.conjunction != "product" or (program := _assemble(base, sugeno)) is None:
        return None
    width = len(program.sources) + 1  # a block for each source, and a last one for results
    n_kept = len(program.conditions) if len(program.terms) > _FEW_TERMS else 0

    def predict(rows: Matrix) -> tuple[Array, bool]:
        blocks = empty_blocks(width + n_kept, dtype=np.float64)
        workspace, degrees = blocks[:width], blocks[width:]
        reach, results = np.empty(n_kept, np.int64), np.empty(len(rows))
        finite, ordinary = _predict_rows(rows, *program, workspace, degrees, reach, results)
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
    listed = []
    said: list[Condition] = []
    # A mean of offsets from the default returns that exactly where no rule fires.
    offset, weight = (sugeno.default, sugeno.default_weight) if sugeno.divides else (0.0, 0.0)
    for rule, line in zip(base.rules, sugeno.lines, strict=True):
        for further, source, value, origin in _terms_of(line, base):
            first = len(said)
            said += rule.conditions + further
            listed.append((first, len(said), source, rule.weight, value - offset, origin))
    number: dict[Condition, int] = {}
    numbers = np.array([number.setdefault(each, len(number)) for each in said], np.intp)
    encoded = []
    for each in number:
        if not isinstance(triangle := base.meaning(each), Triangle):
            return None
        encoded.append((base.slot[each.variable], *_sides(triangle)))
    conditions = np.array(encoded, _CONDITION)
    used = ((column, base.inputs[column]) for column in base.used)
    return _Program(
        np.array([(column, v.encoded_fill, *v.ordinary) for column, v in used], _SOURCE),
        *_linked(np.array(listed, _TERM), numbers, conditions),
        conditions,
        (float(sugeno.default), float(weight), float(sugeno.floor), float(sugeno.ceiling)),
    )


def _linked(
    terms: NDArray[Any], numbers: Indices, conditions: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The terms, with those that begin alike side by side, and their tests."""
    tests = np.zeros(len(numbers), _TEST)
    lengths = terms["stop"] - terms["first"]
    depths = np.arange(lengths.max(initial=1))
    is_test = depths < lengths[:, None]
    paths = np.full(is_test.shape, -1)
    paths[is_test] = numbers
    if len(terms) > _FEW_TERMS:
        ranks = np.append(conditions.argsort().argsort(), -1)  # by input, and then along it
        order = np.lexsort(ranks[paths].T[::-1])
        terms, lengths, is_test, paths = terms[order], lengths[order], is_test[order], paths[order]
        terms["stop"] = lengths.cumsum()
        terms["first"] = terms["stop"] - lengths
    next_parts = np.logical_or.accumulate(paths != np.roll(paths, -1, axis=0), axis=1)
    ends = np.where(next_parts, np.arange(len(terms))[:, None] + 1, len(terms))
    tests["condition"] = paths[is_test]
    tests["next_term"] = np.minimum.accumulate(ends[::-1])[::-1][is_test]
    return terms, tests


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
    tests: NDArray[Any],
    conditions: NDArray[Any],
    finish: _Finish,
    workspace: Blocks,
    degrees: Blocks,
    reach: NDArray[np.int64],
    results: Array,
) -> tuple[bool, bool]:
    """Fill in the results. Whether no cell is infinite, and whether all are ordinary.

    For each condition, `degrees` gets a block's memberships, and `reach` a bit for each above 0.
    If the two are empty, every term is worked out on its own.
    """
    finite = ordinary = True
    for start in range(0, len(rows), LANES):
        if not _gather(rows, start, sources, workspace):
            ordinary = False
            finite &= _is_finite(workspace)
        for index in range(len(degrees)):
            degree = _degree(workspace, conditions[index])
            store(degrees[index], degree)
            reach[index] = positive(degree)
        weighted, weights, index = spread(0.0), spread(finish[1]), 0
        while index < len(terms):
            term = terms[index]
            next_term = _way_past(term, tests, reach) if len(degrees) else 0
            if next_term:
                index = next_term
                continue
            index += 1
            firing = spread(term.weight)
            for place in range(term.first, term.stop):
                own = tests[place].condition
                firing *= (
                    load(degrees[own]) if len(degrees) else _degree(workspace, conditions[own])
                )
            weights += firing
            if term.source != _CONSTANT:
                firing *= load(workspace[term.source]) - term.origin
            weighted += firing * term.value
        store(workspace[-1], _finished(weighted, weights, finish))
        _scatter(workspace[-1], start, results)
    return finite, ordinary


@kernel
def _predict_row(
    sources: NDArray[Any],
    terms: NDArray[Any],
    tests: NDArray[Any],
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
    weighted, weights, index = 0.0, finish[1], 0
    while index < len(terms):
        term = terms[index]
        firing, index = term.weight, index + 1
        for place in range(term.first, term.stop):
            condition = conditions[tests[place].condition]
            degree = membership(_cell(row, sources[condition.variable]), condition)
            firing *= degree
            if tests[place].next_term > index and degree == 0:  # the first is easy to predict
                index = tests[place].next_term
                break
        weights += firing
        if term.source != _CONSTANT:
            firing *= _cell(row, sources[term.source]) - term.origin
        weighted += firing * term.value
    return float(_finished(weighted, weights, finish))


@inlined
def _degree(workspace: Blocks, condition: Record) -> Lanes:
    return membership(load(workspace[condition.variable]), condition)


@inlined
def _way_past(term: Record, tests: NDArray[Any], reach: NDArray[np.int64]) -> Any:
    """The next term to try if this one fires on no row of the block, or else 0."""
    rows = -1
    for place in range(term.first, term.stop):
        rows &= reach[tests[place].condition]
        if not rows:
            return tests[place].next_term
    return 0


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
            workspace[slot, lane] = fill if np.isnan(cell) else cell
    return ordinary


@inlined
def _is_finite(workspace: Blocks) -> bool:
    finite = True
    for slot in range(len(workspace) - 1):
        for lane in range(LANES):
            finite &= abs(workspace[slot, lane]) != np.inf
    return finite


@inlined
def _scatter(block: Blocks, start: int, results: Array) -> None:
    part = results[start : start + LANES]
    for lane in range(len(part)):
        part[lane] = block[lane]
