"""A model's running totals, from which the effect of changing one rule takes a single pass."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.fuzzy.firing import RuleTable, fire
from evofuzzy.hedge.chromosome import Space
from evofuzzy.hedge.decoding import table_for
from evofuzzy.hedge.sample import Sample, live_blocks, n_blocks, n_tiles
from evofuzzy.jit import Record, by_reference, compiled, inlined
from evofuzzy.lanes import (
    LANES,
    Blocks,
    Lanes,
    empty_blocks,
    load,
    lowest_bit,
    maximum,
    spread,
    store,
    total,
)
from evofuzzy.mamdani.evaluator import (
    WEIGHTED,
    WEIGHTS,
    clear_sums,
    empty_sums,
    residuals,
    tile_error,
)


@by_reference
class Totals(NamedTuple):
    firing: Blocks
    """`[rule, block]`. It is 0 outside the rule's live blocks, and for a rule that is not there."""
    live: NDArray[np.int64]
    """`[rule, tile]`, as `live_blocks` gives it."""
    values: NDArray[np.float32]
    """What each rule concluded when it was accepted."""
    sums: Blocks
    """`[block, WEIGHTED or WEIGHTS]`."""
    residuals: Blocks
    losses: NDArray[np.float64]
    """Each block's part of the error."""
    error: NDArray[np.float64]
    """One element."""
    else_weight: float
    table: RuleTable
    """It has one spare rule, at index `max_rules`."""
    changed: NDArray[np.bool_]
    """The rules that a nudge touches."""
    scratch: Blocks
    """The sums of one tile."""


def empty_totals(sample: Sample, space: Space, else_weight: float) -> Totals:
    blocks, max_rules = len(sample.root_weight), space.max_rules
    return Totals(
        empty_blocks(max_rules, blocks),
        np.zeros((max_rules, n_tiles(sample)), np.int64),
        np.zeros(max_rules, np.float32),
        empty_sums(blocks),
        empty_blocks(blocks),
        np.zeros(blocks),
        np.zeros(1),
        else_weight,
        table_for(max_rules + 1, space),
        np.zeros(max_rules, bool),
        empty_sums(),
    )


@inlined
def evaluate_rule(
    totals: Totals, index: int, sample: Sample, tile: int, rule: Record
) -> tuple[float, float, float]:
    """The change in a tile's error if `rule` took the place of rule `index`.

    With the other rules fixed, predictions are linear in the rule's value. If that lies `d` above
    the old rule's, the change is `offset - 2 * slope * d + curvature * d**2`. Returns those three.
    """
    table = totals.table
    touched = totals.live[index, tile] | _live(sample, tile, table, rule)
    squares = slope = curvature = spread(np.float32(0))
    before, value, floor = 0.0, totals.values[index], np.float32(totals.else_weight)
    while touched:
        block = tile * LANES + lowest_bit(touched)
        touched &= touched - 1
        firing = fire(sample.columns, block, table.conditions, rule)
        gain = firing - load(totals.firing[index, block])
        root_weight = load(sample.root_weight[block])
        scale = root_weight / maximum(load(totals.sums[block, WEIGHTS]) + gain, floor)
        weighted = load(totals.sums[block, WEIGHTED]) + gain * value
        residual = load(sample.columns[-1, block]) * root_weight - weighted * scale
        share = firing * scale
        squares += residual * residual
        slope += residual * share
        curvature += share * share
        before += totals.losses[block]
    return total(squares) - before, total(slope), total(curvature)


@inlined
def evaluate_changed(
    totals: Totals, changed: NDArray[np.bool_], sample: Sample, tile: int
) -> float:
    """The change in a tile's error if the table's `changed` rules were accepted."""
    first, blocks, table, sums = tile * LANES, n_blocks(sample, tile), totals.table, totals.scratch
    for block in range(blocks):
        for part in (WEIGHTED, WEIGHTS):
            store(sums[block, part], load(totals.sums[first + block, part]))
    for index in range(len(changed)):
        if not changed[index]:
            continue
        rule = table.rules[index]
        touched = totals.live[index, tile] | _live(sample, tile, table, rule)
        while touched:
            block = lowest_bit(touched)
            touched &= touched - 1
            firing = fire(sample.columns, first + block, table.conditions, rule)
            _exchange(totals, index, first + block, firing, rule.value, sums[block])
    return tile_error(sample, tile, sums) - _loss(totals, first, blocks)


@compiled
def accept(totals: Totals, index: int, sample: Sample, settle: bool) -> None:
    """Bring the totals in line with rule `index` of the table, and if `settle` the losses too."""
    table = totals.table
    rule = table.rules[index]
    for tile in range(n_tiles(sample)):
        live = _live(sample, tile, table, rule)
        touched = totals.live[index, tile] | live
        totals.live[index, tile] = live
        while touched:
            block = tile * LANES + lowest_bit(touched)
            touched &= touched - 1
            firing = fire(sample.columns, block, table.conditions, rule)
            _exchange(totals, index, block, firing, rule.value, totals.sums[block])
            store(totals.firing[index, block], firing)
            if settle:
                _settle(totals, sample, block)
    totals.values[index] = rule.value


@compiled
def rebuild(totals: Totals, sample: Sample, n_rules: int) -> None:
    """Start from nothing. This also clears the residue that float32 subtraction leaves."""
    for index in range(len(totals.live)):
        for tile in range(n_tiles(sample)):
            live, totals.live[index, tile] = totals.live[index, tile], 0
            while live:
                store(totals.firing[index, tile * LANES + lowest_bit(live)], spread(np.float32(0)))
                live &= live - 1
    clear_sums(totals.sums, len(totals.sums), totals.else_weight)
    for index in range(n_rules):
        accept(totals, index, sample, False)
    settle_all(totals, sample)


@inlined
def settle_all(totals: Totals, sample: Sample) -> None:
    for block in range(len(totals.sums)):
        _settle(totals, sample, block)


@inlined
def total_error(totals: Totals) -> float:
    totals.error[0] = _loss(totals, 0, len(totals.losses))
    return float(totals.error[0])


@inlined
def _loss(totals: Totals, first_block: int, blocks: int) -> float:
    error = 0.0
    for block in range(first_block, first_block + blocks):
        error += totals.losses[block]
    return error


@inlined
def _settle(totals: Totals, sample: Sample, block: int) -> None:
    residual = residuals(sample, block, totals.sums[block])
    store(totals.residuals[block], residual)
    totals.losses[block] = total(residual * residual)


@inlined
def _live(sample: Sample, tile: int, table: RuleTable, rule: Record) -> int:
    """A rule of weight 0 stands for no rule."""
    return live_blocks(sample, tile, table.conditions, rule) if rule.weight else 0


@inlined
def _exchange(
    totals: Totals, index: int, block: int, firing: Lanes, value: float, sums: Blocks
) -> None:
    """In one block's totals, put a new firing and value in the place of rule `index`."""
    old = load(totals.firing[index, block])
    store(sums[WEIGHTED], load(sums[WEIGHTED]) - old * totals.values[index] + firing * value)
    store(sums[WEIGHTS], maximum(load(sums[WEIGHTS]) - old + firing, totals.else_weight))
