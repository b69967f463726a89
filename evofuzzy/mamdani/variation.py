"""Crossover and mutation of granularities and rules, which the paper's rivals share with it."""

from typing import NamedTuple

from evofuzzy.evolution.chance import Random, below, between, chance
from evofuzzy.hedge.chromosome import Chromosome, Space, random_input, step_length
from evofuzzy.hedge.conditions import ABSENT, add_condition, drop_condition, place_of
from evofuzzy.jit import Record, compiled, inlined
from evofuzzy.mamdani.random_genes import random_relation, random_variable, random_word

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
def cross_structure(a: Chromosome, b: Chromosome, rates: Rates, random: Random) -> bool:
    """Returns whether the rules were crossed."""
    if chance(random, rates.cross_lengths):
        _cross_lengths(a, b, random)
    rules_crossed = chance(random, rates.cross_rules)
    if rules_crossed:
        _cross_rules(a, b, random)
    return rules_crossed


@compiled
def mutate_structure(
    child: Chromosome, rules_crossed: bool, space: Space, rates: Rates, random: Random
) -> int:
    """Returns the number of new rules that the caller is to add."""
    if chance(random, rates.mutate_lengths):
        step_length(child.partitions[random_variable(space, random)], space, random)
    if rules_crossed and not chance(random, rates.mutate_rules):
        return 0
    count, room = between(random, 1, MOST_CHANGES), space.max_rules - child.n_rules[0]
    if room and chance(random, ADD_RULES):
        return int(min(count, room))
    for _ in range(count):
        _change_gene(child, space, random)
    return 0


@inlined
def swap(a: Record, b: Record) -> None:
    for index in range(len(a)):
        a[index], b[index] = b[index], a[index]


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
        swap(first.variable, second.variable)
        swap(first.word, second.word)
        swap(first.relation, second.relation)
    swap(a.n_rules, b.n_rules)


@inlined
def _change_gene(child: Chromosome, space: Space, random: Random) -> None:
    """Give one rule another output word, another word or "don't care", or one more condition."""
    rule = child.rules[below(random, child.n_rules[0])]
    gene = below(random, rule.length + 2)
    if gene == rule.length:
        rule.output = random_word(child.partitions[-1], space.n_levels[-1], random)
        return
    variable = rule.variable[gene] if gene < rule.length else random_input(space, random)
    word = random_word(child.partitions[variable], space.n_levels[variable], random)
    place, relation = place_of(rule, variable), random_relation(variable, word, space, random)
    if place == ABSENT:
        if rule.length < space.max_conditions:
            add_condition(rule, variable, word, relation)
    elif chance(random, 0.5):
        drop_condition(rule, place)
    else:
        rule.word[place], rule.relation[place] = word, relation
