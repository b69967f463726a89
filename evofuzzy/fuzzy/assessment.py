"""The figures by which people judge predictions, beside those of the best constant."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.columns import checked_weights, numbers
from evofuzzy.fuzzy.measures import class_places, log_losses, spelled
from evofuzzy.levels import Spelling, level_name

COVERAGE = 0.9
"""Of the intervals that are assessed."""


@dataclass(frozen=True, eq=False)
class Assessment:
    """How well a model predicts some labelled rows. Print it, or read its `figures`.

    For classes there are also `confusion` and `recalls`. Row weights count in every figure.
    """

    actual: Array
    """`[row, target]`; or each row's place among `classes`."""
    answers: Array
    """Predictions as `[row, target]`, or probabilities as `[row, class]`."""
    weight: Array
    classes: tuple[str, ...] = ()
    """Those of the model, and then any that only these rows have."""
    bounds: Array | None = None
    """Each row's interval, if the model has any."""

    @classmethod
    def of(
        cls,
        y: Any,
        answers: ArrayLike,
        labels: Sequence[Any] = (),
        sample_weight: Any = None,
        *,
        spelling: Spelling | None = None,
    ) -> Self:
        """For classes, `answers` has a column for each of `labels`."""
        given = np.asarray(answers, float)
        n_targets = 1 if labels else math.prod(given.shape[1:])
        actual, classes = encoded_targets(y, (len(given), n_targets), labels, spelling)
        given = given.reshape(len(given), -1)
        if n_new := len(classes) - len(labels):
            given = np.pad(given, [(0, 0), (0, n_new)])
        return cls(actual, given, checked_weights(sample_weight, len(given)), classes)

    @cached_property
    def figures(self) -> dict[str, float]:
        """`accuracy`, `log_loss` and `auc`; or `rmse`, `r2`, `mae` and `half_mse`, and the share of
        rows in their 90 % `interval_coverage` with the mean `interval_width`."""
        return self._of_classes() if self.classes else self._of_numbers()

    @property
    def error(self) -> float:
        """What fronts and experiments compare: the half MSE, or for classes the log loss."""
        return self.figures["log_loss" if self.classes else "half_mse"]

    @property
    def baseline(self) -> "Assessment":
        """The best constant for these rows: their mean, or their shares of the classes."""
        if self.classes:
            constant = np.bincount(self._places, self.weight, len(self.classes)) / self.weight.sum()
        else:
            constant = np.average(self.actual, axis=0, weights=self.weight)
        answers = np.broadcast_to(constant, self.answers.shape)
        return Assessment(self.actual, answers, self.weight, self.classes)

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """The weight of the rows of each actual class (down) by the predicted one (across)."""
        count = len(self.classes)
        cells = np.bincount(self._places * count + self._predicted, self.weight, count**2)
        return pd.DataFrame(cells.reshape(count, count), self.classes, self.classes)

    @property
    def recalls(self) -> pd.Series:
        """The share of each class's rows that are found. NaN if it has none."""
        return np.diag(self.confusion) / self.confusion.sum(axis=1).replace(0, np.nan)

    def to_frame(self) -> pd.DataFrame:
        """Every figure in a row of its own, beside the baseline's."""
        both = {"value": self._listed(), "baseline": self.baseline._listed()}
        return pd.DataFrame(both, list(both["value"])).rename_axis("measure").reset_index()

    def __repr__(self) -> str:
        return str(self.to_frame().to_string(index=False))

    def _listed(self) -> dict[str, float]:
        listed = {"rows": len(self.weight), **self.figures}
        if self.classes:
            listed |= {f"recall of {name}": each for name, each in self.recalls.items()}
            cells = self.confusion.stack().items()
            listed |= {f"{actual} predicted as {said}": each for (actual, said), each in cells}
        return listed

    @property
    def _places(self) -> Indices:
        return self.actual.astype(np.intp)

    @property
    def _predicted(self) -> Indices:
        return np.asarray(self.answers.argmax(axis=1))

    def _mean(self, values: Any) -> Any:
        return np.average(values, axis=0, weights=self.weight)

    def _of_classes(self) -> dict[str, float]:
        """With over two classes, the AUC is the mean of each class's against the rest."""
        places = self._places
        present = np.unique(places[self.weight > 0])
        areas = (_auc(places == each, self.answers[:, each], self.weight) for each in present)
        return {
            "accuracy": float(self._mean(self._predicted == places)),
            "log_loss": float(self._mean(log_losses(places, self.answers))),
            "auc": float(np.mean(list(areas))) if len(present) > 1 else np.nan,
        }

    def _of_numbers(self) -> dict[str, float]:
        """Several targets are averaged. One that does not vary has no R²."""
        misses = self.actual - self.answers
        squares = self._mean(np.square(misses))
        centred = self.actual - self.actual[self.weight.argmax()]  # exactly 0 if it is constant
        variance = self._mean(np.square(centred - self._mean(centred)))
        figures = {
            "rmse": np.sqrt(squares.mean()),
            "r2": 1 - (squares / np.where(variance > 0, variance, np.nan)).mean(),
            "mae": self._mean(abs(misses)).mean(),
            "half_mse": squares.mean() / 2,
        }
        if self.bounds is not None:
            (lower, upper), actual = self.bounds.T, self.actual[:, 0]
            figures["interval_coverage"] = self._mean((lower <= actual) & (actual <= upper))
            figures["interval_width"] = self._mean(upper - lower)
        return {name: float(value) for name, value in figures.items()}


def encoded_targets(
    y: Any, shape: tuple[int, int], labels: Sequence[Any], spelling: Spelling | None
) -> tuple[Array, tuple[str, ...]]:
    """`Assessment.actual` and `classes`, from a user's `y` of so many rows and targets."""
    targets, (n_rows, n_targets) = pd.DataFrame(y), shape
    if len(targets) != n_rows or not n_rows:
        raise InputError(f"X has {n_rows} rows, and the target has {len(targets)}")
    if targets.shape[1] != n_targets:
        raise InputError(f"the model has {n_targets} outputs, and y has {targets.shape[1]}")
    if not labels:
        actual = np.column_stack([numbers(cells, spelling) for _, cells in targets.items()])
        _require_all(np.isnan(actual).any(axis=1), targets.index)
        return actual, ()
    _require_all((cells := targets.iloc[:, 0]).isna().to_numpy(), targets.index)
    places = class_places(cells, labels)
    is_new = places < 0
    codes, new = pd.factorize(spelled(cells[is_new]))
    places[is_new] = len(labels) + codes
    return places.astype(float), (*map(level_name, labels), *new)


def _auc(is_positive: Any, scores: Array, weight: Array) -> float:
    """The chance that a positive row scores above a negative one. A tie counts half."""
    ranks = np.unique(scores, return_inverse=True)[1]
    positives, negatives = (np.bincount(ranks, weight * own) for own in (is_positive, ~is_positive))
    beaten = negatives.cumsum() - negatives / 2
    return float(positives @ beaten / (positives.sum() * negatives.sum()))


def _require_all(is_missing: Any, index: pd.Index) -> None:
    if is_missing.any():
        raise InputError(f"the target is missing in {index.name or 'row'} {index[is_missing][0]}")
