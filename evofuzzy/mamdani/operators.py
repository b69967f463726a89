"""The operators of HA-(2+2)M-PAES (Nguyen, Hoang and Nguyen 2014)."""

from typing import NamedTuple

from evofuzzy.evolution.chance import Random, below, between, chance
from evofuzzy.hedge.chromosome import Chromosome, Space, nearest_word, place_cores
from evofuzzy.hedge.conditions import word_for
from evofuzzy.hedge.sample import cell
from evofuzzy.jit import compiled, inlined
from evofuzzy.mamdani.random_genes import (
    choose_inputs,
    random_gene,
    random_relation,
    random_variable,
)
from evofuzzy.mamdani.scoring import Scorer
from evofuzzy.mamdani.variation import Rates, cross_structure, mutate_structure, swap


class Context(NamedTuple):
    """What the operators work with."""

    scorer: Scorer
    rates: Rates
    random: Random


@compiled
def randomise(chromosome: Chromosome, context: Context) -> None:
    space, random = context.scorer.space, context.random
    for variable in range(len(chromosome.partitions)):
        partition = chromosome.partitions[variable]
        partition.theta = random_gene(space.theta_bounds, random)
        partition.alpha = random_gene(space.alpha_bounds, random)
        partition.k = between(random, 1, space.max_k)
        place_cores(partition, space.knots[variable])
    chromosome.n_rules[0] = 0
    _add_rules(chromosome, between(random, space.min_rules, space.max_rules), context)


@compiled
def cross(a: Chromosome, b: Chromosome, context: Context) -> bool:
    """Cross two children in place, each part on its own. Returns whether the rules were."""
    if chance(context.random, context.rates.cross_shapes):
        _cross_shapes(a, b, context.scorer.space, context.random)
    return cross_structure(a, b, context.rates, context.random)


@compiled
def mutate(child: Chromosome, rules_crossed: bool, context: Context) -> None:
    space, random = context.scorer.space, context.random
    if chance(random, context.rates.mutate_shapes):
        _redraw_shape(child, random_variable(space, random), space, random)
    _add_rules(child, mutate_structure(child, rules_crossed, space, context.rates, random), context)


@compiled
def _add_rules(child: Chromosome, count: int, context: Context) -> None:
    """Each new rule states a training row, in the child's own words."""
    sample, space, random = context.scorer.sample, context.scorer.space, context.random
    for index in range(child.n_rules[0], child.n_rules[0] + count):
        rule, row = child.rules[index], below(random, sample.n_rows)
        choose_inputs(rule, space, random)
        for place in range(rule.length):
            variable = rule.variable[place]
            value, partition = cell(sample, variable, row), child.partitions[variable]
            rule.word[place] = word_for(value, partition, space.n_levels[variable], partition.k)
            rule.relation[place] = random_relation(variable, rule.word[place], space, random)
        output = child.partitions[-1]
        rule.output = nearest_word(output, cell(sample, -1, row), output.k)
    child.n_rules[0] += count


@inlined
def _cross_shapes(a: Chromosome, b: Chromosome, space: Space, random: Random) -> None:
    """The genes lie as theta, alpha, theta, alpha, ..., so the cut may fall inside a variable."""
    variable, inside = divmod(between(random, 1, 2 * len(a.partitions) - 1), 2)
    if inside:
        first, second = a.partitions[variable], b.partitions[variable]
        first.alpha, second.alpha = second.alpha, first.alpha
        place_cores(first, space.knots[variable])
        place_cores(second, space.knots[variable])
    for later in range(variable + inside, len(a.partitions)):
        first, second = a.partitions[later], b.partitions[later]
        first.theta, second.theta = second.theta, first.theta
        first.alpha, second.alpha = second.alpha, first.alpha
        swap(first.core, second.core)


@inlined
def _redraw_shape(child: Chromosome, variable: int, space: Space, random: Random) -> None:
    partition = child.partitions[variable]
    if chance(random, 0.5):
        partition.theta = random_gene(space.theta_bounds, random)
    else:
        partition.alpha = random_gene(space.alpha_bounds, random)
    place_cores(partition, space.knots[variable])
