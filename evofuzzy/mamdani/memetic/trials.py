"""Trying one move on a model, and keeping it if it is good enough."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.evolution.chance import Random, below, chance
from evofuzzy.jit import Record, compiled, inlined
from evofuzzy.mamdani.chromosome import (
    Chromosome,
    complexity,
    copy_chromosome,
    decode,
    decode_rule,
    nearest_word,
    place_cores,
)
from evofuzzy.mamdani.genes import ABSENT, place_of, same_conditions, step_length
from evofuzzy.mamdani.memetic.ledger import (
    Ledger,
    foresee,
    foresee_several,
    post,
    rebuild,
    settle_all,
)
from evofuzzy.mamdani.memetic.moves import ADD, IMPOSSIBLE, NUDGE, nudge, propose_rule, used_input
from evofuzzy.mamdani.repair import repair
from evofuzzy.mamdani.sample import Sample, n_tiles
from evofuzzy.mamdani.scoring import Scorer

REJECTED, ACCEPTED = 0, 1

DOUBT = 9.0
"""A move is given up once it has lost the error of this many rows: about 1.5 standard errors."""
FINER_PRICE = 2.0
"""Lengthening an input's words costs as much as this many conditions, so sets stay broad."""
OUTPUT_MOVES = 0.15
FAINT = 1e-6


class State(NamedTuple):
    model: Chromosome
    draft: Chromosome
    ledger: Ledger
    changed: NDArray[np.bool_]
    random: Random


class Terms(NamedTuple):
    """A move passes if it raises log(error) + price × complexity by no more than `slack`."""

    error: float
    price: float
    slack: float


@compiled
def refresh(state: State, scorer: Scorer) -> None:
    decode(state.model, scorer.space, scorer.table)
    rebuild(state.ledger, scorer.sample, scorer.table, state.model.n_rules[0])


@inlined
def try_rule(move: int, state: State, scorer: Scorer, terms: Terms) -> int:
    """Returns ACCEPTED, REJECTED, or IMPOSSIBLE if there was nothing to evaluate."""
    model, space, rule = state.model, scorer.space, state.draft.rules[0]
    n_rules = model.n_rules[0]
    needed = n_rules < space.min_rules
    source = below(state.random, n_rules)
    state.draft.rules[0] = model.rules[source]
    index = propose_rule(
        ADD if needed else move,
        rule,
        source,
        model,
        state.ledger,
        scorer.sample,
        space,
        state.random,
    )
    if index == IMPOSSIBLE:
        return IMPOSSIBLE
    growth = rule.length - (model.rules[index].length if index < n_rules else 0)
    allowance = math.inf if needed else _allowance(terms, growth)
    if not _conclude(rule, index, state, scorer, terms, allowance):
        return REJECTED
    if rule.length == 0:
        _drop(index, state, scorer)
    elif _is_known(rule, index, model):
        return REJECTED
    else:
        model.n_rules[0] = max(n_rules, index + 1)
        _put(rule, index, state, scorer)
    return ACCEPTED


@compiled
def try_partition(move: int, state: State, scorer: Scorer, terms: Terms) -> int:
    model, draft, random, space = state.model, state.draft, state.random, scorer.space
    on_output = chance(random, OUTPUT_MOVES)
    variable = -1 if on_output else used_input(model, random)
    if space.n_levels[variable]:
        return IMPOSSIBLE
    copy_chromosome(model, draft)
    partition, growth = draft.partitions[variable], 0.0
    if move == NUDGE:
        nudge(partition, random)
        place_cores(partition, space.knots[variable])
    else:
        step_length(partition, space, random)
        if not repair(draft, space):
            return IMPOSSIBLE
        finer = 0 if on_output else partition.k - model.partitions[variable].k
        growth = complexity(draft) - complexity(model) + FINER_PRICE * finer
    sample, allowance, change = scorer.sample, _allowance(terms, growth), 0.0
    changed = state.changed[: model.n_rules[0]]
    _decode_changes(variable, draft, scorer, changed)
    for tile in range(n_tiles(sample)):
        change += foresee_several(state.ledger, changed, sample, tile, scorer.table, scorer.totals)
        if _is_hopeless(change, allowance, tile, sample, terms):
            return REJECTED
    copy_chromosome(draft, model)
    for index in range(len(changed)):
        if changed[index]:
            post(state.ledger, index, sample, scorer.table, False)
    settle_all(state.ledger, sample)
    return ACCEPTED


@inlined
def _decode_changes(
    variable: int, draft: Chromosome, scorer: Scorer, changed: NDArray[np.bool_]
) -> None:
    """Decode the draft's rules that a variable's partition affects, and mark them."""
    every_rule = variable < 0 or draft.n_rules[0] < len(changed)  # merged rules shift the others
    for index in range(len(changed)):
        rule = draft.rules[index]
        changed[index] = every_rule or place_of(rule, variable) != ABSENT
        if changed[index]:
            decode_rule(rule, draft.partitions, scorer.space, scorer.table, index)
            scorer.table.rules[index].weight = index < draft.n_rules[0]


@inlined
def _conclude(
    rule: Record, index: int, state: State, scorer: Scorer, terms: Terms, allowance: float
) -> bool:
    """Give a proposed rule its best output word. Returns whether the move then passes."""
    sample, table, spare = scorer.sample, scorer.table, scorer.space.max_rules
    decode_rule(rule, state.model.partitions, scorer.space, table, spare)
    table.rules[spare].weight = rule.length > 0
    words, old_value = state.model.partitions[-1], state.ledger.values[index]
    offset = slope = curvature = 0.0
    for tile in range(n_tiles(sample)):
        parts = foresee(state.ledger, index, sample, tile, table, table.rules[spare])
        offset, slope, curvature = offset + parts[0], slope + parts[1], curvature + parts[2]
        rule.output = nearest_word(words, old_value + slope / (curvature + 1e-30))
        step = words.core[rule.output] - old_value
        change = offset + step * (step * curvature - 2 * slope)
        if _is_hopeless(change, allowance, tile, sample, terms):
            return False
    return bool(rule.length == 0 or curvature * sample.n_rows > FAINT)


@inlined
def _is_known(rule: Record, index: int, model: Chromosome) -> bool:
    """Whether another rule has the same conditions, or the rule at `index` is just this."""
    for other in range(model.n_rules[0]):
        if same_conditions(rule, model.rules[other]):
            return bool(other != index or rule.output == model.rules[other].output)
    return False


@inlined
def _allowance(terms: Terms, growth: float) -> float:
    return terms.error * (math.exp(terms.slack - terms.price * growth) - 1)


@inlined
def _is_hopeless(change: float, allowance: float, tile: int, sample: Sample, terms: Terms) -> bool:
    """After the last tile this is the exact test. Before it, most bad moves already fail."""
    seen = (tile + 1) / n_tiles(sample)
    doubt = DOUBT * terms.error / sample.n_rows if seen < 1 else 0.0
    return not change <= allowance * seen + doubt


@inlined
def _put(rule: Record, index: int, state: State, scorer: Scorer) -> None:
    state.model.rules[index] = rule
    decode_rule(rule, state.model.partitions, scorer.space, scorer.table, index)
    post(state.ledger, index, scorer.sample, scorer.table, True)


@compiled
def _drop(index: int, state: State, scorer: Scorer) -> None:
    """The last rule moves into the gap."""
    last = state.model.n_rules[0] - 1
    state.model.n_rules[0] = last
    scorer.table.rules[last].weight = 0
    post(state.ledger, last, scorer.sample, scorer.table, True)
    if index < last:
        _put(state.model.rules[last], index, state, scorer)
