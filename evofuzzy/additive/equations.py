"""The normal equations of a ridge regression, whose inverse follows as columns come and go."""

from typing import NamedTuple

import numpy as np

from evofuzzy.fuzzy.arrays import Array
from evofuzzy.jit import compiled, inlined
from evofuzzy.lanes import NARROW, aligned_zeros, load_narrow, store, total

BASE_RIDGE = 0.01
"""A base value's share of the ridge. Without any, that of a class with no rows has no best."""


class Equations(NamedTuple):
    """The first columns are those of the base values."""

    gram: Array
    inverse: Array
    """Of the Gram matrix and its ridge, over the columns that are included. The rest is 0."""
    overlap: Array
    """From `project`: how much of each included column goes into another."""


def empty_equations(n_columns: int) -> Equations:
    width = -(-n_columns // NARROW) * NARROW
    memory = aligned_zeros(2 * n_columns + 1, width, dtype=np.float64)
    return Equations(memory[:n_columns], memory[n_columns:-1], memory[-1])


@inlined
def dot(a: Array, b: Array, size: int) -> float:
    """Past `size`, one of the two must be 0."""
    sums = load_narrow(a) * load_narrow(b)
    for start in range(NARROW, size, NARROW):
        sums += load_narrow(a[start:]) * load_narrow(b[start:])
    return total(sums)  # type: ignore[no-any-return]


@compiled
def solve(equations: Equations, right: Array, size: int, solution: Array) -> None:
    for index in range(size):
        solution[index] = dot(equations.inverse[index], right, size)
    for index in range(size, len(solution)):
        solution[index] = 0.0


@inlined
def project(equations: Equations, column: int, size: int, ridge: float) -> float:
    """Regress an excluded column on the included ones. Returns the square of what is new in it."""
    products = equations.gram[column]
    solve(equations, products, size, equations.overlap)
    return float(max(products[column] - dot(products, equations.overlap, size), 0.0) + ridge)


@compiled
def include(equations: Equations, column: int, size: int, ridge: float) -> None:
    novelty = project(equations, column, size, ridge)
    equations.overlap[column] = -1.0
    _add_outer(equations, 1 / novelty, size)


@compiled
def exclude(equations: Equations, column: int, size: int) -> None:
    inverse, overlap = equations.inverse, equations.overlap
    for index in range(len(overlap)):
        overlap[index] = inverse[column, index]
    _add_outer(equations, -1 / overlap[column], size)
    for index in range(size):
        inverse[column, index] = inverse[index, column] = 0.0


@compiled
def invert(equations: Equations, n_bases: int, size: int, ridge: float) -> None:
    """Afresh, which clears the rounding errors that updates leave."""
    for row in equations.inverse:
        for index in range(len(row)):
            row[index] = 0.0
    for column in range(size):
        include(equations, column, column + 1, ridge * (BASE_RIDGE if column < n_bases else 1))


@inlined
def set_product(gram: Array, a: int, b: int, product: float) -> None:
    gram[a, b] = gram[b, a] = product


@inlined
def rename(gram: Array, source: int, target: int, size: int) -> None:
    """Put an excluded column in the place of another."""
    for other in range(size):
        set_product(gram, target, other, gram[source, other])
    gram[target, target] = gram[source, source]


@inlined
def _add_outer(equations: Equations, factor: float, size: int) -> None:
    overlap = equations.overlap
    for start in range(0, size, NARROW):
        scaled = load_narrow(overlap[start:]) * factor
        for index in range(size):
            row = equations.inverse[index, start:]
            store(row, load_narrow(row) + scaled * overlap[index])
