"""The hedge chromosome: theta, alpha and k for each variable, and a list of rules."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.fuzzy.firing import STEEPER_32, RuleTable, empty_table
from evofuzzy.fuzzy.hedge import MAXIMAL, MINIMAL, N_WORDS, place_words, word_step
from evofuzzy.jit import Record, compiled, inlined, kernel

MAX_CONDITIONS = 15
LEAST_GENE, GREATEST_GENE = 0.2, 0.8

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
    ]
)
"""Conditions are sorted by variable, and "don't care" is left out. A level is a nominal's word."""


class Space(NamedTuple):
    """What a chromosome may say. Variables are the inputs, then the output."""

    knots: NDArray[np.float32]
    n_levels: NDArray[np.int64]
    """0 for a numeric variable."""
    usable: NDArray[np.int64]
    """The inputs that vary."""
    min_rules: int
    max_rules: int
    max_conditions: int
    max_k: int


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


def table_for(n_rules: int, space: Space) -> RuleTable:
    return empty_table(n_rules, n_rules * space.max_conditions, np.float32)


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
def place_all_cores(partitions: NDArray[Any], knots: NDArray[np.float32]) -> None:
    for variable in range(len(partitions)):
        place_cores(partitions[variable], knots[variable])


@inlined
def nearest_word(partition: Record, value: float) -> int:
    """The word with the highest membership: the one whose core is nearest."""
    step, core, word = word_step(partition.k), partition.core, 0
    for upper in range(step, N_WORDS, step):
        word += step * (core[upper - step] + core[upper] < 2 * value)
    return word


@compiled
def decode(chromosome: Chromosome, space: Space, table: RuleTable) -> None:
    for index in range(chromosome.n_rules[0]):
        decode_rule(chromosome.rules[index], chromosome.partitions, space, table, index)


@inlined
def decode_rule(
    rule: Record, partitions: NDArray[Any], space: Space, table: RuleTable, index: int
) -> None:
    first = index * space.max_conditions
    row = table.rules[index]
    row.first, row.stop, row.weight = first, first + rule.length, 1.0
    row.value = partitions[-1].core[rule.output]
    for place in range(rule.length):
        condition = table.conditions[first + place]
        variable, word = rule.variable[place], rule.word[place]
        condition.variable = variable
        if space.n_levels[variable]:
            condition.core, condition.rise, condition.fall = word, 1.0, 1.0
        else:
            _decode_word(partitions[variable], word, condition)


@inlined
def _decode_word(partition: Record, word: int, condition: Record) -> None:
    step, core = word_step(partition.k), partition.core
    condition.core = core[word]
    condition.rise = 0.0 if word == MINIMAL else STEEPER_32 / (core[word] - core[word - step])
    condition.fall = (
        0.0 if word == partition.last else STEEPER_32 / (core[word + step] - core[word])
    )
