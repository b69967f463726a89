"""Axes: where in a variable's own units each value in [0, 1] of the hedge algebra lies."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evofuzzy.fuzzy.variables import Nominal, Numeric, Variable

N_KNOTS = 33
SCALES = ("range", "robust")

_SHARES = np.linspace(0, 1, N_KNOTS)
_FAR = 1e15
_RANK_SHARE = 0.4
_FENCE = 2.0
"""A value is wild if it lies this many times the span of the middle 98 % outside that span."""
_OUTPUT_MARGIN = 0.3


@dataclass(frozen=True)
class Axis:
    """A rising, piecewise-linear map through `knots`.

    Searches work in float32, on values with `origin` taken off and divided by `unit`.
    """

    knots: NDArray[np.float64]
    origin: float
    unit: float

    def at(self, shares: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.interp(np.asarray(shares), _SHARES, self.knots))

    def share_of(self, values: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.interp(np.asarray(values, float), self.knots, _SHARES))

    def scaled(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.clip((values - self.origin) / self.unit, -_FAR, _FAR)


def input_axis(variable: Variable, values: NDArray[np.float64], scale: str) -> Axis:
    if isinstance(variable, Nominal) or not variable.varies:
        return Axis(_SHARES, 0.0, 1.0)
    if scale == "range" or np.ptp(values) == 0:  # a subsample may miss a column's few other values
        return _through(np.linspace(variable.low, variable.high, N_KNOTS))
    return _through(_robust_knots(values))


def output_axis(variable: Numeric, values: NDArray[np.float64], scale: str, mean: float) -> Axis:
    """Its origin is the training mean, so that to a search the ELSE rule concludes 0."""
    axis = input_axis(variable, values, scale)
    knots = axis.knots
    if scale == "robust" and variable.varies:
        # A weighted mean reaches an extreme only if some word lies beyond it. No word crosses
        # zero where the target never does.
        margin = _OUTPUT_MARGIN * (knots[-1] - knots[0])
        down = min(margin, variable.low) if variable.low >= 0 else margin
        up = min(margin, -variable.high) if variable.high <= 0 else margin
        stretch = np.linspace(-down, up, N_KNOTS)
        knots = np.array([variable.low, *knots[1:-1], variable.high]) + stretch
    return Axis(_distinct_in_float32(knots, mean), mean, axis.unit)


def _through(knots: NDArray[np.float64]) -> Axis:
    middle = float(knots[N_KNOTS // 2])
    return Axis(_distinct_in_float32(knots, middle), middle, float(np.ptp(knots)))


def _robust_knots(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Blend each value's place in the range with its rank, after wild values are set aside."""
    distinct, counts = np.unique(values, return_counts=True)
    trim = max(1, len(distinct) // 100)
    if len(distinct) > 4 * trim:
        low, high = distinct[trim], distinct[-1 - trim]
        tame = np.abs(distinct - (low + high) / 2) <= (0.5 + _FENCE) * (high - low)
        distinct, counts = distinct[tame], counts[tame]
    rank = np.cumsum(counts) - counts / 2
    shares = _RANK_SHARE * _to_unit(rank) + (1 - _RANK_SHARE) * _to_unit(distinct)
    return np.asarray(np.interp(_SHARES, shares, distinct))


def _to_unit(rising: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray((rising - rising[0]) / (rising[-1] - rising[0]))


def _distinct_in_float32(knots: NDArray[np.float64], origin: float) -> NDArray[np.float64]:
    """Push apart any knots so close that two cores between them would round to one number."""
    least = 1e-4 * np.abs(knots - origin) + 1e-13 * np.abs(knots) + 1e-20 * np.ptp(knots)
    return np.asarray(knots + np.cumsum([0.0, *np.maximum(least[1:] - np.diff(knots), 0)]))
