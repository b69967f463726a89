"""Training rows as the gradient and clustering learners take them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array


class Batch(NamedTuple):
    """Distinct rows in the order of their hashes.

    So the first few are a fair sample, a split never parts copies of a row, and neither the order
    of a user's rows nor copying in place of weighting changes a result.
    """

    columns: Array
    """`[input, row]`."""
    y: Array
    weight: Array
    """It sums to 1."""

    @classmethod
    def of(cls, data: TrainingSet) -> "Batch":
        rows, weight = data.distinct
        order = data.hashes[rows].argsort()
        rounded = weight[order].astype(np.float32).astype(float)  # sums differ in their last bits
        return cls(
            np.take(data.X.T, rows[order], axis=1), data.y[rows[order]], rounded / rounded.sum()
        )

    @property
    def n_rows(self) -> int:
        return len(self.y)

    def take(self, rows: slice | NDArray[np.intp]) -> "Batch":
        columns = np.ascontiguousarray(self.columns[:, rows])
        return Batch(columns, self.y[rows], self.weight[rows] / self.weight[rows].sum())

    def head(self, n_rows: int) -> "Batch":
        return self if n_rows >= self.n_rows else self.take(slice(n_rows))

    def split(self, fraction: float, seed: np.random.Generator) -> tuple["Batch", "Batch | None"]:
        """Rows to learn from, and checking rows if the fraction comes to any."""
        held, kept = np.split(seed.permutation(self.n_rows), [int(fraction * self.n_rows)])
        return (self.take(np.sort(kept)), self.take(held)) if len(held) else (self, None)
