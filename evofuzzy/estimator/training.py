"""Encoded training rows, and what learners ask about them."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.fuzzy import measures
from evofuzzy.fuzzy.arrays import Array, Indices, Matrix
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Numeric, Variable
from evofuzzy.levels import PLAIN, Spelling


class Style(NamedTuple):
    """How a table was written. Later rows are read alike."""

    has_names: bool = False
    spelling: Spelling = PLAIN


BARE = Style()
"""That of an array of numbers."""


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Rows of positive weight. Missing cells are filled, and the weights sum to 1."""

    inputs: tuple[Variable, ...]
    outputs: tuple[Numeric, ...]
    X: Matrix
    y: NDArray[np.float64]
    """A column for each output if there are several. For classes, positions in `classes`."""
    weight: NDArray[np.float64]
    total_weight: float
    """What the weights summed to as they were given."""
    classes: NDArray[Any] | None = None
    class_weights: tuple[float, ...] = ()
    """What the weights of each class's rows have been multiplied by, if by anything."""
    style: Style = BARE

    @property
    def output(self) -> Numeric:
        return self.outputs[0]

    @cached_property
    def means(self) -> tuple[float, ...]:
        low = np.array([output.low for output in self.outputs])
        return tuple((low + self.weight @ (self.y.reshape(len(self.y), -1) - low)).tolist())

    @property
    def mean(self) -> float:
        return self.means[0]

    @cached_property
    def codes(self) -> Indices | None:
        """For classes, `y` as whole numbers."""
        return None if self.classes is None else self.y.astype(np.intp)

    @cached_property
    def shares(self) -> Array:
        """Each class's part of the weight."""
        assert self.classes is not None
        return np.bincount(self.y.astype(np.intp), self.weight, len(self.classes)).astype(float)

    @property
    def majority(self) -> int:
        return int(self.shares.round(12).argmax())

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        rows = pd.concat([pd.DataFrame(self.X, copy=False), pd.DataFrame(self.y)], axis=1)
        return np.asarray(pd.util.hash_pandas_object(rows, index=False))

    @cached_property
    def copy_of(self) -> pd.Series:
        """For each row, a number that it shares with its copies.

        Where the rows fill most of the grid of their inputs' values, as in a designed experiment
        or a price list, they must repeat. Each is then evidence of its own, and none is a copy.
        """
        groups, distinct = pd.factorize(self.hashes)
        cells = accumulate((len(pd.unique(column)) for column in self.X.T), mul)
        must_repeat = all(count < min(len(groups), 2 * len(distinct)) for count in cells)
        return pd.Series(range(len(groups)) if must_repeat else groups)

    @cached_property
    def distinct(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The first of each set of identical rows, and the weight of that whole set."""
        first = np.flatnonzero(~self.copy_of.duplicated())
        return first, np.bincount(self.copy_of, self.weight).astype(np.float64)

    @cached_property
    def n_independent(self) -> float:
        """Kish's effective number of rows, where copies of a row count once."""
        weights = pd.Series(self.weight).groupby(self.copy_of).max().to_numpy()
        return float(weights.sum() ** 2 / (weights @ weights))

    @cached_property
    def evenness(self) -> float:
        """The share of the rows that a prior is weighed against: 1 if all weigh the same.

        Rows of next to no weight do not count. Kish's share would also discount the rest, which
        is wrong where weights tell how precise each row is.
        """
        return round(float(np.sqrt(self.weight).sum() ** 2 / len(self.weight)), 9)

    @cached_property
    def constant_error(self) -> float:
        return self.error_of_constant(self)

    def error_of_constant(self, learnt: Self) -> float:
        """That of predicting the mean, or the shares of the classes, of other rows."""
        if self.classes is not None:
            return self.error(learnt.shares)
        return self.error(np.broadcast_to(np.squeeze(learnt.means), self.y.shape))

    def take(self, rows: NDArray[np.bool_]) -> Self:
        """Some of the rows, under the same variables."""
        share = float(self.weight[rows].sum())
        X, weight = np.asfortranarray(self.X[rows]), self.weight[rows] / share
        return replace(
            self, X=X, y=self.y[rows], weight=weight, total_weight=self.total_weight * share
        )

    def without_rows(self) -> Self:
        """Only the variables and the total weight, for a learner to keep."""
        return replace(self, X=self.X[:0].copy(), y=self.y[:0].copy(), weight=np.zeros(0))

    def losses(self, predictions: NDArray[Any]) -> NDArray[np.float64]:
        """Half the squared errors; or for classes, the log losses of probabilities."""
        if self.codes is None:
            return measures.half_squares(self.y, predictions)
        return measures.log_losses(self.codes, predictions)

    def error(self, predictions: NDArray[Any]) -> float:
        return float(self.weight @ self.losses(predictions))

    def error_of(self, system: RuleSystem) -> float:
        return self.error(system.answer_encoded(self.X))
