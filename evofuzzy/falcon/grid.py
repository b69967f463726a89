"""Input terms, and rules as cells of their grid."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evofuzzy.falcon.network import SIGMA_A_WIDTH
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.shapes import GAUSSIAN, TRAPEZOID
from evofuzzy.fuzzy.variables import Nominal, Variable


def grid_premises(
    inputs: Sequence[Variable], terms: dict[int, tuple[Array, Array]], cells: NDArray[np.integer]
) -> Premises:
    """A rule for each of `cells`, which is `[rule, input in use]` and holds a term or a level.

    `terms` has the centres and widths of each input in use. A nominal's are not read.
    """
    columns: list[int] = []
    shapes, parameters, firsts = [], [], []
    for column, (centres, widths) in terms.items():
        firsts.append(len(columns))
        if isinstance(variable := inputs[column], Nominal):
            shapes += [TRAPEZOID] * len(variable.levels)
            parameters += [variable.set_of(level).parameters for level in variable.levels]
        else:
            shapes += [GAUSSIAN] * len(centres)
            parameters += [
                (m, SIGMA_A_WIDTH * s, 0, 0) for m, s in zip(centres, widths, strict=True)
            ]
        columns += [column] * (len(shapes) - len(columns))
    members = tuple(map(tuple, (cells + np.array(firsts, int)).tolist()))
    table = np.array(parameters, float).reshape(-1, 4)
    return Premises(
        np.array(columns, np.intp), tuple(shapes), table, members, np.ones(len(cells)), "min"
    )
