"""The three training criteria of Shtovba's FALEFC."""

from typing import NamedTuple

import numpy as np

from evofuzzy.fuzzy.arrays import Array


class Criterion(NamedTuple):
    """A row costs `per_error` if it is misclassified, plus its squared distance from its one-hot
    label times `per_distance`, and times `penalty` more if it is misclassified."""

    per_error: float
    per_distance: float
    penalty: float

    def value(self, degrees: Array, labels: Array, weight: Array) -> tuple[float, Array]:
        """The criterion, and its gradient by the degrees `[class, row]` where it has one."""
        gaps = degrees - (np.arange(len(degrees))[:, None] == labels)
        wrong = degrees.argmax(axis=0) != labels
        factor = weight * (self.per_distance + self.penalty * wrong)
        value = self.per_error * (weight @ wrong) + factor @ np.square(gaps).sum(axis=0)
        return float(value), 2 * factor * gaps


CRITERIA = {
    "error": Criterion(1.0, 0.0, 0.0),
    "distance": Criterion(0.0, 1.0, 0.0),
    "penalised": Criterion(0.0, 1.0, 2.0),
}
