"""What a linear conclusion is linear in."""

from collections.abc import Iterable, Sequence

import numpy as np

from evofuzzy.estimator.batch import Batch
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.rules import Line, Slope
from evofuzzy.fuzzy.variables import Nominal, Variable


class Features:
    """A constant, each numeric input standardised, and a centred 0/1 for each nominal level."""

    def __init__(self, inputs: Sequence[Variable], batch: Batch, among: Iterable[int]) -> None:
        self._terms: list[tuple[str, str | None]] = []
        places = []
        for column in among:
            variable = inputs[column]
            levels = variable.levels if isinstance(variable, Nominal) else (None,)
            for code, level in enumerate(levels if variable.varies else ()):
                self._terms.append((variable.name, level))
                places.append((column, -1 if level is None else code))
        self._column, self._code = np.array(places, np.intp).reshape(-1, 2).T
        self.size = 1 + len(places)
        sample = batch.head(max(1000, 10**7 // self.size))
        raw = self._raw(sample.columns)
        self._mean = raw @ sample.weight
        spread = np.sqrt(np.square(raw - self._mean[:, None]) @ sample.weight)
        is_flat = spread <= 1e-12 * np.abs(self._mean)
        self._scale = np.where(is_flat, 0, 1 / np.where(is_flat | (self._code >= 0), 1, spread))

    def of(self, columns: Array) -> Array:
        """`[feature, row]`."""
        scaled = (self._raw(columns) - self._mean[:, None]) * self._scale[:, None]
        return np.vstack([np.ones(columns.shape[1]), scaled])

    def line(self, coefficients: Array) -> Line:
        """In the user's units."""
        slopes = coefficients[1:] * self._scale
        terms = zip(self._terms, slopes.tolist(), strict=True)
        return Line(
            float(coefficients[0] - slopes @ self._mean),
            tuple(Slope(name, slope, level) for (name, level), slope in terms if slope),
        )

    def _raw(self, columns: Array) -> Array:
        cells, code = columns[self._column], self._code[:, None]
        return np.where(code < 0, cells, cells == code)
