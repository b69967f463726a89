"""Axes: where in a variable's own units each value in [0, 1] of the hedge algebra lies."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evofuzzy.fuzzy.variables import Nominal, Variable

N_KNOTS = 33
SCALES = ("range", "robust")

_SHARES = np.linspace(0, 1, N_KNOTS)
_ROUNDING_NOISE = 1e-11
_FAR = 1e15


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

    def scaled(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.clip((values - self.origin) / self.unit, -_FAR, _FAR)


def varies(variable: Variable) -> bool:
    if isinstance(variable, Nominal):
        return len(variable.levels) > 1
    return variable.high - variable.low > _ROUNDING_NOISE * max(-variable.low, variable.high)


def input_axis(variable: Variable, values: NDArray[np.float64], scale: str) -> Axis:
    if isinstance(variable, Nominal) or not varies(variable):
        return Axis(_SHARES, 0.0, 1.0)
    knots = np.linspace(variable.low, variable.high, N_KNOTS)
    return Axis(knots, float(knots[N_KNOTS // 2]), float(knots[-2] - knots[1]))


def output_axis(variable: Variable, values: NDArray[np.float64], scale: str, mean: float) -> Axis:
    """Its origin is the training mean, so that to a search the ELSE rule concludes 0."""
    axis = input_axis(variable, values, scale)
    return Axis(axis.knots, mean, axis.unit)
