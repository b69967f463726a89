"""Each family of sets: the logarithm of its membership, and that logarithm's gradient.

Far from a Gaussian's core the membership underflows, but its logarithm still tells which rule is
nearest. The functions broadcast, so one call serves many sets on many rows.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.rules import Relation


class Shape(NamedTuple):
    name: str
    n_parameters: int
    log_membership: Callable[..., Array]
    log_gradient: Callable[..., tuple[Array, ...]]
    relation: Relation = "is"


@cache
def one_sided(shape: Shape, relation: Relation) -> Shape:
    """A smooth shape that stays at 1 beyond its core: a row there counts as on the core."""
    hold = np.minimum if relation == "at least" else np.maximum

    def held(function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda x, core, *others: function(hold(x, core), core, *others)

    functions = held(shape.log_membership), held(shape.log_gradient)
    return Shape(shape.name, shape.n_parameters, *functions, relation)


def _log_gaussian(x: Array, core: Array, sigma: Array) -> Array:
    z = x - core
    z /= sigma
    z *= z
    z *= -0.5
    return z


def _gaussian_gradient(x: Array, core: Array, sigma: Array) -> tuple[Array, ...]:
    z = (x - core) / sigma
    by_core = z / sigma
    return by_core, z * by_core


def _log_bell(x: Array, core: Array, width: Array, slope: Array) -> Array:
    return -np.logaddexp(0, 2 * slope * _log_distance(x, core, width))


def _bell_gradient(x: Array, core: Array, width: Array, slope: Array) -> tuple[Array, ...]:
    outside = -2 * np.expm1(_log_bell(x, core, width, slope))  # twice (1 - membership)
    offset = np.where(x == core, np.inf, x - core)
    return (
        slope * outside / offset,
        slope * outside / width,
        -outside * _log_distance(x, core, width),
    )


def _log_distance(x: Array, core: Array, width: Array) -> Array:
    return np.log(np.abs(x - core) / width + 1e-300)


def _log_trapezoid(x: Array, left: Array, start: Array, stop: Array, right: Array) -> Array:
    """An infinite `left` or `right` makes a shoulder."""
    lower = np.minimum(1 + (x - start) / (start - left), 1 - (x - stop) / (right - stop))
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.clip(lower, 0, 1)))


def _trapezoid_gradient(
    x: Array, left: Array, start: Array, stop: Array, right: Array
) -> tuple[Array, ...]:
    by_start = ((left < x) & (x < start)) / (left - start)
    by_stop = ((stop < x) & (x < right)) / (right - stop)
    by_left = by_start * (start - x) / np.where(by_start, x - left, 1)
    by_right = by_stop * (x - stop) / np.where(by_stop, right - x, 1)
    return by_left, by_start, by_stop, by_right


GAUSSIAN = Shape("gaussian", 2, _log_gaussian, _gaussian_gradient)
BELL = Shape("bell", 3, _log_bell, _bell_gradient)
TRAPEZOID = Shape("trapezoid", 4, _log_trapezoid, _trapezoid_gradient)
