"""Telling at little cost that a user's `X` is one row of numbers, as in a control loop."""

import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evofuzzy.fuzzy.arrays import Array

_FLOAT = np.dtype(np.float64)


def plain_row_reader(names: Sequence[str]) -> Callable[[Any], Array | None]:
    """From an array, a list or a dict of one number for each name, to the row. Else to None."""
    width, pack = len(names), struct.Struct(f"{len(names)}d").pack

    def read(X: Any) -> Array | None:
        kind = type(X)
        if kind is np.ndarray:
            if X.ndim and X.size == width == X.shape[-1] and X.dtype is _FLOAT:
                row: Array = X if X.ndim == 1 else X.ravel()
                return row
        elif kind is dict or kind is list:
            try:
                return np.frombuffer(pack(*(map(X.get, names) if kind is dict else X)))
            except struct.error:  # too few or too many cells, or one that is no number
                return None
        return None

    return read
