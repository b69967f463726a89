"""Subtractive clustering (Chiu 1994), and Gaussian rules from cluster centres."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.shapes import GAUSSIAN
from evofuzzy.fuzzy.variables import Numeric

MOST_ROWS = 5_000
"""Potentials take rows² steps, so larger data is thinned to a sample of this many distinct rows."""
SQUASH, ACCEPT, REJECT = 1.25, 0.5, 0.15
_CHUNK = 128


class UnitCube:
    """The numeric inputs that vary, and then the target, each scaled to [0, 1]."""

    def __init__(self, data: TrainingSet, among: Sequence[int] | None = None) -> None:
        columns = range(len(data.inputs)) if among is None else among
        numeric = {i: v for i in columns if isinstance(v := data.inputs[i], Numeric) and v.varies}
        self.columns = np.array(list(numeric), np.intp)
        variables = [*numeric.values(), data.output]
        self._low = np.array([each.low for each in variables])
        self._span = np.array([each.high - each.low if each.varies else 1 for each in variables])

    def points(self, batch: Batch) -> Array:
        """`[row, dimension]`."""
        cells = np.column_stack([batch.columns[self.columns].T, batch.y])
        return np.asarray((cells - self._low) / self._span)

    def premises(self, centres: Array, sigmas: Array) -> Premises:
        """A rule for each centre, with a Gaussian on each input."""
        n_rules, n_inputs = len(centres) if len(self.columns) else 1, len(self.columns)
        parameters = np.zeros((n_rules, n_inputs, 4))
        parameters[..., 0] = (self._low + centres * self._span)[:n_rules, :-1]
        parameters[..., 1] = np.broadcast_to(sigmas * self._span, centres.shape)[:n_rules, :-1]
        members = np.arange(n_rules * n_inputs).reshape(n_rules, n_inputs)
        return Premises(
            np.tile(self.columns, n_rules),
            (GAUSSIAN,) * members.size,
            parameters.reshape(-1, 4),
            tuple(map(tuple, members.tolist())),
            np.ones(n_rules),
        )


class Clusters(NamedTuple):
    rows: NDArray[np.intp]
    potentials: Array
    """Of each centre, when it was taken."""


def cluster_rules(
    cube: UnitCube, batch: Batch, radius: Array | float, most: int
) -> tuple[Premises, NDArray[np.intp]]:
    """Rules as MATLAB's `genfis2` makes them, and the rows that are their centres."""
    sample = batch.head(MOST_ROWS)
    points = cube.points(sample)
    rows = subtractive(points / radius, sample.weight, most).rows
    return cube.premises(points[rows], np.asarray(radius) / math.sqrt(8)), rows


def subtractive(points: Array, weight: Array, most: int, *, exhaust: bool = False) -> Clusters:
    """`points` are in units of the radius. To `exhaust` is to accept any potential above 0."""
    potential = _potentials(points, weight)
    first, taken = potential.max(), []
    rows: list[int] = []
    nearest = np.full(len(points), np.inf)
    accept, reject = (1e-9, 1e-9) if exhaust else (ACCEPT, REJECT)
    while len(rows) < most:
        ratios = potential / first
        # A middling potential needs some distance from the centres so far, or it drops out.
        eligible = (ratios > accept) | ((ratios > reject) & (ratios + np.sqrt(nearest) >= 1))
        if not eligible.any():
            break
        row = int(np.where(eligible, potential, 0).argmax())
        rows.append(row)
        taken.append(peak := potential[row])
        potential[potential > peak] = 0
        squares = np.square(points - points[row]).sum(axis=1)
        potential -= peak * np.exp(-4 * squares / SQUASH**2)
        nearest = np.minimum(nearest, squares)
    return Clusters(np.array(rows), np.array(taken))


def _potentials(points: Array, weight: Array) -> Array:
    """Σ weight × exp(-4 distance²) for each point. `left @ right.T` is that exponent.

    A few rows at a time meet those after them, so no rows × rows matrix is ever held.
    """
    centred = points - points.mean(axis=0)
    squares, ones = -4 * np.square(centred).sum(axis=1), np.ones(len(points))
    left = np.column_stack([8 * centred, squares, ones])
    right = np.column_stack([centred, ones, squares])
    potential = np.zeros(len(points))
    for start in range(0, len(points), _CHUNK):
        stop = start + _CHUNK
        near = left[start:stop] @ right[start:].T
        np.exp(np.clip(near, -700, 0, out=near), out=near)
        potential[start:stop] += near @ weight[start:]
        potential[stop:] += weight[start:stop] @ near[:, _CHUNK:]
    return potential


def radii(radius: Any, n_inputs: int, cube: UnitCube) -> Array:
    """A user's setting, as a radius for each dimension of the cube."""
    given = [settings.number("radius", each, 1e-3, 1e3) for each in np.ravel(radius).tolist()]
    if len(given) not in (1, n_inputs + 1):
        raise InputError(f"radius takes 1 number or {n_inputs + 1}, not {len(given)}")
    return np.broadcast_to(given, n_inputs + 1)[[*cube.columns, -1]]
