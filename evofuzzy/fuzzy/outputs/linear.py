"""Rules that conclude linear functions (Takagi, Sugeno and Kang)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from evofuzzy.fuzzy.outputs.averaging import Averaging, shares_in
from evofuzzy.fuzzy.rulebase import Predictors, RuleBase
from evofuzzy.fuzzy.rules import Line, Rule, Slope
from evofuzzy.fuzzy.sugeno import Sugeno
from evofuzzy.fuzzy.variables import Numeric


@dataclass(frozen=True, slots=True)
class LinearOutput(Averaging):
    """The prediction is the firing-weighted mean of the rules' lines.

    Outside the training range it follows the line of the nearest rule, without limit. With
    the aggregation "max", which only files from Octave have, the strongest of the rules that share
    a line counts alone.
    """

    variable: Numeric
    else_value: float
    aggregation: Literal["sum", "max"] = "sum"
    kind: Literal["linear"] = "linear"

    @property
    def names(self) -> tuple[str, ...]:
        return (self.variable.name,)

    def sugeno(self, base: RuleBase) -> Sugeno:
        lines = [rule.concluding(Line) for rule in base.rules]
        groups: dict[Line, list[int]] = {}
        for index, line in enumerate(lines if self.aggregation == "max" else ()):
            groups.setdefault(line, []).append(index)
        rivals = [group for group in groups.values() if len(group) > 1]
        return Sugeno(self.variable, lines, self.else_value, 0.0, divides=True, rivals=rivals)

    def predictors(self, base: RuleBase) -> Predictors:
        values = (sugeno := self.sugeno(base)).values(base)
        return base.predictors(
            lambda columns, logs: np.einsum("rn,rn->n", shares_in(sugeno, logs), values(columns))
        )

    def vocabulary(self, base: RuleBase) -> list[str]:
        note = "of rules with the same line, the strongest counts alone"
        return [note] if self.sugeno(base).rivals else []

    @property
    def _else(self) -> tuple[str, float]:
        return f"{self.variable.name} = {self.variable.show(self.else_value)}", 0.0

    def _phrase(self, rule: Rule) -> str:
        line = rule.concluding(Line)
        slopes = "".join(map(_slope_text, line.slopes))
        return f"{self.variable.name} = {line.intercept:.6g}{slopes}"


def _slope_text(slope: Slope) -> str:
    factor = slope.variable if slope.level is None else f"({slope.variable} is {slope.level})"
    if slope.origin:
        factor = f"({factor}{_signed(-slope.origin, 12)})"
    return f"{_signed(slope.coefficient, 6)} × {factor}"


def _signed(number: float, digits: int) -> str:
    return f" {'-' if number < 0 else '+'} {abs(number):.{digits}g}"
