"""How wrong predictions are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.columns import UNSEEN, level_codes
from evofuzzy.levels import level_name

MEASURES = {"half_mse": "half MSE", "log_loss": "log loss", "error_rate": "error rate"}
"""Fronts and experiments of format version 1 hold error rates for classes."""
LEAST_PROBABILITY = 1e-6
"""So that one sure and wrong answer does not make the log loss infinite."""


def half_squares(actual: ArrayLike, predicted: ArrayLike) -> Array:
    """Each row's part of the field's error: the squared error halved, averaged over outputs."""
    truth, guess = np.asarray(actual, float), np.asarray(predicted, float)
    squares = np.square(truth - (guess.reshape(truth.shape) if guess.size == truth.size else guess))
    return np.asarray(squares / 2 if squares.ndim == 1 else squares.mean(axis=1) / 2)


def half_mse(actual: ArrayLike, predicted: ArrayLike) -> float:
    return float(half_squares(actual, predicted).mean())


def as_rmse(half_mses: Any) -> Any:
    """People are shown the RMSE, which is in the target's unit."""
    return np.sqrt(np.multiply(2, half_mses))


def log_losses(places: Indices, probabilities: Array) -> Array:
    """`probabilities` is `[row, class]`, or one row for all. A place of -1 is an unknown class."""
    table = np.broadcast_to(probabilities, (len(places), probabilities.shape[-1]))
    given = np.where(places < 0, 0.0, table[np.arange(len(places)), places])
    return np.asarray(0.0 - np.log(np.maximum(given, LEAST_PROBABILITY)))


def class_places(actual: ArrayLike, labels: Sequence[Any]) -> Indices:
    """The place of each row's class among `labels`, or -1."""
    cells = actual if isinstance(actual, pd.Series) else pd.Series(np.ravel(actual))
    codes = level_codes(cells, [level_name(label) for label in labels])
    return np.where(np.isnan(codes) | (codes == UNSEEN), -1, codes).astype(np.intp)


def spelled(labels: ArrayLike) -> NDArray[Any]:
    """A class is the same whether a file gave it as 2, 2.0 or "2"."""
    codes, distinct = pd.factorize(np.asarray(labels).ravel(), use_na_sentinel=False)
    return np.array([level_name(label) for label in distinct], object).take(np.asarray(codes))
