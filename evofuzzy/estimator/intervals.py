"""Prediction intervals, from the errors of fold runs on the rows that they did not see.

A ridge regression learns where a model errs more. As in normalised conformal prediction, the
quantiles of the errors over that spread then say how far an interval must reach.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.assessment import COVERAGE
from evofuzzy.fuzzy.intervals import COVERAGES, Intervals
from evofuzzy.fuzzy.numerals import numeral
from evofuzzy.fuzzy.system import RuleSystem

MOST_CALIBRATION_ROWS = 4_096
"""They fix a coverage of 90 % to within half a point."""
ROWS_A_CONDITION = 30
"""A fold run's model had fewer rows and less search, so its errors are too large. A model's own
errors are too small, but ever less so as rows outnumber its conditions. At this ratio, the two
count equally."""
RIDGE = 3.0
"""In rows."""
LEAST_MISS = 0.1
"""Of the mean miss. Added to each, it keeps exact hits from ruling the logarithms."""
KNOTS = np.linspace(0.02, 0.98, 5)
"""Quantiles of the predictions."""
MOST_SKEW = 20.0
EVEN_ROWS = 100
"""A few rows show a skew by chance, so the sides are evened out as by this many more."""


def has_intervals(data: TrainingSet) -> bool:
    """Only a target that is one number gets them."""
    return data.classes is None and len(data.outputs) == 1


class Calibration:
    """Held-out rows, each of which stands for its copies too."""

    def __init__(self, data: TrainingSet, rows: Indices) -> None:
        self._X, self._y = np.asfortranarray(data.X[rows]), data.y[rows]
        weight = data.distinct[1][data.copy_of.to_numpy()[rows]]
        self._weight, self._n_trained = weight / weight.sum(), data.n_independent
        self._count = count = min(len(rows), data.n_independent)
        # A new row is one more among those, and as likely as any to be the worst.
        levels = np.array(COVERAGES) * (count + 1) / count
        self._levels = levels[levels <= 1 + 1e-9]

    def intervals(self, system: RuleSystem, held_out_misses: Array) -> Intervals | None:
        """A miss is a target minus its prediction, by a fold's model of the system's complexity."""
        if not len(self._levels):
            return None
        predictions, firing = system.predict_encoded(self._X), system.firing_encoded(self._X)
        misses = np.array([held_out_misses, self._y - predictions])
        own = self._n_trained / (self._n_trained + ROWS_A_CONDITION * max(system.complexity, 1))
        trust = np.array([1 - own, own])
        shape, spreads = self._spread(trust @ abs(misses), predictions, firing)
        scaled = (misses / spreads).ravel()
        weight = np.outer(trust, self._weight).ravel()
        below, above = _sides(scaled, weight, self._count)
        reaches = _quantiles(np.maximum(-scaled / below, scaled / above), weight, self._levels)
        # Upward, so that rows which tie at a reach are inside it.
        reaches = np.ceil(reaches * (1 + 1e-6) * 1000) / 1000
        return replace(shape, below=below, above=above, reaches=tuple(reaches.tolist()))

    def _spread(self, sizes: Array, predictions: Array, firing: Array) -> tuple[Intervals, Array]:
        """And each row's spread as if that row had been left out, as a new row is."""
        knots = np.sort(predictions)[(KNOTS * len(predictions)).astype(int)]
        knots = np.unique([float(numeral(knot, np.ptp(knots) / 1000)) for knot in knots.tolist()])
        hats = [np.interp(predictions, knots, peak) for peak in np.eye(len(knots))]
        design = np.vstack([firing.T, *hats])
        means = design @ self._weight
        design -= means[:, None]
        logs = np.log(sizes / (self._weight @ sizes or 1) + LEAST_MISS)
        weighted = design * (self._weight * len(sizes))
        logs -= self._weight @ logs
        solver = np.linalg.inv(weighted @ design.T + RIDGE * np.eye(len(design))) @ weighted
        found, leverage = solver @ logs, np.einsum("fn,fn->n", design, solver)
        own_part = leverage / (1 - leverage) * (logs - found @ design)
        by_rule, by_knot = np.split(found, [firing.shape[1]])
        by_knot -= means @ found  # a typical row's spread is 1
        stored = by_rule.round(2) + 0, knots, by_knot.round(2) + 0  # no -0.0
        shape = Intervals(1.0, 1.0, (1.0,), *(tuple(each.tolist()) for each in stored))
        return shape, shape.spreads(predictions, firing) * np.exp(-own_part)


def _sides(misses: Array, weight: Array, n_rows: float) -> tuple[float, float]:
    """How far below and above 0 the shortest range that holds the usual coverage goes."""
    starts = np.linspace(0, 1 - COVERAGE, 21)
    ends = _quantiles(misses, weight, [starts, starts + COVERAGE])
    sides = ends[:, np.ptp(ends, axis=0).argmin()] * [-1, 1]
    sides = np.maximum(sides, (sides.max() or abs(misses).max() or 1) / MOST_SKEW)
    below, above = sides + (sides.mean() - sides) * EVEN_ROWS / (EVEN_ROWS + n_rows)
    return float(f"{below:.3g}"), float(f"{above:.3g}")


def _quantiles(values: Array, weight: Array, levels: ArrayLike) -> Array:
    """The weights sum to 1. NumPy's own function takes several times as long."""
    order = values.argsort()
    places = weight[order].cumsum().searchsorted(np.asarray(levels))
    return np.asarray(values[order.take(places, mode="clip")])
