"""From a search's candidates to a front with one model selected, on training rows only."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import norm

from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.front import Front, Training
from evofuzzy.fuzzy.system import RuleSystem

STANDARD_ERRORS = 2.0
_MOST_COMPARED_ROWS = 65_536
_CHUNK = 4096


class _Candidate(NamedTuple):
    system: RuleSystem
    cost: float
    error: float
    losses: NDArray[np.float64]
    """The weighted squared errors of the rows on which systems are compared."""


def front_of(
    systems: Iterable[RuleSystem],
    data: TrainingSet,
    trusted: float = math.inf,
    cost: Callable[[RuleSystem], float] = attrgetter("complexity"),
) -> Front:
    """Score in float64 on all rows, keep the systems that no other dominates, and select one.

    Dominance is in `cost` and error. The selected system is no more complex than `trusted`.
    """
    kept: list[_Candidate] = []
    candidates = (_score(system, cost(system), data) for system in systems)
    for candidate in sorted(candidates, key=attrgetter("cost", "error")):
        if not kept or candidate.error < kept[-1].error:
            kept.append(candidate)
    kept.sort(key=attrgetter("system.complexity"))
    return Front(
        tuple(each.system for each in kept),
        _choose([each for each in kept if each.system.complexity <= trusted] or kept[:1], data),
        Training(tuple(each.error for each in kept), data.half_mse(data.mean)),
    )


def without_silent_rules(system: RuleSystem, data: TrainingSet) -> RuleSystem:
    """Drop the rules that fire on no training row."""
    fires = np.zeros(system.n_rules, bool)
    for start in range(0, len(data.X), _CHUNK):
        fires |= system.firing_encoded(data.X[start : start + _CHUNK]).any(axis=0)
        if fires.all():
            return system
    return replace(system, rules=tuple(compress(system.rules, fires)))


def _score(system: RuleSystem, cost: float, data: TrainingSet) -> _Candidate:
    predictions = system.predict_encoded(data.X)
    rows, weight = data.distinct
    stride = 1 + len(rows) // _MOST_COMPARED_ROWS
    rows, weight = rows[::stride], weight[::stride]
    losses = weight * np.square(data.y[rows] - predictions[rows])
    return _Candidate(system, cost, data.half_mse(predictions), losses)


def _choose(front: Sequence[_Candidate], data: TrainingSet) -> int:
    """The simplest that is not clearly worse than the best by generalised cross-validation.

    The second test catches what the first misses: a large gain that comes from a few wild rows.
    """
    # The more inputs a condition is chosen from, the more degrees of freedom it uses up.
    freedom = (1 + math.log(len(data.inputs))) / 2

    def expected_error(each: _Candidate) -> float:
        left = 1 - freedom * each.system.complexity / data.n_independent
        return each.error / left**2 if left > 0 else math.inf

    best = min(front, key=expected_error)
    gaps = (each.losses - best.losses for each in front)
    return next(i for i, gap in enumerate(gaps) if gap.sum() <= STANDARD_ERRORS * norm(gap))
