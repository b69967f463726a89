"""What the kinds share whose prediction is a firing-weighted mean of the rules' values."""

from collections.abc import Sequence

import numpy as np

from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.formulas import Formula, weighted_mean
from evofuzzy.fuzzy.outputs.competing import Competing, Part
from evofuzzy.fuzzy.outputs.kind import Appraisal, Scorer, Scorers, gaps_between
from evofuzzy.fuzzy.rulebase import RuleBase, shares_of
from evofuzzy.fuzzy.sugeno import Sugeno


class Averaging(Competing):
    __slots__ = ()

    def appraise(self, base: RuleBase, rows: Matrix, y: Array, weight: Array) -> Appraisal:
        sugeno, target = self.sugeno(base), y[:, 0]
        values = sugeno.values(base)
        said, means = base.rule_means(
            rows, weight, lambda tile, columns, _: [values(columns)[:-1], target[tile]]
        )
        concluded = sugeno.concluded(said)
        table = {"concludes": concluded, "mean_target": means}
        return Appraisal(table, gaps_between(concluded, means, target, weight))

    def formulas(self, base: RuleBase) -> list[Formula]:
        sugeno = self.sugeno(base)
        firing, _ = self._relative_firing(base)
        return [weighted_mean([*sugeno.formulas(base), sugeno.default], firing)]

    def scorer(self, base: RuleBase, columns: Array, scorers: Scorers) -> Scorer:
        sugeno = self.sugeno(base)
        return scorers.means(sugeno.values(base)(columns), sugeno.default_weight)

    def _rivals(self, base: RuleBase) -> Sequence[list[int]]:
        return self.sugeno(base).rivals

    def _parts(self, base: RuleBase, columns: Array, log_firing: Array) -> list[Part]:
        sugeno = self.sugeno(base)
        shares = shares_in(sugeno, log_firing.copy())[:, 0]
        return [Part(self.names[0], shares, shares * sugeno.values(base)(columns)[:, 0])]


def shares_in(sugeno: Sugeno, log_firing: Array) -> Array:
    """`shares_of`, once the weaker rivals are silenced in place."""
    for group in sugeno.rivals:
        logs = log_firing[group]
        log_firing[group] = np.where(
            np.arange(len(group))[:, None] == logs.argmax(axis=0), logs, -np.inf
        )
    return shares_of(log_firing, sugeno.default_weight)
