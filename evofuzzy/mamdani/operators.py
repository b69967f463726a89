"""The variation operators of HA-(2+2)M-PAES (Nguyen, Hoang and Nguyen 2014)."""

from typing import NamedTuple

from evofuzzy.evolution.chance import Random, below, between, chance
from evofuzzy.jit import Record, compiled, inlined
from evofuzzy.mamdani.chromosome import Chromosome, Space, place_cores
from evofuzzy.mamdani.genes import (
    ABSENT,
    add_condition,
    describe_row,
    drop_condition,
    place_of,
    random_gene,
    random_input,
    random_word,
    step_length,
)
from evofuzzy.mamdani.sample import Sample

MOST_CHANGES = 5
ADD_RULES = 0.25
"""The share of rule mutations that add rules. The others change genes."""


class Rates(NamedTuple):
    """Probabilities for each part of the chromosome: Cμ, Ck and CRB."""

    cross_shapes: float = 0.5
    cross_lengths: float = 0.3
    cross_rules: float = 0.3
    mutate_shapes: float = 0.3
    mutate_lengths: float = 0.3
    mutate_rules: float = 0.1


@compiled
def randomise(chromosome: Chromosome, sample: Sample, space: Space, random: Random) -> None:
    for variable in range(len(chromosome.partitions)):
        partition = chromosome.partitions[variable]
        partition.theta, partition.alpha = random_gene(random), random_gene(random)
        partition.k = between(random, 1, space.max_k)
        place_cores(partition, space.knots[variable])
    chromosome.n_rules[0] = 0
    add_rules(chromosome, between(random, space.min_rules, space.max_rules), sample, space, random)


@compiled
def cross(a: Chromosome, b: Chromosome, space: Space, rates: Rates, random: Random) -> bool:
    """Cross two children in place, each part on its own. Returns whether the rules were."""
    if chance(random, rates.cross_shapes):
        _cross_shapes(a, b, space, random)
    if chance(random, rates.cross_lengths):
        _cross_lengths(a, b, random)
    rules_crossed = chance(random, rates.cross_rules)
    if rules_crossed:
        _cross_rules(a, b, random)
    return rules_crossed


@compiled
def mutate(
    child: Chromosome,
    rules_crossed: bool,
    sample: Sample,
    space: Space,
    rates: Rates,
    random: Random,
) -> None:
    if chance(random, rates.mutate_shapes):
        _redraw_shape(child, _random_variable(space, random), space, random)
    if chance(random, rates.mutate_lengths):
        step_length(child.partitions[_random_variable(space, random)], space, random)
    if not rules_crossed or chance(random, rates.mutate_rules):
        count = between(random, 1, MOST_CHANGES)
        if child.n_rules[0] < space.max_rules and chance(random, ADD_RULES):
            add_rules(child, count, sample, space, random)
        else:
            for _ in range(count):
                _change_gene(child, space, random)


@compiled
def add_rules(child: Chromosome, count: int, sample: Sample, space: Space, random: Random) -> None:
    first, stop = child.n_rules[0], min(child.n_rules[0] + count, space.max_rules)
    for index in range(first, stop):
        length, row = between(random, 1, space.max_conditions), below(random, sample.n_rows)
        describe_row(child.rules[index], length, row, child.partitions, sample, space, random)
    child.n_rules[0] = stop


@inlined
def _random_variable(space: Space, random: Random) -> int:
    """An input or the output."""
    return -1 if below(random, len(space.usable) + 1) == 0 else random_input(space, random)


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
        _swap(first.core, second.core)


@inlined
def _cross_lengths(a: Chromosome, b: Chromosome, random: Random) -> None:
    for variable in range(between(random, 1, len(a.partitions) - 1), len(a.partitions)):
        first, second = a.partitions[variable], b.partitions[variable]
        first.k, second.k = second.k, first.k


@inlined
def _cross_rules(a: Chromosome, b: Chromosome, random: Random) -> None:
    cut = between(random, 1, min(a.n_rules[0], b.n_rules[0]))
    for index in range(cut, max(a.n_rules[0], b.n_rules[0])):
        first, second = a.rules[index], b.rules[index]
        first.length, second.length = second.length, first.length
        first.output, second.output = second.output, first.output
        _swap(first.variable, second.variable)
        _swap(first.word, second.word)
    _swap(a.n_rules, b.n_rules)


@inlined
def _swap(a: Record, b: Record) -> None:
    for index in range(len(a)):
        a[index], b[index] = b[index], a[index]


@inlined
def _redraw_shape(child: Chromosome, variable: int, space: Space, random: Random) -> None:
    partition = child.partitions[variable]
    if chance(random, 0.5):
        partition.theta = random_gene(random)
    else:
        partition.alpha = random_gene(random)
    place_cores(partition, space.knots[variable])


@inlined
def _change_gene(child: Chromosome, space: Space, random: Random) -> None:
    """Give one rule another output word, another word or "don't care", or one more condition."""
    rule = child.rules[below(random, child.n_rules[0])]
    gene = below(random, rule.length + 2)
    if gene == rule.length:
        rule.output = random_word(child.partitions[-1], 0, random)
        return
    variable = rule.variable[gene] if gene < rule.length else random_input(space, random)
    word = random_word(child.partitions[variable], space.n_levels[variable], random)
    place = place_of(rule, variable)
    if place == ABSENT:
        if rule.length < space.max_conditions:
            add_condition(rule, variable, word)
    elif chance(random, 0.5):
        drop_condition(rule, place)
    else:
        rule.word[place] = word
