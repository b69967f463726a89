"""How wrong predictions are."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from evofuzzy.levels import level_name

MEASURES = {"half_mse": "half MSE", "error_rate": "error rate"}


def losses(measure: str, actual: ArrayLike, predicted: ArrayLike) -> NDArray[np.float64]:
    """Each row's part. The field's error is the squared error halved, averaged over outputs."""
    if measure == "error_rate":
        return np.asarray(_spelled(actual) != _spelled(predicted), float)
    truth, guess = np.asarray(actual, float), np.asarray(predicted, float)
    squares = np.square(truth - (guess.reshape(truth.shape) if guess.size == truth.size else guess))
    return np.asarray(squares / 2 if squares.ndim == 1 else squares.mean(axis=1) / 2)


def error(measure: str, actual: ArrayLike, predicted: ArrayLike) -> float:
    return float(losses(measure, actual, predicted).mean())


def half_mse(actual: ArrayLike, predicted: ArrayLike) -> float:
    return error("half_mse", actual, predicted)


def _spelled(labels: ArrayLike) -> NDArray[Any]:
    """A class is the same whether a file gave it as 2, 2.0 or "2"."""
    codes, distinct = pd.factorize(np.asarray(labels).ravel(), use_na_sentinel=False)
    return np.array([level_name(label) for label in distinct], object).take(np.asarray(codes))
