"""Sets as a vector that an optimiser may move freely."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.shapes import TRAPEZOID
from evofuzzy.fuzzy.variables import Numeric, Variable

FARTHEST = 6.0


class Freedom:
    """The vector is 0 at the start.

    Each numeric set has a shift, in units of its input's range. A smooth set also has the logarithm
    of a factor on each of its other parameters, which therefore stay positive.
    """

    def __init__(self, start: Premises, inputs: Sequence[Variable]) -> None:
        spans = [v.high - v.low if isinstance(v, Numeric) else 0.0 for v in inputs]
        self._start, self._span = start, np.array(spans)[start.column]
        self._rigid = np.array([shape is TRAPEZOID for shape in start.shapes], bool)
        counts = np.where(self._rigid, 1, [shape.n_parameters for shape in start.shapes])
        self._free = np.arange(4) < (counts * (self._span > 0))[:, None]
        self.size = int(self._free.sum())
        self.is_shift = self._free.nonzero()[1] == 0

    def at(self, vector: Array) -> Premises:
        moves = np.zeros(self._free.shape)
        moves[self._free] = np.clip(vector, -FARTHEST, FARTHEST)
        shift, moves[:, 0] = moves[:, 0] * self._span, 0
        parameters = self._start.parameters * np.exp(moves)
        parameters[:, 0] += shift
        parameters[self._rigid, 1:] += shift[self._rigid, None]
        return replace(self._start, parameters=parameters)

    def gradient(self, premises: Premises, by_parameter: Array) -> Array:
        """From `Premises.row_gradients`, `[set, parameter, n]`, to `[vector, n]`."""
        width = by_parameter.shape[1]
        if not width:
            return np.zeros((0, by_parameter.shape[2]))
        factors = np.where(self._rigid[:, None], 0, premises.parameters[:, :width])
        factors[:, 0] = self._span
        if self._rigid.any():
            by_parameter[self._rigid, 0] = by_parameter[self._rigid].sum(axis=1)
        free = self._free[:, :width]
        return np.asarray(by_parameter[free] * factors[free][:, None])
