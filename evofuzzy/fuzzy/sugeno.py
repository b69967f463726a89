"""Conclusions as a line for each rule, which a weighted mean or a weighted sum combines."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.formulas import Cell, Formula, call
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.fuzzy.rules import Line, Slope
from evofuzzy.fuzzy.variables import Numeric


class Sugeno(NamedTuple):
    """One more rule, with no condition, concludes `default`: a mean's ELSE, or a sum's base."""

    variable: Numeric
    lines: Sequence[Line]
    default: float
    default_weight: float
    """If it is 0, that rule counts only where no other fires."""
    divides: bool
    """By the total firing, which makes the sum a mean."""
    floor: float = -math.inf
    ceiling: float = math.inf
    rivals: Sequence[list[int]] = ()
    """The groups of rules of which only the strongest counts."""

    def values(self, base: RuleBase) -> Callable[[Array], Array]:
        """From columns to what each rule, and last the default, concludes for each row."""
        features: dict[tuple[int, float, float], int] = {}
        entries = [
            (index, features.setdefault((*base.reads(s), s.origin), len(features)), s.coefficient)
            for index, line in enumerate(self.lines)
            for s in line.slopes
        ]
        slopes = np.zeros((len(self.lines) + 1, len(features)))
        for index, feature, coefficient in entries:
            slopes[index, feature] += coefficient
        intercepts = np.array([*(line.intercept for line in self.lines), self.default])[:, None]
        slot = np.array([slot for slot, _, _ in features], np.intp)
        _, level, origin = np.array(list(features), float).reshape(-1, 3).T[:, :, None]

        def values(columns: Array) -> Array:
            cells = columns[slot]
            cells -= origin
            return np.asarray(slopes @ np.where(level < 0, cells, cells == level) + intercepts)

        return values

    def formulas(self, base: RuleBase) -> list[Formula]:
        """What each rule concludes."""

        def term(slope: Slope) -> Formula:
            slot, level = base.reads(slope)
            moved = call("subtract", Cell(slot), slope.origin) if slope.origin else Cell(slot)
            factor = moved if level < 0 else call("equals", moved, level)
            return call("multiply", slope.coefficient, factor)

        return [call("add", line.intercept, *map(term, line.slopes)) for line in self.lines]

    def concluded(self, means: Array) -> Array:
        """Each line's mean over its rule's rows. A constant is exact, and needs no rows."""
        pairs = zip(self.lines, means, strict=True)
        return np.array([mean if line.slopes else line.intercept for line, mean in pairs], float)
