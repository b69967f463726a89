"""How a system's rules lie on some rows, and how easy they are to read."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.measures import losses
from evofuzzy.fuzzy.outputs import ClassOutput
from evofuzzy.fuzzy.system import RuleSystem

NOTICEABLE = 0.01
"""A rule counts as fired if it has this share of the row's strongest. A Gaussian is never 0."""
_MOST_COMPARED_RULES = 2_000


def rule_table(system: RuleSystem, X: Rows, y: ArrayLike) -> pd.DataFrame:
    """Each rule with the rows that it fires on, its support, and what the target is there.

    Support is the rule's mean firing strength. The target's mean, or for classes the share of rows
    in the rule's class, is weighted by firing.
    """
    rows, actual = system.encode(X), np.asarray(y)
    if len(rows) != len(actual):
        raise InputError(f"X has {len(rows)} rows, and the target has {len(actual)}")
    output, base = system.output, system.base
    if isinstance(output, ClassOutput):
        targets = np.column_stack(
            [1 - losses("error_rate", actual, [word] * len(actual)) for word in output.words]
        )
    else:
        targets = actual.astype(float).reshape(len(rows), -1)
    fired = np.zeros(system.n_rules, int)
    mass = np.zeros(system.n_rules)
    moment = np.zeros((system.n_rules, targets.shape[1]))
    for tile in base.premises.tiles(len(rows)):
        logs = base.premises.log_firing(base.columns(rows[tile]))
        fired += _fired(logs).sum(axis=1)
        firing = np.exp(logs, out=logs)
        mass += firing.sum(axis=1)
        moment += firing @ targets[tile]
    means = moment / np.where(mass > 0, mass, np.nan)[:, None]
    table = pd.DataFrame({"rule": system.rule_texts(), "rows": fired, "support": mass / len(rows)})
    if isinstance(output, ClassOutput):
        return table.assign(
            confidence=means[np.arange(system.n_rules), output.concluded(system.rules)[:-1]]
        )
    names = ["mean_target"] if len(output.names) == 1 else [f"mean_{name}" for name in output.names]
    return table.assign(**dict(zip(names, means.T, strict=True)))


def readability(system: RuleSystem, X: Rows) -> dict[str, Any]:
    """A rule is subsumed if another has only some of its conditions, and the same conclusion.

    Overlap is the greatest intersection over union of two sets of one input, within its range.
    """
    fired = system.base.by_tiles(lambda _, logs: _fired(logs).sum(axis=0))(system.encode(X))
    rules = [(frozenset(rule.conditions), rule.conclusion) for rule in system.rules]
    compared = rules[:_MOST_COMPARED_RULES]
    return {
        "inputs_used": len(system.used_inputs),
        "mean_rule_length": sum(len(rule.conditions) for rule in system.rules)
        / max(system.n_rules, 1),
        "coverage": float((fired > 0).mean()),
        "rules_fired_a_row": float(fired.mean()),
        "subsumed_rules": sum(
            any(other < own and said == same for other, same in compared) for own, said in compared
        ),
        "set_overlap": _greatest_overlap(system),
    }


def _fired(log_firing: Any) -> Any:
    return log_firing > log_firing.max(axis=0, initial=-np.inf) + np.log(NOTICEABLE)


def _greatest_overlap(system: RuleSystem) -> float:
    greatest = 0.0
    for variable, words in system.worded():
        if variable in system.inputs:
            grid = np.linspace(variable.low, variable.high, 1001)
            curves = [variable.set_of(word).membership(grid) for word in words]
            for a, b in combinations(curves, 2):
                greatest = max(greatest, np.minimum(a, b).sum() / (np.maximum(a, b).sum() or 1))
    return float(greatest)
