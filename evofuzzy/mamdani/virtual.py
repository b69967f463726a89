"""The chromosome of (2+2)M-PAES(C) and (I) (Antonelli, Ducange, Lazzerini and Marcelloni).

Rules speak of the labels of a fine, even, *virtual* partition. Each variable also has a real
granularity and a piecewise-linear warp of its axis, which turn those labels into real sets.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.evolution.archive import Archive, most_crowded
from evofuzzy.evolution.chance import Random, below, between, chance, uniform
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.hedge import LONGEST
from evofuzzy.hedge.chromosome import Chromosome, Space, complexity
from evofuzzy.hedge.repair import repair
from evofuzzy.jit import Record, compiled, inlined, kernel
from evofuzzy.mamdani.random_genes import choose_inputs, random_variable
from evofuzzy.mamdani.scoring import Scorer
from evofuzzy.mamdani.variation import Rates, cross_structure, mutate_structure

MAX_TERMS = 9
REACH = 0.499
"""How far a break point may move, in steps of the virtual partition. Two can then never meet."""

WARP = np.dtype([("k", "i4"), ("shift", "f4", MAX_TERMS)])
"""A variable has k + 1 real sets. `shift` moves each break point; those of the ends stay 0."""


class Context(NamedTuple):
    scorer: Scorer
    rates: Rates
    random: Random
    labels: Space
    """The space of the rules, in which a numeric variable has its virtual labels for levels."""
    real: Chromosome
    """Scratch space for what a chromosome stands for."""
    counts_warp: bool


def label_space(space: Space) -> Space:
    return space._replace(n_levels=np.where(space.n_levels, space.n_levels, space.max_k + 1))


@compiled
def randomise(chromosome: Chromosome, context: Context, _: None) -> None:
    labels, random = context.labels, context.random
    for variable in range(len(chromosome.partitions)):
        warp = chromosome.partitions[variable]
        warp.k = between(random, 1, labels.max_k)
        for point in range(1, labels.max_k):
            warp.shift[point] = _random_shift(random)
    chromosome.n_rules[0] = 0
    _add_rules(chromosome, between(random, labels.min_rules, labels.max_rules), context)


@compiled
def cross(a: Chromosome, b: Chromosome, context: Context, _: None) -> bool:
    if chance(context.random, context.rates.cross_shapes):
        points = context.labels.max_k - 1
        genes = points * len(a.partitions)
        for gene in range(between(context.random, 1, genes - 1), genes):
            variable, point = gene // points, 1 + gene % points
            first, second = a.partitions[variable].shift, b.partitions[variable].shift
            first[point], second[point] = second[point], first[point]
    return cross_structure(a, b, context.rates, context.random)


@compiled
def mutate(child: Chromosome, rules_crossed: bool, context: Context, _: None) -> None:
    labels, random = context.labels, context.random
    if chance(random, context.rates.mutate_shapes):
        warp = child.partitions[random_variable(labels, random)]
        warp.shift[between(random, 1, labels.max_k - 1)] = _random_shift(random)
    _add_rules(
        child, mutate_structure(child, rules_crossed, labels, context.rates, random), context
    )


@compiled
def finish(child: Chromosome, costs: Array, context: Context, _: None) -> tuple[bool, Chromosome]:
    valid = repair(child, context.labels) and express(child, context)
    costs[0] = cost(child, context) if valid else 0.0
    return valid, context.real


@inlined
def leaver(archive: Archive, newcomer: int, random: Random, _: None) -> int:
    return most_crowded(archive, newcomer, random)


@kernel
def express(virtual: Chromosome, context: Context) -> bool:
    """Write the real sets and rules into `context.real`. Returns whether enough stay distinct."""
    real, space, steps = context.real, context.scorer.space, context.labels.max_k
    for variable in range(len(virtual.partitions)):
        warp, partition = virtual.partitions[variable], real.partitions[variable]
        low, high = space.knots[variable, 0], space.knots[variable, -1]
        partition.k, partition.last = LONGEST, warp.k  # every word up to the last is in use
        for word in range(warp.k + 1):
            partition.core[word] = low + (high - low) * core_share(warp.shift, word / warp.k, steps)
    real.n_rules[0] = virtual.n_rules[0]
    for index in range(virtual.n_rules[0]):
        real.rules[index] = virtual.rules[index]
        rule = real.rules[index]
        rule.output = _real_word(rule.output, virtual.partitions[-1], steps)
        for place in range(rule.length):
            variable = rule.variable[place]
            if not space.n_levels[variable]:
                rule.word[place] = _real_word(rule.word[place], virtual.partitions[variable], steps)
    return repair(real, space)


@kernel
def cost(virtual: Chromosome, context: Context) -> float:
    """After `express`: the complexity, plus for (I) the warp of each condition's variable."""
    total = float(complexity(context.real))
    for index in range(context.real.n_rules[0] if context.counts_warp else 0):
        rule = context.real.rules[index]
        for place in range(rule.length):
            if not context.scorer.space.n_levels[rule.variable[place]]:
                total += _displacement(
                    virtual.partitions[rule.variable[place]], context.labels.max_k
                )
    return total


@inlined
def core_share(shift: NDArray[Any], even_share: float, steps: int) -> float:
    """Where the warp takes a point of [0, 1]."""
    point = min(int(even_share * steps), steps - 1)
    past = even_share * steps - point
    return even_share + float((1 - past) * shift[point] + past * shift[point + 1]) / steps


@inlined
def _real_word(label: int, warp: Record, steps: int) -> int:
    """The real set whose core is nearest to the label's."""
    return int((2 * label * warp.k + steps) // (2 * steps))


@inlined
def _displacement(warp: Record, steps: int) -> float:
    """From 0 for an even axis to 1 where every break point has moved half a step."""
    moved = 0.0
    for point in range(1, steps):
        moved += abs(warp.shift[point])
    return 2 * moved / (steps - 1)


@inlined
def _random_shift(random: Random) -> float:
    return REACH * (2 * uniform(random) - 1)


@compiled
def _add_rules(child: Chromosome, count: int, context: Context) -> None:
    """New rules are random."""
    for index in range(child.n_rules[0], child.n_rules[0] + count):
        rule = child.rules[index]
        choose_inputs(rule, context.labels, context.random)
        for place in range(rule.length):
            rule.word[place] = below(context.random, context.labels.n_levels[rule.variable[place]])
        rule.output = below(context.random, context.labels.n_levels[-1])
    child.n_rules[0] += count
