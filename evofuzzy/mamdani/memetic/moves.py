"""Proposals: one rule or one partition, a little changed."""

import numpy as np

from evofuzzy.evolution.chance import Random, below, between, chance, either_way, uniform
from evofuzzy.fuzzy.hedge import MAXIMAL, word_step
from evofuzzy.jit import Record, inlined
from evofuzzy.lanes import LANES
from evofuzzy.mamdani.chromosome import GREATEST_GENE, LEAST_GENE, Chromosome, Space
from evofuzzy.mamdani.evaluator import WEIGHTED, WEIGHTS
from evofuzzy.mamdani.genes import (
    ABSENT,
    add_condition,
    drop_condition,
    place_of,
    random_input,
    word_for,
)
from evofuzzy.mamdani.memetic.ledger import Ledger
from evofuzzy.mamdani.sample import Sample, cell

ADD, REPLACE, COPY, SHIFT, EXTEND, SWAP, TRIM, DROP, REWORD, NUDGE, REGRAIN = range(11)
MOVES = np.repeat(np.arange(11), [10, 8, 8, 30, 15, 15, 8, 3, 4, 2, 1])
"""To draw from. The last two change a partition, and cost about ten times as much as the rest."""

IMPOSSIBLE = -1
LONGEST_NEW_RULE = 3
LONGEST_NUDGE = 0.1


@inlined
def propose_rule(
    move: int,
    rule: Record,
    index: int,
    model: Chromosome,
    ledger: Ledger,
    sample: Sample,
    space: Space,
    random: Random,
) -> int:
    """Edit `rule`, a copy of the model's rule `index`. Returns where it would go, or IMPOSSIBLE.

    A rule that is left without conditions stands for dropping it.
    """
    n_rules = model.n_rules[0]
    place, additions, possible = index, 0, True
    if move in (ADD, COPY):
        place = n_rules if n_rules < space.max_rules else below(random, n_rules)
    if move == COPY:  # a new rule beside an old one
        move = SHIFT if chance(random, 0.5) else between(random, EXTEND, SWAP)
    if move in (ADD, REPLACE):
        rule.length, additions = 0, between(random, 1, LONGEST_NEW_RULE)
    elif move == SHIFT:
        possible = _shift_word(rule, model, space, random)
    elif move == DROP:
        rule.length, possible = 0, n_rules > space.min_rules
    if move in (SWAP, TRIM):
        drop_condition(rule, below(random, rule.length))
        possible = move == SWAP or rule.length > 0
    if additions or move in (EXTEND, SWAP):
        fresh = additions > 0
        row = (
            _hard_row(ledger, sample, random)
            if fresh
            else _covered_row(ledger, index, sample, random)
        )
        before = rule.length
        for _ in range(max(additions, 1)):
            _extend(rule, row, model, sample, space, random)
        possible = rule.length > before
    return place if possible else IMPOSSIBLE


@inlined
def nudge(partition: Record, random: Random) -> None:
    """Steps come in many sizes, since the right size shrinks as a model settles."""
    size = LONGEST_NUDGE * uniform(random) ** 2
    theta = partition.theta + size * (2 * uniform(random) - 1)
    alpha = partition.alpha + size * (2 * uniform(random) - 1)
    partition.theta = min(max(theta, LEAST_GENE), GREATEST_GENE)
    partition.alpha = min(max(alpha, LEAST_GENE), GREATEST_GENE)


@inlined
def used_input(model: Chromosome, random: Random) -> int:
    rule = model.rules[below(random, model.n_rules[0])]
    return int(rule.variable[below(random, rule.length)])


@inlined
def _shift_word(rule: Record, model: Chromosome, space: Space, random: Random) -> bool:
    """Move one condition to a neighbouring word, or to any level."""
    place = below(random, rule.length)
    variable = rule.variable[place]
    if space.n_levels[variable]:
        rule.word[place] = below(random, space.n_levels[variable])
        return True
    rule.word[place] += either_way(random) * word_step(model.partitions[variable].k)
    return bool(0 <= rule.word[place] <= MAXIMAL)


@inlined
def _extend(
    rule: Record, row: int, model: Chromosome, sample: Sample, space: Space, random: Random
) -> None:
    """Try to add a condition that holds on a row. Inputs already in use get more tries."""
    reuse = model.n_rules[0] > 0 and chance(random, 0.5)
    variable = used_input(model, random) if reuse else random_input(space, random)
    if rule.length < space.max_conditions and place_of(rule, variable) == ABSENT:
        value = cell(sample, variable, row)
        word = word_for(value, model.partitions[variable], space.n_levels[variable])
        add_condition(rule, variable, word)


@inlined
def _hard_row(ledger: Ledger, sample: Sample, random: Random) -> int:
    """The worst predicted of four random rows."""
    worst, hardest = -1.0, 0
    for _ in range(4):
        row = below(random, sample.n_rows)
        block, lane = row // LANES, row % LANES
        prediction = ledger.totals[block, WEIGHTED, lane] / ledger.totals[block, WEIGHTS, lane]
        miss = abs(cell(sample, -1, row) - prediction) * sample.root_weight[block, lane]
        if miss > worst:
            worst, hardest = miss, row
    return hardest


@inlined
def _covered_row(ledger: Ledger, index: int, sample: Sample, random: Random) -> int:
    """A row on which a rule fires, if a few tries find one."""
    row = 0
    for _ in range(32):
        row = below(random, sample.n_rows)
        if ledger.firing[index, row // LANES, row % LANES] > 0:
            break
    return row
