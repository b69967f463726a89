"""From a search's candidates to a front with one model selected, on training rows only."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import norm

from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.front import Front, Training
from evofuzzy.fuzzy.system import RuleSystem

Item = TypeVar("Item")

CLEARLY = 2.0
"""A difference of this many standard errors."""
OVERWHELMING = 8.0
_MOST_COMPARED_ROWS = 65_536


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
    candidates = (_score(system, cost(system), data) for system in systems)
    kept = non_dominated(candidates, attrgetter("cost", "error"))
    kept.sort(key=attrgetter("system.complexity"))
    return Front(
        tuple(each.system for each in kept),
        _choose([each for each in kept if each.system.complexity <= trusted] or kept[:1], data),
        Training(tuple(each.error for each in kept), data.constant_error),
    )


def front_as_given(systems: Sequence[RuleSystem], data: TrainingSet, selected: int = 0) -> Front:
    """For a learner that has made its own choice."""
    return Front(
        tuple(systems), selected, Training(tuple(map(data.error_of, systems)), data.constant_error)
    )


def non_dominated(items: Iterable[Item], scores: Callable[[Item], Any]) -> list[Item]:
    """By a cost and an error each, cheapest first."""
    kept: list[Item] = []
    for item in sorted(items, key=scores):
        if not kept or scores(item)[1] < scores(kept[-1])[1]:
            kept.append(item)
    return kept


def without_silent_rules(system: RuleSystem, data: TrainingSet) -> RuleSystem:
    """Drop the rules that fire on no training row."""
    fired = system.base.by_tiles(lambda _, logs: np.any(logs > -np.inf, axis=1, keepdims=True).T)
    fires = np.zeros(system.n_rules, bool)
    for rows in np.split(data.X, [256, 1024, 4096]):  # the first few rows nearly always settle it
        fires |= fired(rows).any(axis=0)
        if fires.all():
            return system
    return replace(system, rules=tuple(compress(system.rules, fires)))


def _score(system: RuleSystem, cost: float, data: TrainingSet) -> _Candidate:
    losses = data.losses(system.predict_encoded(data.X))
    rows, weight = data.distinct
    stride = 1 + len(rows) // _MOST_COMPARED_ROWS
    rows, weight = rows[::stride], weight[::stride]
    return _Candidate(system, cost, float(data.weight @ losses), weight * losses[rows])


def _choose(front: Sequence[_Candidate], data: TrainingSet) -> int:
    """The simplest within a standard error of the best by generalised cross-validation.

    A gain that comes from a few wild rows has a large standard error, however large it is. So the
    very simplest model stays unless it is clearly beaten.
    """
    # The more inputs a condition is chosen from, the more degrees of freedom it uses up.
    freedom = (1 + math.log(len(data.inputs))) / 2

    def expected_error(each: _Candidate) -> float:
        left = 1 - freedom * each.system.complexity / data.n_independent
        return each.error / left**2 if left > 0 else math.inf

    best = min(front, key=expected_error)
    gaps = (each.losses - best.losses for each in front)
    return next(i for i, gap in enumerate(gaps) if not _is_beaten(gap, 1 if i else CLEARLY))


def _is_beaten(gap: NDArray[np.float64], standard_errors: float) -> bool:
    """One wild row must not hide a gain on all the others either."""
    tame = gap[np.abs(gap).argsort()[: -1 - len(gap) // 100]]
    return bool(gap.sum() > standard_errors * norm(gap) or tame.sum() > OVERWHELMING * norm(tame))
