"""How a system's rules lie on some rows, and how easy they are to read."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.assessment import encoded_targets
from evofuzzy.fuzzy.columns import Rows, checked_weights, in_order
from evofuzzy.fuzzy.outputs.kind import Appraisal
from evofuzzy.fuzzy.system import RuleSystem

NOTICEABLE = 0.01
"""A rule counts as fired if it has this share of the row's strongest. A Gaussian is never 0."""
_MOST_COMPARED_RULES = 2_000
MOST_FIRINGS = 5 * 10**7
"""Rules × rows that reports and experiments measure on."""


def rule_table(
    system: RuleSystem, X: Rows, y: ArrayLike, sample_weight: Any = None
) -> pd.DataFrame:
    """Each rule with the rows that it fires on, its support, what it concludes and what they show.

    Support is the rule's mean firing, whatever its weight. The target's mean, a line's mean, and
    for classes the share of rows in the rule's class, are weighted by firing. An additive rule also
    has the effect that its rows call for, given the other rules. Row weights count in every mean.
    """
    figures = rule_figures(system, system.encode(X), y, sample_weight)
    return pd.DataFrame({"rule": system.rule_texts(), **figures})


def rule_figures(
    system: RuleSystem, rows: Matrix, y: ArrayLike, sample_weight: Any
) -> dict[str, Any]:
    """The columns of `rule_table` but for its text, from encoded rows."""
    base, weight = system.base, checked_weights(sample_weight, len(rows))
    fired, mass = np.zeros(system.n_rules, int), np.zeros(system.n_rules)
    shown = _appraise(system, rows, y, weight).columns
    premises = replace(base.premises, weights=np.ones(system.n_rules))
    for tile in premises.tiles(len(rows)):
        logs = premises.log_firing(base.columns(rows[tile]))
        fired += (_fired(logs) & (weight[tile] > 0)).sum(axis=1)
        mass += np.exp(logs, out=logs) @ weight[tile]
    return {"rows": fired, "support": mass / weight.sum(), **shown}


def conclusion_gap(system: RuleSystem, X: Rows, y: ArrayLike, sample_weight: Any = None) -> float:
    """The mean, over the rules that fire, of the gap between a conclusion and the rule's rows.

    It is in standard deviations of the target; for classes, it is the share of a rule's rows that
    are of another class. NaN if no rule fires.
    """
    weight = checked_weights(sample_weight, len(rows := system.encode(X)))
    return float(pd.Series(_appraise(system, rows, y, weight).gaps).mean())


def stride_for(system: RuleSystem, n_rows: int) -> int:
    """Taking one row in so many keeps to `MOST_FIRINGS`."""
    return 1 + system.n_rules * n_rows // MOST_FIRINGS


def readability(
    system: RuleSystem, X: Rows, y: ArrayLike | None = None, sample_weight: Any = None
) -> dict[str, Any]:
    """Measures of how easy a system is to read, on the rows `X`.

    - `inputs_used`, and the `mean_rule_length` in conditions
    - `coverage`, the share of rows that fire a rule, and the mean number of `rules_fired_a_row`
    - `subsumed_rules`: those of which another has the conclusion, and only some of the conditions
    - `set_overlap`: the greatest intersection over union of two words of an input, in its range
    - with `y`, the `conclusion_gap`: the mean distance from what a rule concludes to what its rows
      show, in standard deviations of the target or as a share of a class
    """
    fired = system.base.by_tiles(lambda _, logs: _fired(logs).sum(axis=0))(system.encode(X))
    weight = checked_weights(sample_weight, len(fired))
    rules = [(frozenset(rule.conditions), rule.conclusion) for rule in system.rules]
    compared = rules[:_MOST_COMPARED_RULES]
    n_conditions = sum(len(rule.conditions) for rule in system.rules)
    return {
        "inputs_used": len(system.used_inputs),
        "mean_rule_length": n_conditions / max(system.n_rules, 1),
        "coverage": float(np.average(fired > 0, weights=weight)),
        "rules_fired_a_row": float(np.average(fired, weights=weight)),
        "subsumed_rules": sum(
            any(other < own and said == same for other, same in compared) for own, said in compared
        ),
        "set_overlap": _greatest_overlap(system),
        **({} if y is None else {"conclusion_gap": conclusion_gap(system, X, y, weight)}),
    }


def _appraise(system: RuleSystem, rows: Matrix, y: ArrayLike, weight: Array) -> Appraisal:
    output, shape = system.output, (len(rows), len(system.output.names))
    actual, _ = encoded_targets(in_order(y, output.names), shape, output.labels, system.spelling)
    return output.appraise(system.base, rows, actual, weight)


def _fired(log_firing: Any) -> Any:
    return log_firing > log_firing.max(axis=0, initial=-np.inf) + np.log(NOTICEABLE)


def _greatest_overlap(system: RuleSystem) -> float:
    greatest = 0.0
    for variable, _ in system.worded():
        if variable in system.inputs:
            grid = np.linspace(variable.low, variable.high, 1001)
            words = {word for word, _ in system.base.words_used[variable.name]}
            curves = [variable.set_of(word).membership(grid) for word in words]
            for a, b in combinations(curves, 2):
                greatest = max(greatest, np.minimum(a, b).sum() / (np.maximum(a, b).sum() or 1))
    return float(greatest)
