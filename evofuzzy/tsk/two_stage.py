"""A small, readable TSK model from two stages of clustering."""

import math
from typing import Any, Self

import numpy as np
from scipy.optimize import Bounds, minimize

from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.selection import front_of_one
from evofuzzy.estimator.tuning import Freedom
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.tsk import simplify
from evofuzzy.tsk.c_means import fuzzy_c_means
from evofuzzy.tsk.clustering import MOST_ROWS, UnitCube, subtractive
from evofuzzy.tsk.network import Network, Regression, everywhere
from evofuzzy.tsk.optimisers import descent

MOST_CENTRES = 500
MOST_EPOCHS = 300
ABOUT_EQUAL = 1.5
"""The index favours two clusters wherever rows form no clear ones. So of the counts whose index is
within this factor of the best, the largest is taken."""
TUNING_RIDGE = 1e-5
"""In tuning it is the bounds that hold the conclusions."""


class TwoStageRegressor(FrontRegressor):
    """A TSK model of few rules and few sets, from two stages of clustering.

    Subtractive clustering thins the rows, and fuzzy c-means groups its centres into rules. Sets
    that are alike are then merged, and all is tuned within narrow bounds.

    Parameters
    ----------
    radius : Of the first stage.
    max_rules : The Xie-Beni index picks a rule count from 2 up to this.
    similarity : Sets of an input that overlap by more than this are merged.
    tolerance : How far final tuning may move a core, as a share of its range; a width, as a share
        of itself; and a coefficient, as a share of the target's range.

    Attributes
    ----------
    unmerged_ : The `RuleSystem` before sets were merged.
    xie_beni_ : The index of each rule count.
    """

    def __init__(
        self,
        *,
        radius: float = 0.15,
        max_rules: int = 5,
        similarity: float = 0.7,
        tolerance: float = 0.15,
    ) -> None:
        self.radius = radius
        self.max_rules = max_rules
        self.similarity = similarity
        self.tolerance = tolerance

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Learn one model, which is then `system_`."""
        radius = settings.number("radius", self.radius, 1e-3, 1e3)
        most = settings.whole("max_rules", self.max_rules, 1)
        similarity = settings.number("similarity", self.similarity, 0, 1)
        tolerance = settings.number("tolerance", self.tolerance, 0, 0.9)
        data = self._training_set(X, y, sample_weight)
        regression = Regression(data, Batch.of(data))
        premises = self._cluster(regression, radius, min(most, regression.most_rules))
        self.unmerged_ = regression.system(regression.fit(premises).network)
        premises = simplify.merge_similar(premises, similarity)
        premises = simplify.drop_vague_conditions(premises, data.inputs)
        premises = simplify.drop_point_rules(
            premises, data.inputs, lambda p: regression.fit(p).left_out_error
        )
        network, error, _ = regression.fit(premises)
        tuned = _tuned_within(tolerance, regression, network)
        # On noisy rows the nearly free conclusions of tuning do worse than the ridge's.
        if regression.fit(tuned.premises, ridges=np.array([TUNING_RIDGE])).left_out_error < error:
            network = tuned
        self._adopt(front_of_one(regression.system(network), data), data)
        return self

    def _cluster(self, regression: Regression, radius: float, most: int) -> Premises:
        cube, sample = UnitCube(regression.data), regression.batch.head(MOST_ROWS)
        points = cube.points(sample)
        rows, potentials = subtractive(points / radius, sample.weight, MOST_CENTRES, exhaust=True)
        # The index falls to 0 as clusters near points in number.
        counts = range(2, min(most, max(2, len(rows) // 3), len(rows)) + 1)
        trials = {
            c: fuzzy_c_means(points[rows], c, sample_weight=potentials, init=points[rows[:c]])
            for c in counts
        }
        self.xie_beni_ = {count: clusters.xie_beni for count, clusters in trials.items()}
        if not trials:
            return everywhere()
        limit = ABOUT_EQUAL * min(self.xie_beni_.values())
        best = trials[max(count for count, index in self.xie_beni_.items() if index <= limit)]
        pulls = np.square(best.memberships(points)).T * sample.weight
        variances = [
            pull @ np.square(points - c) / pull.sum()
            for pull, c in zip(pulls, best.centres, strict=True)
        ]
        return cube.premises(best.centres, np.sqrt(variances) + 1e-3)


def _tuned_within(tolerance: float, regression: Regression, network: Network) -> Network:
    """Quasi-Newton descent on sets and conclusions, each kept near where it began."""
    freedom = Freedom(network.premises, regression.data.inputs)
    batch = regression.sample_for(network.premises)
    start, error = network.offsets.ravel(), regression.error(network, batch)
    if not (tolerance and freedom.size and error > 1e-20):
        return network

    def moved(vector: Array) -> Network:
        offsets = (start + vector[freedom.size :]).reshape(network.offsets.shape)
        return Network(freedom.at(vector[: freedom.size]), offsets, network.ridge)

    def objective(vector: Array) -> tuple[float, Array]:
        direction, squares = descent(regression, trial := moved(vector), freedom, batch)
        offsets = trial.offsets.ravel()
        direction[freedom.size :] -= TUNING_RIDGE * offsets
        return (squares + TUNING_RIDGE * float(offsets @ offsets)) / error, -2 * direction / error

    is_width = np.append(~freedom.is_shift, np.zeros(len(start), bool))
    bounds = Bounds(
        np.where(is_width, math.log1p(-tolerance), -tolerance),
        np.where(is_width, math.log1p(tolerance), tolerance),
    )
    options = {"maxiter": MOST_EPOCHS, "maxcor": 30}
    return moved(
        minimize(objective, np.zeros(len(is_width)), jac=True, bounds=bounds, options=options).x
    )
