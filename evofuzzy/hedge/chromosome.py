"""The hedge chromosome: theta, alpha and k for each variable, and a list of rules."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.evolution.chance import Random, below, either_way
from evofuzzy.fuzzy.hedge import LONGEST, MAXIMAL, N_WORDS, place_words, word_step
from evofuzzy.jit import Record, compiled, inlined, kernel

MAX_CONDITIONS = 15
GENE_BOUNDS = 0.2, 0.8
"""Of theta and of alpha, by default."""
_MARGIN = 0.02
"""In alpha, so that *low* and *high* lie clearly to each side of the median."""

PARTITION = np.dtype(
    [("theta", "f4"), ("alpha", "f4"), ("k", "i2"), ("last", "i2"), ("core", "f4", N_WORDS)]
)
"""Words 0 to `last` have a `core`. Those follow from theta and alpha: call `place_cores`."""

RULE = np.dtype(
    [
        ("length", "i2"),
        ("output", "i2"),
        ("variable", "i2", MAX_CONDITIONS),
        ("word", "i2", MAX_CONDITIONS),
        ("relation", "i1", MAX_CONDITIONS),
        ("effect", "f4"),
    ],
    align=True,
)
"""Conditions are sorted by variable, and "don't care" is left out. A level is a nominal's word.

A word rule concludes `output`. An additive rule has an `effect`, on the class `output`.
"""

NO_RULES = np.zeros(0, RULE)

IS, AT_LEAST, AT_MOST, SLOPE = range(4)
"""Relations. A slope is kept among the conditions, and its word is where it is counted from."""


class Space(NamedTuple):
    """What a chromosome may say. Variables are the inputs, then the targets."""

    knots: NDArray[np.float32]
    n_levels: NDArray[np.int64]
    """0 for a numeric variable."""
    usable: NDArray[np.int64]
    """The inputs that vary."""
    middles: NDArray[np.float32]
    """`[variable]`: the least theta, the median's place on the axis, and the greatest theta."""
    min_rules: int
    max_rules: int
    max_conditions: int
    max_k: int
    layered: bool
    """A set reaches the next words of its own length or shorter, and not simply the next words."""
    relations: NDArray[np.int64]
    """Those that a condition may have, in order."""
    theta_bounds: tuple[float, float]
    alpha_bounds: tuple[float, float]
    n_given: NDArray[np.int64]
    """How many words the user gave each variable. Their cores are its first knots."""
    premises: NDArray[Any]
    """The user's. Every model begins with these rules."""
    n_targets: int
    """One, or with over two classes one for each."""


class Chromosome(NamedTuple):
    partitions: NDArray[Any]
    rules: NDArray[Any]
    n_rules: NDArray[np.int64]
    """One element, so that kernels can change it."""


class Population(NamedTuple):
    """Chromosomes side by side: each array has one more axis."""

    partitions: NDArray[Any]
    rules: NDArray[Any]
    n_rules: NDArray[np.int64]

    def copy_of(self, slot: int) -> Chromosome:
        return Chromosome(*(part[slot].copy() for part in self))


def empty_population(space: Space, size: int, partition: np.dtype[Any] = PARTITION) -> Population:
    return Population(
        np.zeros((size, len(space.knots)), partition),
        np.zeros((size, space.max_rules), RULE),
        np.zeros((size, 1), np.int64),
    )


def empty_chromosome(space: Space) -> Chromosome:
    return empty_population(space, 1).copy_of(0)


@inlined
def member(population: Population, slot: int) -> Chromosome:
    return Chromosome(population.partitions[slot], population.rules[slot], population.n_rules[slot])


@compiled
def copy_chromosome(source: Chromosome, target: Chromosome) -> None:
    for variable in range(len(source.partitions)):
        target.partitions[variable] = source.partitions[variable]
    for index in range(source.n_rules[0]):
        target.rules[index] = source.rules[index]
    target.n_rules[0] = source.n_rules[0]


@kernel
def complexity(chromosome: Chromosome) -> int:
    conditions = 0
    for index in range(chromosome.n_rules[0]):
        conditions += chromosome.rules[index].length
    return conditions


@compiled
def place_cores(partition: Record, knots: NDArray[np.float32]) -> None:
    core = partition.core
    place_words(partition.theta, partition.alpha, core)
    for word in range(MAXIMAL):
        position = core[word] * (len(knots) - 1)
        knot = int(position)
        core[word] = knots[knot] + (position - knot) * (knots[knot + 1] - knots[knot])
    core[MAXIMAL], partition.last = knots[-1], MAXIMAL


@kernel
def reshape_all(partitions: NDArray[Any], space: Space) -> None:
    for variable in range(len(partitions)):
        partition = partitions[variable]
        reshape(
            partitions, variable, np.float64(partition.theta), np.float64(partition.alpha), space
        )


@compiled
def reshape(
    partitions: NDArray[Any], variable: int, theta: float, alpha: float, space: Space
) -> None:
    """Take the nearest genes that keep *medium* near the median, *low* under and *high* over."""
    if space.n_given[variable]:
        _place_given(partitions[variable], space.knots[variable], space.n_given[variable])
        return
    least, median, greatest = space.middles[variable]
    theta = clipped(min(max(theta, least), greatest), space.theta_bounds)
    if not np.isnan(median):
        alpha = max(alpha, _MARGIN + max(1 - median / theta, (median - theta) / (1 - theta)))
    partition = partitions[variable]
    partition.theta, partition.alpha = theta, clipped(alpha, space.alpha_bounds)
    place_cores(partition, space.knots[variable])


@inlined
def _place_given(partition: Record, cores: NDArray[np.float32], count: int) -> None:
    partition.k, partition.last = LONGEST, count - 1  # so that no rank is skipped
    for word in range(N_WORDS):
        partition.core[word] = cores[word] if word < count else np.inf


@inlined
def is_algebraic(partition: Record) -> bool:
    """Whether its words are the hedge algebra's. Any others are fewer, and form a partition."""
    return bool(partition.last == MAXIMAL)


@inlined
def clipped(gene: float, bounds: tuple[float, float]) -> float:
    return min(max(gene, bounds[0]), bounds[1])


@inlined
def nearest_word(partition: Record, value: float, k: int) -> int:
    """Of the words of length at most `k`, the one whose core is nearest."""
    step, core, word = word_step(k), partition.core, 0
    for upper in range(step, N_WORDS, step):
        word += step * (core[upper - step] + core[upper] < 2 * value)
    return word


@inlined
def random_input(space: Space, random: Random) -> int:
    return int(space.usable[below(random, len(space.usable))])


@inlined
def step_length(partition: Record, space: Space, random: Random) -> None:
    """Move k by one. At a limit it turns back."""
    step = either_way(random)
    if not 1 <= partition.k + step <= space.max_k:
        step = -step
    partition.k = min(max(partition.k + step, 1), space.max_k)
