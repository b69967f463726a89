"""Rows that repeat. A model that has seen one of them cannot be tested on another."""

from collections.abc import Iterable
from itertools import accumulate
from operator import mul
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def copy_numbers(hashes: Any, inputs: Iterable[Any]) -> NDArray[np.intp]:
    """For each row, a number that it shares with its copies. `inputs` gives the columns.

    Where the rows fill most of the grid of their inputs' values, as in a designed experiment
    or a price list, they must repeat. Each is then evidence of its own, and none is a copy.
    """
    groups, distinct = pd.factorize(hashes)
    cells = accumulate((len(pd.unique(column)) for column in inputs), mul)
    must_repeat = all(count < min(len(groups), 2 * len(distinct)) for count in cells)
    return np.arange(len(groups)) if must_repeat else np.asarray(groups)
