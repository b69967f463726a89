"""Rules whose effects add up."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.explanation import Vote
from evofuzzy.fuzzy.formulas import Formula, Step, call, firing_formulas
from evofuzzy.fuzzy.inference import compiled_predictors
from evofuzzy.fuzzy.numerals import numeral
from evofuzzy.fuzzy.outputs.kind import Appraisal, Kind, Scorer, Scorers, gaps_between
from evofuzzy.fuzzy.rulebase import Predictors, RuleBase
from evofuzzy.fuzzy.rules import Line, Rule, Slope
from evofuzzy.fuzzy.sugeno import Sugeno
from evofuzzy.fuzzy.variables import Numeric

_PRECISION = 1e-3
"""Rounding a printed effect moves a prediction by under this share of the target's range."""


@dataclass(frozen=True, slots=True)
class AdditiveOutput(Kind):
    """The prediction is `base` plus each rule's firing × its effect, held within any limits.

    Nothing is divided, so a rule does what it says whatever the others do. An effect is a line.
    Prediction is compiled if the sets are triangles and AND is the product.
    """

    variable: Numeric
    base: float
    floor: float | None = None
    ceiling: float | None = None
    kind: Literal["additive"] = "additive"

    def __post_init__(self) -> None:
        if not self._limits[0] <= self._limits[1]:
            raise InputError(f"the floor, {self.floor}, is above the ceiling, {self.ceiling}")

    @property
    def names(self) -> tuple[str, ...]:
        return (self.variable.name,)

    def sugeno(self, base: RuleBase) -> Sugeno:
        lines = [rule.concluding(Line) for rule in base.rules]
        return Sugeno(self.variable, lines, self.base, 1.0, False, *self._limits)

    def predictors(self, base: RuleBase) -> Predictors:
        if found := compiled_predictors(base, sugeno := self.sugeno(base)):
            return found
        values = sugeno.values(base)

        def add_up(columns: Array, log_firing: Array) -> Array:
            effects = np.einsum("rn,rn->n", np.exp(log_firing), values(columns)[:-1])
            return np.asarray(np.clip(self.base + effects, *self._limits))

        return base.predictors(add_up)

    def rule_text(self, base: RuleBase, rule: Rule) -> str:
        line = rule.concluding(Line)
        changes = [self._change(line.intercept)] if line.intercept or not line.slopes else []
        changes += (self._slope_text(base, slope) for slope in line.slopes)
        effect = f"{self.variable.name} {', and '.join(changes)}{rule.weight_text}"
        premise = " AND ".join(base.phrase(each, in_full=True) for each in rule.conditions)
        return f"IF {premise} THEN {effect}" if premise else effect

    def lines(self, rule_texts: list[str]) -> list[str]:
        start = f"{self.variable.name} starts from {numeral(self.base, self._step(self.base))}"
        return [start, *rule_texts, *(text for _, _, text in self._clamps())]

    def vocabulary(self, base: RuleBase) -> list[str]:
        lines = [
            self.variable.name,
            "  to the start, add each rule's effect times how far its IF holds, from 0 to 1",
        ]
        if any(rule.slopes for rule in base.rules):
            lines.append("  units below where a slope is counted from are negative")
        return lines

    def votes(self, base: RuleBase, columns: Array, log_firing: Array) -> Iterator[Vote]:
        name, firing = self.variable.name, np.exp(log_firing[:, 0])
        effects = firing * self.sugeno(base).values(base)(columns)[:-1, 0]
        yield Vote(name, self.lines([])[0], 1.0, None, self.base)
        for index in np.argsort(-abs(effects), kind="stable"):
            if firing[index] > 0:
                text = self.rule_text(base, base.rules[index])
                yield Vote(name, text, float(firing[index]), None, float(effects[index]))
        total = self.base + float(effects.sum())
        for operation, limit, text in self._clamps():
            if total < limit if operation == "max" else total > limit:
                yield Vote(name, text, 1.0, None, limit - total)

    def notes(self, base: RuleBase, columns: Array, log_firing: Array) -> Iterator[str]:
        fired = (rule for rule, log in zip(base.rules, log_firing, strict=True) if log > -np.inf)
        for name in dict.fromkeys(slope.variable for rule in fired for slope in rule.slopes):
            variable, cell = base.variable(name), columns[base.slot[name], 0]
            if isinstance(variable, Numeric) and not variable.low <= cell <= variable.high:
                yield f"the slope on {name} is extrapolated: no training row shows that it goes on"

    def appraise(self, base: RuleBase, rows: Matrix, y: NDArray[Any]) -> Appraisal:
        """An effect is set beside the one that fits its rows best, given the other rules."""
        sugeno, target = self.sugeno(base), y.astype(float).reshape(len(rows))
        values, residuals = sugeno.values(base), target - self.predictors(base).rows(rows)

        def quantities(tile: slice, columns: Array, firing: Array) -> list[Array]:
            return [values(columns)[:-1], target[tile], residuals[tile], firing]

        said, means, missed, strength = base.rule_means(rows, quantities)
        concluded = sugeno.concluded(said)
        wanted = concluded + missed / np.where(strength > 0, strength, np.nan)
        table = {"concludes": concluded, "rows_call_for": wanted, "mean_target": means}
        return Appraisal(table, gaps_between(concluded, wanted, target))

    def formulas(self, base: RuleBase) -> list[Formula]:
        parts = zip(firing_formulas(base.premises), self.sugeno(base).formulas(base), strict=True)
        effects = [
            Step(f"rule_{number}", call("multiply", *part), self.rule_text(base, rule))
            for number, (part, rule) in enumerate(zip(parts, base.rules, strict=True), 1)
        ]
        total = Step("total", call("add", Step("start", self.base, self.lines([])[0]), *effects))
        for operation, limit, text in self._clamps():
            total = Step(f"after_{operation}", call(operation, total, limit), text)
        return [total]

    def scorer(self, base: RuleBase, columns: Array, scorers: Scorers) -> Scorer:
        return scorers.sums(self.sugeno(base).values(base)(columns), *self._limits)

    @property
    def _limits(self) -> tuple[float, float]:
        return (
            -math.inf if self.floor is None else self.floor,
            math.inf if self.ceiling is None else self.ceiling,
        )

    def _clamps(self) -> list[tuple[str, float, str]]:
        """The operation that keeps each limit, the limit, and its line of text."""
        return [
            (operation, limit, f"{self.variable.name} is never {side} {self.variable.show(limit)}")
            for operation, side, limit in (
                ("max", "below", self.floor),
                ("min", "above", self.ceiling),
            )
            if limit is not None
        ]

    def _slope_text(self, base: RuleBase, slope: Slope) -> str:
        variable, size = base.variable(slope.variable), abs(slope.coefficient)
        if not isinstance(variable, Numeric):
            return f"{self._change(slope.coefficient)} where {variable.name} is {slope.level}"
        units = max(variable.high - slope.origin, slope.origin - variable.low) or 1.0
        origin = numeral(slope.origin, self._step(size * units) / size if size else 0)
        change = self._change(slope.coefficient, units)
        return f"{change} for each unit of {variable.name}, counted from {origin}"

    def _change(self, amount: float, units: float = 1.0) -> str:
        size = numeral(abs(amount), self._step(amount * units) / units)
        return f"{'falls' if amount < 0 else 'rises'} by {size}"

    def _step(self, amount: float) -> float:
        """What an amount of the target is rounded to. It keeps at least three digits."""
        return min((self.variable.high - self.variable.low) * _PRECISION, abs(amount) / 100)
