"""What fold runs say of each complexity, and which model that makes the best."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from evofuzzy.estimator.intervals import Calibration
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.system import RuleSystem

NEIGHBOURHOOD, CLIFF = 1.6, 1.15
"""A run's model at one complexity is a lucky or an unlucky draw. So an estimate is the mean over
the complexities within the first factor, but for simpler ones that are worse by the second."""
PRICE = 4e-4
"""To be worth reading, a condition must save this share of the error."""
ROWS_FOR_ANY = 3.0
"""A model must beat the constant by the error of this many rows, which chance alone often gives."""
IDLE_GAIN = 0.5
"""Even a condition that means nothing takes the noise of this many rows off the training error.
A free parameter takes that of one, and a ridge and a committee leave it less free."""
_ROUNDING = 1e-10
"""A share of the constant's error."""


class Misses(NamedTuple):
    """Targets minus predictions, for intervals."""

    rows: Indices
    """Of the training set."""
    sizes: Array
    """`[model, row]`, with the models of `FoldErrors`."""


class FoldErrors(NamedTuple):
    """One run's errors on the rows that it did not see."""

    complexities: ArrayLike
    """They rise from 0, which is the constant."""
    errors: ArrayLike
    weight: float
    misses: Misses | None = None
    """If the target `has_intervals`."""
    losses: ArrayLike | None = None
    """What to select by, if the search made something else small than the errors."""


@dataclass(frozen=True)
class HeldOut:
    """Estimates of a model's error on unseen rows, from its complexity."""

    runs: Sequence[FoldErrors]
    n_rows: float
    of_classes: bool = False
    size_factor: float = 1.0
    """A model of the front is judged by the runs' models that are smaller by this factor."""

    @classmethod
    def of(cls, runs: Sequence[FoldErrors], data: TrainingSet, size_factor: float = 1.0) -> Self:
        return cls(runs, data.n_independent, data.classes is not None, size_factor)

    def errors(self, complexities: ArrayLike, trained: ArrayLike | None = None) -> Array:
        """The estimate for a model of each complexity. `trained` is a front's training errors.

        None is under its training error, though on a steep front the neighbours' mean is.
        """
        estimates = _capped(self._mean(complexities, [run.errors for run in self.runs]), trained)
        return estimates if trained is None else np.maximum(estimates, trained)

    def losses(self, complexities: ArrayLike, trained: ArrayLike | None = None) -> Array:
        """The same for what a model is selected by."""
        own = [run.errors if run.losses is None else run.losses for run in self.runs]
        return _capped(self._mean(complexities, own), trained)

    def _mean(self, complexities: ArrayLike, by_run: Sequence[ArrayLike]) -> Array:
        """Over the runs, and then over the `NEIGHBOURHOOD` of each complexity."""
        sizes = np.asarray(complexities, float)
        wanted = np.maximum(sizes / self.size_factor, sizes > 0)
        grid = np.arange(int(wanted.max() * NEIGHBOURHOOD) + 1)
        curves = [
            np.take(errors, np.searchsorted(run.complexities, grid, "right") - 1)
            for run, errors in zip(self.runs, by_run, strict=True)
        ]
        curve = np.average(curves, axis=0, weights=[run.weight for run in self.runs])
        near = (grid <= wanted[:, None] * NEIGHBOURHOOD) & (grid * NEIGHBOURHOOD >= wanted[:, None])
        near &= (grid > wanted[:, None]) | (curve <= CLIFF * curve[wanted.astype(int), None])
        weights = near / np.maximum(grid, 1)  # even in the logarithm
        return np.asarray(weights @ curve / weights.sum(axis=1))

    def with_intervals(self, systems: Sequence[RuleSystem], data: TrainingSet) -> list[RuleSystem]:
        """Each gets them from the misses of the runs' best models within its complexity."""
        runs = [(np.asarray(run.complexities), run.misses) for run in self.runs if run.misses]
        if not runs:
            return list(systems)
        calibration = Calibration(data, np.concatenate([misses.rows for _, misses in runs]))

        def misses_within(complexity: int) -> Array:
            own = (
                misses.sizes[sizes.searchsorted(complexity, "right") - 1] for sizes, misses in runs
            )
            return np.concatenate(list(own))

        return [
            each.with_intervals(calibration.intervals(each, misses_within(each.complexity)))
            for each in systems
        ]

    def lowest_loss(self) -> float:
        return float(self.losses(np.concatenate([run.complexities for run in self.runs])).min())

    def choose(self, complexities: ArrayLike, trained: ArrayLike | None = None) -> int:
        """The best, at a small price for each condition: so of about equal ones, the smallest."""
        errors = self.losses(complexities, trained) + _ROUNDING * self.losses([0])
        sizes = np.asarray(complexities)
        priced = errors * (1 + PRICE * sizes + ROWS_FOR_ANY / self.n_rows * (sizes > 0))
        if trained is not None:
            noise = 0.5 if self.of_classes else errors.min()  # half a deviance of 1
            earned = np.asarray(trained) + IDLE_GAIN * noise / self.n_rows * sizes
            priced[earned > np.minimum.accumulate(earned)] = np.inf
        return int(priced.argmin())


def _capped(estimates: Array, trained: ArrayLike | None) -> Array:
    """Optimism, the gap from training to unseen rows, grows with complexity.

    So where a simpler model seems to have more, some fold runs only failed to find it.
    """
    if trained is None:
        return estimates
    optimism = estimates - np.asarray(trained)
    rising = np.minimum.accumulate(optimism[::-1])[::-1]
    return np.asarray(trained + np.maximum(rising, np.minimum(optimism, 0)))
