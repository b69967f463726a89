"""Proposals: one rule or one partition, a little changed.

A move edits a draft, and returns whether that is a valid rule.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.evolution.chance import Random, below, between, chance, either_way, uniform
from evofuzzy.fuzzy.hedge import MINIMAL, n_hedges, word_step
from evofuzzy.hedge.chromosome import (
    IS,
    SLOPE,
    Chromosome,
    Space,
    is_algebraic,
    random_input,
)
from evofuzzy.hedge.conditions import (
    ABSENT,
    add_condition,
    drop_condition,
    is_bare_slope,
    place_of,
    relation_for,
    slope_place,
    word_for,
)
from evofuzzy.hedge.repair import shorten_words
from evofuzzy.hedge.sample import Sample, cell
from evofuzzy.jit import Record, by_reference, inlined
from evofuzzy.lanes import LANES, Blocks

MOVES = "invent", "borrow", "shift", "relate", "extend", "swap", "trim", "drop", "nudge"
INVENT, BORROW, SHIFT, RELATE, EXTEND, SWAP, TRIM, DROP, NUDGE = range(len(MOVES))
"""A family carries out the last two itself."""
REGRAIN = len(MOVES)
"""A step of k, which matters only in partitions. The annealing loop carries it out."""

HEDGE_COST, BARE_SLOPE_COST = 0.3, 0.5
"""In conditions. They steer a search, and are no part of a model's complexity."""
LONGEST_NEW_RULE = 2
LONGEST_NUDGE = 0.1


@by_reference
class Scene(NamedTuple):
    """A chain's model, and what moves may see of it."""

    model: Chromosome
    draft: Chromosome
    donors: NDArray[Any]
    """Rules that other chains have found."""
    sample: Sample
    space: Space
    firing: Blocks
    """`[rule, block]`: not 0 where the rule fires."""
    residuals: Blocks
    moves: NDArray[np.int64]
    """To draw from."""
    random: Random


@inlined
def propose(move: int, source: int, scene: Scene) -> bool:
    """Make the draft's first rule, from the model's rule `source`."""
    scene.draft.rules[0] = scene.model.rules[source]
    rule = scene.draft.rules[0]
    if move == INVENT:
        return _invent_rule(rule, scene)
    if move == BORROW:
        return _borrow_rule(scene)
    if move == SHIFT:
        return _shift_word(rule, scene)
    if move == RELATE:
        return _relate(rule, below(scene.random, rule.length), scene)
    if move in (SWAP, TRIM):
        drop_condition(rule, below(scene.random, rule.length))
    if move == TRIM:
        return bool(rule.length > 0)
    return _extend(rule, _covered_row(source, scene), scene)  # for EXTEND, and to end a SWAP


@inlined
def rule_cost(rule: Record, scene: Scene) -> float:
    """Its length; more for each hedge and less for a bare slope, so that the plainer rule wins."""
    if is_bare_slope(rule):
        return BARE_SLOPE_COST
    hedges = 0
    for place in range(rule.length):
        variable = rule.variable[place]
        is_plain = scene.space.n_levels[variable] or scene.space.n_given[variable]
        if not is_plain and rule.relation[place] != SLOPE:
            hedges += n_hedges(rule.word[place])
    return float(rule.length + HEDGE_COST * hedges)


@inlined
def model_cost(scene: Scene) -> float:
    cost = 0.0
    for index in range(scene.model.n_rules[0]):
        cost += rule_cost(scene.model.rules[index], scene)
    return cost


@inlined
def used_input(model: Chromosome, random: Random) -> int:
    """A random one of those that the model's rules speak of."""
    rule = model.rules[below(random, model.n_rules[0])]
    return int(rule.variable[below(random, rule.length)])


@inlined
def random_nudge(random: Random) -> tuple[float, float]:
    """Steps for theta and alpha, of many sizes: the right size shrinks as a model settles."""
    size = LONGEST_NUDGE * uniform(random) ** 2
    return size * (2 * uniform(random) - 1), size * (2 * uniform(random) - 1)


@inlined
def _invent_rule(rule: Record, scene: Scene) -> bool:
    """One that holds on a badly predicted row."""
    rule.length, row = 0, _hard_row(scene)
    for _ in range(between(scene.random, 1, LONGEST_NEW_RULE)):
        _extend(rule, row, scene)
    return bool(rule.length > 0)


@inlined
def _borrow_rule(scene: Scene) -> bool:
    if len(scene.donors):
        scene.draft.rules[0] = scene.donors[below(scene.random, len(scene.donors))]
        shorten_words(scene.draft.rules[0], scene.model.partitions, scene.space)
    return len(scene.donors) > 0


@inlined
def _shift_word(rule: Record, scene: Scene) -> bool:
    """Move one condition to the next word of some length, or to any level."""
    random = scene.random
    place = below(random, rule.length)
    variable, word = rule.variable[place], rule.word[place]
    if scene.space.n_levels[variable]:
        rule.word[place] = below(random, scene.space.n_levels[variable])
        return True
    partition = scene.model.partitions[variable]
    step = word_step(between(random, 1, partition.k)) if is_algebraic(partition) else 1
    word = (word + step) // step * step if either_way(random) > 0 else (word - 1) // step * step
    rule.word[place] = word
    rule.relation[place] = relation_for(word, rule.relation[place], partition.last)
    return bool(MINIMAL <= word <= partition.last)


@inlined
def _relate(rule: Record, place: int, scene: Scene) -> bool:
    """Give a condition any relation. A rule has at most one slope."""
    if scene.space.n_levels[rule.variable[place]]:
        return False
    rule.relation[place] = IS
    relations = scene.space.relations
    choices = len(relations) - (slope_place(rule) != ABSENT)
    relation = relations[below(scene.random, choices)]
    last = scene.model.partitions[rule.variable[place]].last
    rule.relation[place] = relation_for(rule.word[place], relation, last)
    return True


@inlined
def _extend(rule: Record, row: int, scene: Scene) -> bool:
    """Try to add a condition that holds on a row. Inputs already in use get more tries."""
    model, space, random = scene.model, scene.space, scene.random
    reuse = model.n_rules[0] > 0 and chance(random, 0.5)
    variable = used_input(model, random) if reuse else random_input(space, random)
    if rule.length >= space.max_conditions or place_of(rule, variable) != ABSENT:
        return False
    partition = model.partitions[variable]
    # Plain words most often.
    k = 1 + int(partition.k * uniform(random) ** 2) if is_algebraic(partition) else partition.k
    word = word_for(cell(scene.sample, variable, row), partition, space.n_levels[variable], k)
    add_condition(rule, variable, word, IS)
    _relate(rule, place_of(rule, variable), scene)
    return True


@inlined
def _hard_row(scene: Scene) -> int:
    """The worst predicted of four random rows."""
    worst, hardest = -1.0, 0
    for _ in range(4):
        row = below(scene.random, scene.sample.n_rows)
        miss = abs(scene.residuals[row // LANES, row % LANES])
        if miss > worst:
            worst, hardest = miss, row
    return hardest


@inlined
def _covered_row(index: int, scene: Scene) -> int:
    """A row on which a rule fires, if a few tries find one."""
    row = 0
    for _ in range(32):
        row = below(scene.random, scene.sample.n_rows)
        if scene.firing[index, row // LANES, row % LANES] != 0:
            break
    return row
