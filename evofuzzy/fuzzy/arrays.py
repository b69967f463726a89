"""Names for the kinds of array that pass between modules."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Matrix: TypeAlias = NDArray[np.float64]
"""Encoded rows: numbers, positions of nominal levels, and NaN for a missing cell."""
