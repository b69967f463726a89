"""The TSK model of subtractive clustering."""

from typing import Any, Self

import numpy as np

from evofuzzy.estimator import settings
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.selection import front_of_one
from evofuzzy.estimator.streaming import StreamingRegressor
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.front import Front, Training
from evofuzzy.tsk.clustering import UnitCube, cluster_rules, radii
from evofuzzy.tsk.least_squares import NormalEquations
from evofuzzy.tsk.network import Regression


class SubtractiveRegressor(StreamingRegressor):
    """A TSK model by subtractive clustering (Chiu 1994), as MATLAB's `genfis2` makes it.

    Each cluster centre becomes a rule of Gaussians, with a least-squares linear conclusion.
    Under `partial_fit` the first 100 rows place the rules, and later ones update the conclusions.

    Parameters
    ----------
    radius : A cluster's reach as a share of each range: one number, or one for each input and then
        one for the target.
    max_rules : Stop at this many centres. It also stops at 2,000 coefficients.

    Attributes
    ----------
    centres_ : A row for each centre: its inputs, then its target.
    """

    _SETTLING_ROWS = 100

    def __init__(self, *, radius: Any = 0.5, max_rules: int = 50) -> None:
        self.radius = radius
        self.max_rules = max_rules

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Start afresh, and learn one model, which is then `system_`."""
        self._start(self._training_set(X, y, sample_weight))
        self._early = None
        return self

    @property
    def _first(self) -> TrainingSet:
        return self._regression.data

    def _start(self, data: TrainingSet) -> None:
        most = settings.whole("max_rules", self.max_rules, 1)
        batch, cube = Batch.of(data), UnitCube(data)
        regression = Regression(data, batch)
        radius = radii(self.radius, len(data.inputs), cube)
        premises, rows = cluster_rules(cube, batch, radius, min(most, regression.most_rules))
        network, _, self._normal = regression.fit(premises, batch)
        self.centres_ = np.column_stack([batch.columns[:, rows].T, batch.y[rows]])
        self._adopt(front_of_one(regression.system(network), data), data)
        # Weighted sums of (y - centre) to the powers 0, 1 and 2, for the constant's error.
        self._totals = np.array([1, 0, 2 * data.constant_error]) * data.total_weight
        self._regression, self._network = regression.without_rows(), network

    def _update(self, data: TrainingSet) -> None:
        """Recursive least squares in information form: one batch solution over all rows so far."""
        regression, (premises, _, ridge) = self._regression, self._network
        added = NormalEquations.of(regression.design(premises, Batch.of(data)))
        self._normal = self._normal.plus(added, data.total_weight / self._first.total_weight)
        self._network = regression.solved(premises, self._normal, ridge)
        powers = np.vander(data.y - regression.centre, 3, increasing=True)
        self._totals = self._totals + data.total_weight * data.weight @ powers
        weight, offsets, squares = self._totals
        error = self._normal.squared_error(self._network.offsets.ravel()) * regression.unit**2
        constant = float(squares / weight - (offsets / weight) ** 2) / 2
        training = Training((float(error * self._first.total_weight / weight / 2),), constant)
        self._adopt(Front((regression.system(self._network),), 0, training), data)
