"""Rules whose effects add up."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.explanation import Vote
from evofuzzy.fuzzy.formulas import Formula, Step, call
from evofuzzy.fuzzy.outputs.kind import Appraisal, Fitters, Fitting, Scorer, Scorers, gaps_between
from evofuzzy.fuzzy.outputs.summing import Summing, slope_key, sum_of
from evofuzzy.fuzzy.outputs.wording import Amounts, Wording
from evofuzzy.fuzzy.rulebase import Predictors, RuleBase
from evofuzzy.fuzzy.rules import Line
from evofuzzy.fuzzy.sugeno import Sugeno
from evofuzzy.fuzzy.variables import Numeric


@dataclass(frozen=True, slots=True)
class AdditiveOutput(Summing):
    """The prediction is `base` plus each rule's firing × its effect, held within any limits."""

    variable: Numeric
    base: float
    floor: float | None = None
    ceiling: float | None = None
    fitting: Fitting = field(default_factory=Fitting)
    kind: Literal["additive"] = "additive"

    def __post_init__(self) -> None:
        if not self.limits[0] <= self.limits[1]:
            raise InputError(f"the floor, {self.floor}, is above the ceiling, {self.ceiling}")

    @property
    def names(self) -> tuple[str, ...]:
        return (self.variable.name,)

    def sugeno(self, base: RuleBase) -> Sugeno:
        return self._all_lines(base)

    def predictors(self, base: RuleBase) -> Predictors:
        return self.sums(base)[0].predictors(base)

    def lines(self, rule_texts: list[str]) -> list[str]:
        return [*Summing.lines(self, rule_texts), *(text for _, _, text in self._clamps())]

    def vocabulary(self, base: RuleBase) -> list[str]:
        how = "  to the start, add each rule's effect times how far its IF holds, from 0 to 1"
        return [self.variable.name, how, *slope_key(base)]

    def votes(self, base: RuleBase, columns: Array, log_firing: Array) -> Iterator[Vote]:
        yield from (votes := list(Summing.votes(self, base, columns, log_firing)))
        total = sum(vote.contribution or 0.0 for vote in votes)
        for operation, limit, text in self._clamps():
            if total < limit if operation == "max" else total > limit:
                yield Vote(self.variable.name, text, 1.0, None, limit - total)

    def appraise(self, base: RuleBase, rows: Matrix, y: Array, weight: Array) -> Appraisal:
        """An effect is set beside the one that fits its rows best, given the other rules."""
        sugeno, target = self.sugeno(base), y[:, 0]
        values, residuals = sugeno.values(base), target - self.predictors(base).rows(rows)

        def quantities(tile: slice, columns: Array, firing: Array) -> list[Array]:
            return [values(columns)[:-1], target[tile], residuals[tile], firing]

        said, means, missed, strength = base.rule_means(rows, weight, quantities)
        concluded = sugeno.concluded(said)
        wanted = concluded + missed / np.where(strength > 0, strength, np.nan)
        table = {"concludes": concluded, "rows_call_for": wanted, "mean_target": means}
        return Appraisal(table, gaps_between(concluded, wanted, target, weight))

    def formulas(self, base: RuleBase) -> list[Formula]:
        (total,) = self._totals(base)
        for operation, limit, text in self._clamps():
            total = Step(f"after_{operation}", call(operation, total, limit), text)
        return [total]

    def refitted(self, base: RuleBase, fitters: Fitters) -> tuple[Self, list[Line]]:
        (start,), lines = fitters.sums(self._all_lines(base).lines, *self.limits)
        return replace(self, base=start), lines

    def scorer(self, base: RuleBase, columns: Array, scorers: Scorers) -> Scorer:
        return scorers.sums(self.sugeno(base).values(base)(columns), *self.limits)

    @property
    def limits(self) -> tuple[float, float]:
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

    @property
    def _empty_sums(self) -> list[Sugeno]:
        return [sum_of(self.variable, self.base, *self.limits)]

    @property
    def _wording(self) -> Wording:
        return Amounts(self.variable.high - self.variable.low)
