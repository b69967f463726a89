"""The numbers in rules' effects, each with what it multiplies and the sign that it may have."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.fuzzy.rules import Condition, Line, Rule, Slope
from evofuzzy.fuzzy.shapes import TRAPEZOID
from evofuzzy.hedge.axes import axis_of


class Term(NamedTuple):
    """A rule's constant, or one of its slopes."""

    rule: int
    slope: Slope | None
    unit: float = 1.0
    """A slope is fitted for a unit of the search's axis, so that one ridge suits all terms."""

    def factors(self, base: RuleBase, columns: Array) -> Array:
        """What it multiplies, besides its rule's firing."""
        if self.slope is None:
            return np.ones(columns.shape[1])
        slot, level = base.reads(self.slope)
        moved = (columns[slot] - self.slope.origin) / self.unit
        return np.asarray(moved if level < 0 else columns[slot] == level, float)

    def sign(self, base: RuleBase, monotone: dict[str, int]) -> int:
        """1 or -1 if the monotone inputs require it, and otherwise 0."""
        rule, slope = base.rules[self.rule], self.slope
        signs = set(_signs_for(rule, base, monotone)) - {0}
        if slope and slope.level is None:
            if signs:
                raise InputError("a slope, which has either sign, cannot depend on such an input")
            return monotone.get(slope.variable, 0)
        if len(signs) > 1:
            raise InputError("two such inputs in a premise must pull the same way")
        return sum(signs)


def terms_of(base: RuleBase, lines: Sequence[Line], rows: Matrix) -> Iterator[Term]:
    for index, line in enumerate(lines):
        if line.intercept or not line.slopes:
            yield Term(index, None)
        for slope in line.slopes:
            cells = rows[:, base.position[slope.variable]]
            yield Term(index, slope, axis_of(base.variable(slope.variable), cells, "robust").unit)


def firing_of(base: RuleBase, rows: Matrix) -> Array:
    """`[rule, row]`."""
    return np.asarray(base.by_tiles(lambda _, logs: np.exp(logs).T)(rows).T)


def columns_of(base: RuleBase, terms: Sequence[Term], rows: Matrix, n_starts: int) -> Array:
    """`[term, row]`: what each term multiplies, after a column of ones for each start."""
    firing, cells = firing_of(base, rows), base.columns(rows)
    columns = np.ones((n_starts + len(terms), len(rows)))
    for column, term in zip(columns[n_starts:], terms, strict=True):
        np.multiply(firing[term.rule], term.factors(base, cells), out=column)
    return columns


def lines_with(lines: Sequence[Line], terms: Sequence[Term], values: Array) -> list[Line]:
    fitted = [Line(0.0, (), line.label) for line in lines]
    for (rule, slope, unit), value in zip(terms, values.tolist(), strict=True):
        if slope is None:
            fitted[rule] = replace(fitted[rule], intercept=value)
        else:
            slopes = *fitted[rule].slopes, replace(slope, coefficient=value / unit)
            fitted[rule] = replace(fitted[rule], slopes=slopes)
    return fitted


def _signs_for(rule: Rule, base: RuleBase, monotone: dict[str, int]) -> Iterator[int]:
    for each in rule.conditions:
        if direction := monotone.get(each.variable):
            yield direction * _trend(each, base)


def _trend(condition: Condition, base: RuleBase) -> int:
    """1 if it holds ever more as its input rises, and -1 if ever less."""
    meant = base.meaning(condition)
    if meant.family is TRAPEZOID:
        rises, falls = math.isfinite(meant.parameters[0]), math.isfinite(meant.parameters[3])
    else:
        rises, falls = condition.relation != "at most", condition.relation != "at least"
    if rises and falls:
        raise InputError(f"{condition.variable} must be 'at least' or 'at most' a word")
    return rises - falls
