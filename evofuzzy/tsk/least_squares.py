"""Ridge regression for the conclusions, with the ridge chosen by leave-one-out error."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from evofuzzy.fuzzy.arrays import Array

Design = Callable[[], Iterable[tuple[Array, Array]]]
"""Yields tiles of `[unknown, row]` and of the target, both times the root of the row's weight."""

RIDGES = np.geomspace(1e-12, 1, 25)
TOLERANCE = 1.03
"""Of ridges that do about as well, the strongest extrapolates best."""


@dataclass(frozen=True)
class NormalEquations:
    """They add up over rows, which is all that recursive least squares needs."""

    gram: Array
    moment: Array
    squares: float

    @classmethod
    def of(cls, design: Design) -> Self:
        total = None
        for matrix, target in design():
            part = cls(matrix @ matrix.T, matrix @ target, float(target @ target))
            total = part if total is None else total.plus(part)
        assert total is not None
        return total

    def plus(self, other: Self, factor: float = 1.0) -> Self:
        return type(self)(
            self.gram + factor * other.gram,
            self.moment + factor * other.moment,
            self.squares + factor * other.squares,
        )

    def solve(self, ridge: float | Array, right: Array | None = None) -> Array:
        """Minimise the squared error plus `ridge` × the squared unknowns.

        `right` takes the place of `moment` as the right-hand side.
        """
        floor = 1e-14 * np.trace(self.gram)  # rounding must not make the matrix indefinite
        damped = self.gram + np.diag(np.broadcast_to(ridge + floor, len(self.gram)))
        factor = linalg.cho_factor(damped, overwrite_a=True, check_finite=False)
        return np.asarray(
            linalg.cho_solve(factor, self.moment if right is None else right, check_finite=False)
        )

    def squared_error(self, solution: Array) -> float:
        return max(float(self.squares - solution @ (2 * self.moment - self.gram @ solution)), 0.0)

    def best_ridge(self, design: Design, ridges: Array = RIDGES) -> tuple[float, float]:
        """The ridge with the lowest leave-one-out error on the design's rows, and that error."""
        values, vectors = np.linalg.eigh(self.gram)
        inverses = 1 / (np.maximum(values, 0) + ridges[:, None] + 1e-14 * values.sum())
        solutions = inverses * (self.moment @ vectors)
        errors = np.zeros(len(ridges))
        for matrix, target in design():
            rotated = vectors.T @ matrix
            errors += left_out_error(target - solutions @ rotated, inverses @ np.square(rotated))
        best = np.flatnonzero(errors <= errors.min() * TOLERANCE)[-1]
        return float(ridges[best]), float(errors[best])


def left_out_error(residuals: Array, leverages: Array) -> Array:
    """Allen's PRESS. A row that is fitted exactly vouches for nothing, whatever rounding says."""
    slack = 1 - leverages
    squares = np.square(residuals / np.maximum(slack, 1e-6))
    return np.asarray(np.where(slack > 1e-6, squares, 1e200).sum(axis=-1))
