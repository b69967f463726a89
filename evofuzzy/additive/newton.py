"""Fitting given columns in float64 by Newton's method, under a ridge and with bounds on signs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import lsq_linear

from evofuzzy.additive.solving import ridge_for
from evofuzzy.fuzzy.arrays import Array, Indices

_MOST_STEPS = 200
_SETTLED = 1e-9
"""A step this small, against the spread of the sums, is the last."""


class Expansion(NamedTuple):
    """A convex loss to second order, near some sums. All arrays are `[sum, row]`."""

    deviances: Callable[[Array], Array]
    """From any sums to `[row]`."""
    pull: Array
    """Minus half the deviance's gradient."""
    bend: Array
    """Half its second derivative, or more."""
    noise: float
    """A row's deviance under the true model."""
    variance: float
    """About that of the sums."""
    shares: Array | None = None
    """Where sums compete, their outer product comes off `bend`."""


class Design(NamedTuple):
    """The first terms are the starts, one for each sum, which the ridge leaves alone."""

    columns: Array
    """`[term, row]`."""
    sums: Indices
    """The one that each term adds to."""
    signs: Indices
    weight: Array
    n_rows: float
    """Copies of a row count once, and rows of next to no weight not at all."""


def fitted(design: Design, expand_at: Callable[[Array], Expansion], starts: Array) -> Array:
    """Each term's value. The loss is expanded anew at each step, and with it the ridge."""
    columns, sums, signs, weight, n_rows = design
    is_of = np.arange(len(starts))[:, None] == sums
    values = np.concatenate([starts, np.zeros(len(sums) - len(starts))])
    low, high = np.where(signs > 0, 0, -np.inf), np.where(signs < 0, 0, np.inf)

    def objective(values: Array, expansion: Expansion, ridge: Array) -> float:
        return float(weight @ expansion.deviances((is_of * values) @ columns) + ridge @ values**2)

    for _ in range(_MOST_STEPS):
        expansion = expand_at((is_of * values) @ columns)
        ridge = np.full(len(sums), ridge_for(expansion.noise, expansion.variance, n_rows))
        ridge[: len(starts)] = 0
        pull = (columns @ (expansion.pull * weight).T)[is_of.T] - ridge * values
        hessian = _hessian(design, expansion) + np.diag(ridge)
        step = _bounded_step(hessian, pull, low - values, high - values)
        before = objective(values, expansion, ridge)
        while (moves := abs(step).max() > _SETTLED * expansion.variance**0.5) and not (
            objective(values + step, expansion, ridge) < before
        ):
            step /= 2
        values = np.clip(values + step, low, high)
        if not moves:
            break
    return values


def _hessian(design: Design, expansion: Expansion) -> Array:
    hessian = np.zeros((len(design.sums),) * 2)
    for place, bend in enumerate(expansion.bend):
        own = np.flatnonzero(design.sums == place)
        rooted = design.columns[own]
        rooted *= np.sqrt(bend * design.weight)
        hessian[np.ix_(own, own)] = rooted @ rooted.T
    if expansion.shares is not None:
        shared = design.columns * expansion.shares[design.sums] * np.sqrt(design.weight)
        hessian -= shared @ shared.T
    return hessian


def _bounded_step(hessian: Array, pull: Array, low: Array, high: Array) -> Array:
    """A little damping settles what no row decides, such as the level of all classes' starts."""
    scale = float(hessian.diagonal().max()) or 1.0
    root = cholesky(hessian / scale + 1e-12 * np.eye(len(pull)))
    wanted = solve_triangular(root, pull / scale, trans="T")
    size = float(abs(wanted).max()) or 1.0
    return np.asarray(lsq_linear(root, wanted / size, (low / size, high / size), "bvls").x * size)
