"""From a search's candidates to a front with one model selected, on training rows only."""

from collections.abc import Iterable

import numpy as np

from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.front import Front, Training
from evofuzzy.fuzzy.system import RuleSystem

PRICE = 6.0


def front_of(candidates: Iterable[RuleSystem], data: TrainingSet) -> Front:
    """Score in float64 on all rows, and keep the systems that no other dominates."""
    scored = [(s.complexity, data.half_mse(data.predictions(s)), s) for s in candidates]
    systems: list[RuleSystem] = []
    errors: list[float] = []
    for _, error, system in sorted(scored, key=lambda each: each[:2]):
        if not errors or error < errors[-1]:
            systems.append(system)
            errors.append(error)
    complexity = np.array([system.complexity for system in systems])
    criterion = np.log(np.array(errors) + 1e-300) + PRICE * complexity / data.n_distinct
    training = Training(tuple(errors), data.half_mse(data.mean))
    return Front(tuple(systems), int(criterion.argmin()), training)
