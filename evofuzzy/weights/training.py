"""Tuning a classifier's weights, its sets, or both."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from scipy.optimize import Bounds, minimize

from evofuzzy.estimator.batch import Batch
from evofuzzy.evolution.single_objective import minimise
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.outputs import ClassOutput
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.weights.criteria import CRITERIA, Criterion
from evofuzzy.weights.knots import Knots
from evofuzzy.weights.tuner import POPULATION, with_weights

OPTIMISERS = ("quasi-newton", "gradient", "genetic")
TUNED = ("both", "weights", "sets", "none")


class Tuning:
    """The criterion as a function of one vector in [0, 1], and the best vector so far.

    The vector has the rule weights and then the knots, or only those that `tune` names. The sets of
    the `fixed` inputs stay as they are.
    """

    def __init__(
        self,
        system: RuleSystem,
        batch: Batch,
        criterion: Criterion,
        tune: str,
        fixed: Collection[str] = (),
    ) -> None:
        self._system = system
        self._output = ClassOutput.of(system.output)
        self._batch = batch
        self.criterion = criterion
        self._concluded = self._output.concluded(system.rules)
        self._knots = Knots(system, fixed) if tune != "weights" else None
        self._premises = replace(system.base.premises, weights=np.ones(system.n_rules))
        self._firing = np.exp(self._premises.log_firing(batch.columns))
        self._weights = system.base.premises.weights
        self._n_weights = system.n_rules * (tune != "sets")
        self.start = np.append(
            self._weights[: self._n_weights].clip(max=1), self._knots.start if self._knots else []
        )
        self.lowest = self._judge(self._weights, self._firing, criterion)[0]
        self._best: Array | None = None
        """The best so far by the true criterion, whatever an optimiser descends on."""

    def value(self, vector: Array) -> float:
        """Unlike `with_gradient` it keeps no record, so threads may share it."""
        weights, _, _, firing = self._fired(vector)
        return self._judge(weights, firing, self.criterion)[0]

    def with_gradient(self, vector: Array) -> tuple[float, Array]:
        """The error rate has no gradient, so for it this is the penalised distance."""
        smooth = self.criterion if self.criterion.per_distance else CRITERIA["penalised"]
        weights, knots, premises, firing = self._fired(vector)
        value, by_strength = self._judge(weights, firing, smooth)
        is_true = smooth is self.criterion
        self.offer(vector, value if is_true else self._judge(weights, firing, self.criterion)[0])
        by_weight = by_strength * firing
        parts = [by_weight.sum(axis=1)[: self._n_weights]]
        if self._knots:
            by_parameter = premises.row_gradients(self._batch.columns, by_weight * weights[:, None])
            parts.append(self._knots.gradient(knots, by_parameter.sum(axis=2)))
        return value, np.concatenate(parts)

    def offer(self, vector: Array, value: float) -> None:
        if value < self.lowest:
            self.lowest, self._best = value, vector.copy()

    def best_system(self) -> RuleSystem:
        if self._best is None:
            return self._system
        weights, knots = self._parts(self._best)
        return with_weights(self._knots.system(knots) if self._knots else self._system, weights)

    def _fired(self, vector: Array) -> tuple[Array, Array, Premises, Array]:
        """The weights, the knots, their premises, and the firing without weights."""
        weights, knots = self._parts(vector)
        if not self._knots:
            return weights, knots, self._premises, self._firing
        premises = replace(self._knots.premises(knots), weights=self._premises.weights)
        return weights, knots, premises, np.exp(premises.log_firing(self._batch.columns))

    def _judge(self, weights: Array, firing: Array, criterion: Criterion) -> tuple[float, Array]:
        """The criterion, and its gradient by each rule's weighted firing."""
        strengths = np.vstack(
            [weights[:, None] * firing, np.full(firing.shape[1], self._output.else_weight)]
        )
        degrees = self._output.degrees(self._concluded, strengths)
        value, by_degree = criterion.value(degrees, self._batch.y, self._batch.weight)
        by_strength = by_degree[self._concluded]
        if self._output.aggregation == "max":
            by_strength *= strengths == degrees[self._concluded]
        return value, by_strength[:-1]

    def _parts(self, vector: Array) -> tuple[Array, Array]:
        weights, knots = np.split(vector, [self._n_weights])
        return weights if len(weights) else self._weights, knots


def optimise(
    tuning: Tuning, optimiser: str, epochs: int, seed: np.random.Generator, n_jobs: int = 1
) -> RuleSystem:
    """An epoch is an iteration or a generation. The result is never worse than the start."""
    if not len(tuning.start):
        return tuning.best_system()
    if optimiser == "quasi-newton":
        minimize(
            tuning.with_gradient,
            tuning.start,
            jac=True,
            bounds=Bounds(0, 1),
            options={"maxiter": epochs},
        )
    elif optimiser == "gradient":
        _descend(tuning, epochs)
    else:
        first = np.clip(tuning.start + seed.normal(0, 0.05, (POPULATION, len(tuning.start))), 0, 1)
        best = minimise(
            lambda genomes: np.array([*map(tuning.value, genomes)]),
            first,
            epochs * POPULATION,
            seed,
            n_jobs=n_jobs,
        )
        tuning.offer(best, tuning.value(best))
    return tuning.best_system()


def _descend(tuning: Tuning, epochs: int) -> None:
    """Steepest descent, with a step that grows after a success and halves after a failure."""
    vector, size = tuning.start, 0.05
    value, gradient = tuning.with_gradient(vector)
    for _ in range(epochs):
        trial = np.clip(vector - size * gradient / (np.abs(gradient).max() or 1), 0, 1)
        trial_value, trial_gradient = tuning.with_gradient(trial)
        if trial_value < value:
            vector, value, gradient, size = trial, trial_value, trial_gradient, size * 1.3
        else:
            size /= 2
