"""The TSK model of subtractive clustering."""

from typing import Any, Self

import numpy as np

from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.early import EarlyRows
from evofuzzy.estimator.encoding import training_set
from evofuzzy.estimator.selection import front_as_given
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.front import Front, Training
from evofuzzy.tsk.clustering import UnitCube, cluster_rules, radii
from evofuzzy.tsk.least_squares import Normal
from evofuzzy.tsk.network import Regression

SETTLING_ROWS = 100


class SubtractiveRegressor(FrontRegressor):
    """A rule of Gaussians at each cluster centre, with least-squares linear conclusions.

    Parameters
    ----------
    radius : A cluster's reach as a share of each range: one number, or one for each input and then
        one for the target.
    max_rules : Stop at this many centres. It also stops at 2,000 coefficients.

    Attributes
    ----------
    centres_ : A row for each centre: its inputs, then its target.
    """

    def __init__(self, *, radius: Any = 0.5, max_rules: int = 50) -> None:
        self.radius = radius
        self.max_rules = max_rules

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        self._early: EarlyRows | None = None
        return self._fit(self._training_set(X, y, sample_weight))

    def _fit(self, data: TrainingSet) -> Self:
        most = settings.whole("max_rules", self.max_rules, 1)
        batch, cube = Batch.of(data), UnitCube(data)
        regression = Regression(data, batch)
        radius = radii(self.radius, len(data.inputs), cube)
        premises, rows = cluster_rules(cube, batch, radius, min(most, regression.most_rules))
        network, _, self._normal = regression.regress(premises, batch)
        self.centres_ = np.column_stack([batch.columns[:, rows].T, batch.y[rows]])
        self.front_ = front_as_given([regression.system(network)], data)
        self._totals = np.array([1, 0, 2 * data.constant_error]) * data.total_weight
        self._regression, self._network = regression.without_rows(), network
        return self

    def partial_fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """The first 100 rows place the rules. Later calls update their conclusions.

        This is recursive least squares in information form, so it gives the conclusions of one
        batch solution over all rows so far, and keeps none of those rows.
        """
        if not hasattr(self, "front_") or self._early is not None:
            rows = self._early_rows(X, y, sample_weight, getattr(self, "_early", None))
            self._fit(training_set(*rows))
            self._early = rows if len(rows.frame) < SETTLING_ROWS else None
            return self
        regression, (premises, _, ridge) = self._regression, self._network
        first, new = regression.data, self._later_set(X, y, sample_weight, regression.data)
        added = Normal.of(regression.design(premises, Batch.of(new)))
        self._normal = self._normal.plus(added, new.total_weight / first.total_weight)
        self._network = regression.solved(premises, self._normal, ridge)
        self._totals = self._totals + new.total_weight * new.weight @ np.vander(
            new.y - regression.centre, 3, True
        )
        weight, offsets, squares = self._totals
        error = self._normal.squared_error(self._network.offsets.ravel()) * regression.unit**2
        constant = float(squares / weight - (offsets / weight) ** 2) / 2
        training = Training((float(error * first.total_weight / weight / 2),), constant)
        self.front_ = Front((regression.system(self._network),), 0, training)
        return self
