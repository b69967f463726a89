"""Rules that conclude linear functions (Takagi, Sugeno and Kang)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.explanation import Part
from evofuzzy.fuzzy.rulebase import Predictor, RuleBase, else_text, shares_of
from evofuzzy.fuzzy.rules import Line, Rule, Slope
from evofuzzy.fuzzy.variables import Nominal, Numeric


@dataclass(frozen=True, slots=True)
class LinearOutput:
    """The prediction is the firing-weighted mean of the rules' lines.

    Outside the training range it follows the line of the nearest rule, without limit. With
    the aggregation "max", which only files from Octave have, the strongest of the rules that share
    a line counts alone.
    """

    measure: ClassVar[str] = "half_mse"
    variable: Numeric
    else_value: float
    aggregation: Literal["sum", "max"] = "sum"
    kind: Literal["linear"] = "linear"

    @property
    def names(self) -> tuple[str, ...]:
        return (self.variable.name,)

    @property
    def else_weight(self) -> float:
        return 0.0

    def predictor(self, base: RuleBase) -> Predictor:
        values, rivals = self._lines(base), self.rivals(base.rules)
        return base.by_tiles(
            lambda columns, logs: np.einsum("rn,rn->n", _shares(logs, rivals), values(columns))
        )

    def rivals(self, rules: Sequence[Rule]) -> list[list[int]]:
        """The groups of rules of which only the strongest counts."""
        groups: dict[object, list[int]] = {}
        for index, rule in enumerate(rules if self.aggregation == "max" else ()):
            groups.setdefault(rule.conclusion, []).append(index)
        return [group for group in groups.values() if len(group) > 1]

    def values(self, base: RuleBase, columns: Array) -> Array:
        """What each rule, and last the ELSE rule, concludes for each row."""
        return self._lines(base)(columns)

    def parts(self, base: RuleBase, columns: Array, log_firing: Array) -> list[Part]:
        shares = _shares(log_firing, self.rivals(base.rules))[:, 0]
        return [Part(self.variable.name, shares, shares * self.values(base, columns)[:, 0])]

    def phrase(self, rule: Rule) -> str:
        line = rule.concluding(Line)
        slopes = "".join(map(_slope_text, line.slopes))
        return f"{self.variable.name} = {line.intercept:.6g}{slopes}"

    def otherwise(self) -> str:
        return else_text(f"{self.variable.name} = {self.variable.show(self.else_value)}", 0)

    def worded(self, rules: Sequence[Rule]) -> list[tuple[Numeric, set[str]]]:
        return []

    def vocabulary(self, rules: Sequence[Rule]) -> list[str]:
        note = "of rules with the same line, the strongest counts alone"
        return [note] if self.rivals(rules) else []

    def _lines(self, base: RuleBase) -> Callable[[Array], Array]:
        features: dict[tuple[int, float], int] = {}
        entries = [
            (index, features.setdefault(_feature(base, slope), len(features)), slope.coefficient)
            for index, rule in enumerate(base.rules)
            for slope in rule.slopes
        ]
        slopes = np.zeros((len(base.rules) + 1, len(features)))
        for index, feature, coefficient in entries:
            slopes[index, feature] += coefficient
        intercepts = [*(rule.concluding(Line).intercept for rule in base.rules), self.else_value]
        slot = np.array([slot for slot, _ in features], np.intp)
        level = np.array([level for _, level in features])[:, None]

        def values(columns: Array) -> Array:
            cells = np.where(level < 0, columns[slot], columns[slot] == level)
            return np.asarray(slopes @ cells + np.array(intercepts)[:, None])

        return values


def _shares(log_firing: Array, rivals: list[list[int]]) -> Array:
    for group in rivals:
        logs = log_firing[group]
        log_firing[group] = np.where(
            np.arange(len(group))[:, None] == logs.argmax(axis=0), logs, -np.inf
        )
    return shares_of(log_firing)


def _feature(base: RuleBase, slope: Slope) -> tuple[int, float]:
    """The slope's place among the used columns, and its level's code or -1."""
    variable = base.variable(slope.variable)
    if isinstance(variable, Nominal) == (slope.level is None):
        raise InputError(f"a slope on {variable.name!r} has a level if and only if that is nominal")
    code = -1.0 if slope.level is None else variable.set_of(slope.level).core
    return base.used.index(base.position[variable.name]), code


def _slope_text(slope: Slope) -> str:
    factor = slope.variable if slope.level is None else f"({slope.variable} is {slope.level})"
    return f" {'-' if slope.coefficient < 0 else '+'} {abs(slope.coefficient):.6g} × {factor}"
