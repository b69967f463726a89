"""How wrong predictions are."""

import numpy as np
from numpy.typing import ArrayLike


def half_mse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """The field's error: the mean squared error, halved."""
    return float(np.mean(np.square(np.asarray(actual, float) - np.asarray(predicted)))) / 2
