"""From a search's candidates to a front with one model selected, on training rows only."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.front import Front, Training
from evofuzzy.fuzzy.system import RuleSystem

_CHUNK = 4096


def front_of(candidates: Iterable[RuleSystem], data: TrainingSet, price: float) -> Front:
    """Score in float64 on all rows, and keep the systems that no other dominates.

    The selected one has the lowest log(capped error) + price × complexity / independent rows.
    """
    scored = []
    for system in candidates:
        squares = np.square(data.y - system.predict_encoded(data.X))
        error = float(data.weight @ squares) / 2
        penalty = price * system.complexity / data.n_independent
        scored.append(
            (system.complexity, error, _log_capped_error(squares, data) + penalty, system)
        )
    kept = []
    for candidate in sorted(scored, key=lambda each: each[:2]):
        if not kept or candidate[1] < kept[-1][1]:
            kept.append(candidate)
    _, errors, criteria, systems = zip(*kept, strict=True)
    return Front(systems, int(np.argmin(criteria)), Training(errors, data.half_mse(data.mean)))


def without_silent_rules(system: RuleSystem, data: TrainingSet) -> RuleSystem:
    """Drop the rules that fire on no training row."""
    fires = np.zeros(system.n_rules, bool)
    for start in range(0, len(data.X), _CHUNK):
        fires |= system.firing_encoded(data.X[start : start + _CHUNK]).any(axis=0)
        if fires.all():
            return system
    return replace(system, rules=tuple(compress(system.rules, fires)))


def _log_capped_error(squares: NDArray[np.float64], data: TrainingSet) -> float:
    return math.log(float(data.weight @ squares) + 1e-300)
