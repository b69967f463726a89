"""Axes: where in a variable's own units each value in [0, 1] of the hedge algebra lies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evofuzzy.fuzzy.variables import Nominal, Variable

SCALES = {"range": 33, "robust": 129}
"""Each with its number of knots."""
MIDDLE = 0.3, 0.5, 0.7
"""People call a value medium between the outer two of these quantiles."""
MOST_RANGE, OFF_CENTRE = 0.7, 0.16
"""The robust scale blends a value's rank with its place in the range. It takes up to this much of
the range, or as much as moves the median this far from the axis's centre."""

_WILD, _FAR = 1e9, 1e15


@dataclass(frozen=True)
class Axis:
    """A rising, piecewise-linear map through `knots`.

    Searches work in float32, on values with `origin` taken off and divided by `unit`.
    """

    knots: NDArray[np.float64]
    origin: float
    unit: float
    middle: tuple[float, ...] = (0.0, np.nan, 1.0)
    """Where the quantiles of `MIDDLE` lie in [0, 1], if words are to keep to them."""

    def at(self, shares: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.interp(np.asarray(shares), self._shares, self.knots))

    def share_of(self, values: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.interp(np.asarray(values, float), self.knots, self._shares))

    def scaled(self, values: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.clip((np.asarray(values) - self.origin) / self.unit, -_FAR, _FAR))

    @cached_property
    def _shares(self) -> NDArray[np.float64]:
        return np.linspace(0, 1, len(self.knots))


def axis_of(
    variable: Variable, values: NDArray[np.float64], scale: str, origin: float | None = None
) -> Axis:
    """The origin is by default the middle of the axis."""
    n_knots = SCALES[scale]
    shares = np.linspace(0, 1, n_knots)
    if isinstance(variable, Nominal) or not variable.varies:
        return Axis(shares, 0.0, 1.0)
    if scale == "range" or np.ptp(values) == 0:  # a subsample may miss a column's few other values
        knots = np.linspace(variable.low, variable.high, n_knots)
        origin = float(knots[n_knots // 2]) if origin is None else origin
        return Axis(_distinct_in_float32(knots, origin), origin, float(np.ptp(knots)))
    distinct, counts = np.unique(_within_reach(values), return_counts=True)
    at_most = np.cumsum(counts)
    middle = at_most.searchsorted(np.multiply(MIDDLE, len(values)))
    # A value that many rows share gets the middle of their ranks.
    by_rank, by_range = _to_unit(at_most - counts / 2), _to_unit(distinct)
    off_centre = abs(by_range[middle[1]] - 0.5)
    places = by_rank + (by_range - by_rank) * min(MOST_RANGE, OFF_CENTRE / (off_centre + 1e-9))
    knots = np.interp(shares, places, distinct)
    origin = float(knots[n_knots // 2]) if origin is None else origin
    bulk = np.ptp(knots[n_knots // 16 : -n_knots // 16]) / 2
    return Axis(
        _distinct_in_float32(knots, origin), origin, float(bulk or 1), tuple(places[middle])
    )


def _within_reach(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """A fill value such as 1e36 must not squeeze all others into one float32."""
    low, high = np.quantile(np.unique(values), [0.25, 0.75], method="nearest")
    reach = _WILD * (high - low) or np.inf
    return np.asarray(np.clip(values, low - reach, high + reach))


def _to_unit(rising: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray((rising - rising[0]) / (rising[-1] - rising[0]))


def _distinct_in_float32(knots: NDArray[np.float64], origin: float) -> NDArray[np.float64]:
    """Push apart any knots so close that two cores between them would round to one number."""
    least = 1e-4 * np.abs(knots - origin) + 1e-13 * np.abs(knots) + 1e-20 * np.ptp(knots)
    return np.asarray(knots + np.cumsum([0.0, *np.maximum(least[1:] - np.diff(knots), 0)]))
