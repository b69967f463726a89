"""What a user's operator or objective works with. See docs/extending.md.

Each function here can be called from Python and from compiled code, with the same result.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.evolution import chance as _chance
from evofuzzy.evolution.chance import Random
from evofuzzy.fuzzy import hedge
from evofuzzy.fuzzy.hedge import MAXIMAL, MEDIUM, MINIMAL, WORDS
from evofuzzy.hedge.chromosome import AT_LEAST, AT_MOST, IS
from evofuzzy.jit import kernel

__all__ = [
    "ANY",
    "AT_LEAST",
    "AT_MOST",
    "IS",
    "MAXIMAL",
    "MEDIUM",
    "MINIMAL",
    "WORDS",
    "Genes",
    "below",
    "chance",
    "nearest_word",
    "normal",
    "uniform",
    "word_step",
    "word_value",
]

ANY = -99
""""Don't care". No step from a word lands on it by mistake."""


class Genes(NamedTuple):
    """A chromosome, to change in place. The variables are the inputs, and last the output."""

    n_rules: int
    """As the function was called. The later rows of `words` are all ANY."""
    theta: NDArray[np.float64]
    alpha: NDArray[np.float64]
    k: NDArray[np.int64]
    words: NDArray[np.int64]
    """`[rule, variable]`: a place in WORDS, a level's number, or ANY. A row with no condition is
    no rule."""
    relations: NDArray[np.int64]
    """`[rule, variable]`: IS, AT_LEAST or AT_MOST."""
    n_levels: NDArray[np.int64]
    """0 for a numeric variable. This and what follows are the problem's, and cannot be changed."""
    rows: NDArray[np.float64]
    """`[row, variable]`: the distinct training rows, in [0, 1] or as levels' numbers."""
    weights: NDArray[np.float64]
    max_k: int
    max_conditions: int


uniform = kernel(_chance.uniform)
chance = kernel(_chance.chance)
below = kernel(_chance.below)
word_step = kernel(hedge.word_step)


@kernel
def normal(random: Random) -> float:
    """A random number with mean 0 and standard deviation 1, by Box and Muller's method."""
    radius = math.sqrt(-2 * math.log(1 - _chance.uniform(random)))
    return radius * math.cos(2 * math.pi * _chance.uniform(random))


@kernel
def word_value(genes: Genes, variable: int, word: int) -> float:
    """Where a word lies in [0, 1], by the variable's theta and alpha as they now stand."""
    if not (-len(genes.k) <= variable < len(genes.k) and MINIMAL <= word <= MAXIMAL):
        raise IndexError("there is no such variable or word")
    return hedge.word_value(genes.theta[variable], genes.alpha[variable], word)


@kernel
def nearest_word(genes: Genes, variable: int, value: float) -> int:
    """The word that best states a cell of `genes.rows`, of those that the variable's k allows."""
    nearest, miss = MINIMAL, abs(word_value(genes, variable, MINIMAL) - value)
    if genes.n_levels[variable]:
        return int(value)
    step = hedge.word_step(min(max(genes.k[variable], 1), genes.max_k))
    for word in range(step, MAXIMAL + 1, step):
        if abs(word_value(genes, variable, word) - value) < miss:
            nearest, miss = word, abs(word_value(genes, variable, word) - value)
    return nearest
