"""Rules whose effects multiply."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal, NoReturn, Self

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.formulas import Formula, call
from evofuzzy.fuzzy.outputs.kind import Appraisal, Fitters, Fitting, Scorer, Scorers, gaps_between
from evofuzzy.fuzzy.outputs.summing import Summing, factor_key, sum_of
from evofuzzy.fuzzy.outputs.wording import Factors, Wording
from evofuzzy.fuzzy.rulebase import Predictors, RowPredictor, RuleBase
from evofuzzy.fuzzy.rules import Line
from evofuzzy.fuzzy.sugeno import Sugeno
from evofuzzy.fuzzy.variables import Numeric

FARTHEST_LOG = 300.0
"""A prediction stays above 0, and its square stays finite, however far out a row lies."""


@dataclass(frozen=True, slots=True)
class MultiplyingOutput(Summing):
    """The prediction is exp(`base` + Σ firing × effect). People are shown only factors."""

    variable: Numeric
    base: float
    fitting: Fitting = field(default_factory=Fitting)
    kind: Literal["multiplying"] = "multiplying"

    @property
    def names(self) -> tuple[str, ...]:
        return (self.variable.name,)

    @property
    def limits(self) -> tuple[float, float]:
        return 0.0, math.inf

    def predictors(self, base: RuleBase) -> Predictors:
        logs = self.sums(base)[0].predictors(base)
        watchful, for_one_row = logs.watchful, logs.for_one_row
        assert watchful is not None

        def predict(rows: Matrix) -> tuple[Array, bool]:
            results, are_ordinary = watchful(rows)
            return np.exp(results, out=results), are_ordinary

        def short_cut(is_watchful: bool) -> RowPredictor:
            assert for_one_row is not None
            log = for_one_row(is_watchful)
            return lambda row: math.exp(log(row))

        return Predictors(lambda rows: predict(rows)[0], for_one_row and short_cut, predict)

    def vocabulary(self, base: RuleBase) -> list[str]:
        return [self.variable.name, *factor_key(base)]

    def appraise(self, base: RuleBase, rows: Matrix, y: Array, weight: Array) -> Appraisal:
        """A factor is set beside the one that brings its rows' predictions to their targets.

        The gap is between the means of those two.
        """
        lines, target = self._all_lines(base), y[:, 0]
        values, predicted = lines.values(base), self.predictors(base).rows(rows)

        def quantities(tile: slice, columns: Array, firing: Array) -> list[Array]:
            return [values(columns)[:-1], target[tile], predicted[tile], firing * predicted[tile]]

        said, actual, expected, reached = base.rule_means(rows, weight, quantities)
        with np.errstate(all="ignore"):
            concluded = np.exp(lines.concluded(said))
            wanted = concluded * (actual / expected) ** (expected / reached)
        table = {"concludes": concluded, "rows_call_for": wanted, "mean_target": actual}
        return Appraisal(table, gaps_between(expected, actual, target, weight))

    def formulas(self, base: RuleBase) -> list[Formula]:
        (total,) = self._totals(base)
        return [call("exp", call("min", call("max", total, -FARTHEST_LOG), FARTHEST_LOG))]

    def sugeno(self, base: RuleBase) -> NoReturn:
        raise InputError("a Sugeno system's effects cannot multiply")

    def refitted(self, base: RuleBase, fitters: Fitters) -> tuple[Self, list[Line]]:
        (start,), lines = fitters.factors(self._all_lines(base).lines, FARTHEST_LOG)
        return replace(self, base=start), lines

    def scorer(self, base: RuleBase, columns: Array, scorers: Scorers) -> Scorer:
        return scorers.factors(self._all_lines(base).values(base)(columns), FARTHEST_LOG)

    @property
    def _empty_sums(self) -> list[Sugeno]:
        return [sum_of(self.variable, self.base, -FARTHEST_LOG, FARTHEST_LOG)]

    @property
    def _wording(self) -> Wording:
        return Factors()
