"""From a classifier's degrees to probabilities that are no surer than its rules deserve."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar

from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.outputs import ClassOutput
from evofuzzy.fuzzy.system import RuleSystem


def smoothed(system: RuleSystem, data: TrainingSet) -> RuleSystem:
    """With the `smoothing` of the lowest log loss. No predicted class changes.

    As in Laplace's rule, one more row counts as wrong, so that no class is ever ruled out.
    """
    output = replace(ClassOutput.of(system.output), smoothing=0.0)
    shares = output.probabilities(system.base)(data.X)[np.arange(len(data.y)), data.codes]
    shares, weight = np.append(shares, 0), np.append(data.weight, 1 / data.n_independent)

    def log_loss(smoothing: float) -> float:
        return float(-weight @ np.log((1 - smoothing) * shares + smoothing / len(output.classes)))

    best = minimize_scalar(log_loss, bounds=(1e-5, 0.99), options={"xatol": 1e-7}).x
    return replace(system, output=replace(output, smoothing=float(f"{best:.2g}")))
