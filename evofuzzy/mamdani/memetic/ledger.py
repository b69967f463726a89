"""A model's running totals, from which the effect of changing one rule takes a single pass."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.fuzzy.firing import RuleTable, fire
from evofuzzy.jit import Record, compiled, inlined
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
    clear_totals,
    empty_totals,
    residuals,
    tile_error,
)
from evofuzzy.mamdani.sample import Sample, live_blocks, n_blocks, n_tiles


class Ledger(NamedTuple):
    firing: Blocks
    """`[rule, block]`. It is 0 outside the rule's live blocks, and for a rule that is not there."""
    live: NDArray[np.int64]
    """`[rule, tile]`."""
    values: NDArray[np.float32]
    """What each rule concluded when it was posted."""
    totals: Blocks
    losses: NDArray[np.float64]
    """Each block's part of the error."""
    else_weight: float


def empty_ledger(sample: Sample, max_rules: int, else_weight: float) -> Ledger:
    blocks = len(sample.root_weight)
    return Ledger(
        empty_blocks(max_rules, blocks),
        np.zeros((max_rules, n_tiles(sample)), np.int64),
        np.zeros(max_rules, np.float32),
        empty_totals(blocks),
        np.zeros(blocks),
        else_weight,
    )


@inlined
def foresee(
    ledger: Ledger, index: int, sample: Sample, tile: int, table: RuleTable, rule: Record
) -> tuple[float, float, float]:
    """The change in a tile's error if `rule` took the place of rule `index`.

    With the other rules fixed, predictions are linear in the rule's value. If that lies `d` above
    the old rule's, the change is `offset - 2 * slope * d + curvature * d**2`. Returns those three.
    """
    touched = ledger.live[index, tile] | _live(sample, tile, table, rule)
    squares = slope = curvature = spread(np.float32(0))
    before, value, floor = 0.0, ledger.values[index], np.float32(ledger.else_weight)
    while touched:
        block = tile * LANES + lowest_bit(touched)
        touched &= touched - 1
        firing = fire(sample.columns, block, table.conditions, rule)
        gain = firing - load(ledger.firing[index, block])
        root_weight = load(sample.root_weight[block])
        scale = root_weight / maximum(load(ledger.totals[block, WEIGHTS]) + gain, floor)
        weighted = load(ledger.totals[block, WEIGHTED]) + gain * value
        residual = load(sample.columns[-1, block]) * root_weight - weighted * scale
        share = firing * scale
        squares += residual * residual
        slope += residual * share
        curvature += share * share
        before += ledger.losses[block]
    return total(squares) - before, total(slope), total(curvature)


@inlined
def foresee_several(
    ledger: Ledger,
    changed: NDArray[np.bool_],
    sample: Sample,
    tile: int,
    table: RuleTable,
    totals: Blocks,
) -> float:
    """The change in a tile's error if the marked rules were posted. `totals` is scratch space."""
    first, blocks = tile * LANES, n_blocks(sample, tile)
    for block in range(blocks):
        for part in (WEIGHTED, WEIGHTS):
            store(totals[block, part], load(ledger.totals[first + block, part]))
    for index in range(len(changed)):
        rule = table.rules[index]
        touched = (
            ledger.live[index, tile] | _live(sample, tile, table, rule) if changed[index] else 0
        )
        while touched:
            block = lowest_bit(touched)
            touched &= touched - 1
            firing = fire(sample.columns, first + block, table.conditions, rule)
            _exchange(ledger, index, first + block, firing, rule.value, totals[block])
    return tile_error(sample, tile, totals) - loss(ledger, first, blocks)


@compiled
def post(ledger: Ledger, index: int, sample: Sample, table: RuleTable, settle: bool) -> None:
    """Bring the totals in line with rule `index` of the table, and if `settle` the losses too."""
    rule = table.rules[index]
    for tile in range(n_tiles(sample)):
        live = _live(sample, tile, table, rule)
        touched = ledger.live[index, tile] | live
        ledger.live[index, tile] = live
        while touched:
            block = tile * LANES + lowest_bit(touched)
            touched &= touched - 1
            firing = fire(sample.columns, block, table.conditions, rule)
            _exchange(ledger, index, block, firing, rule.value, ledger.totals[block])
            store(ledger.firing[index, block], firing)
            if settle:
                _settle(ledger, sample, block)
    ledger.values[index] = rule.value


@compiled
def rebuild(ledger: Ledger, sample: Sample, table: RuleTable, n_rules: int) -> None:
    """Start from nothing. This also clears the residue that float32 subtraction leaves."""
    for index in range(len(ledger.live)):
        for tile in range(n_tiles(sample)):
            live, ledger.live[index, tile] = ledger.live[index, tile], 0
            while live:
                store(ledger.firing[index, tile * LANES + lowest_bit(live)], spread(np.float32(0)))
                live &= live - 1
    clear_totals(ledger.totals, len(ledger.totals), ledger.else_weight)
    for index in range(n_rules):
        post(ledger, index, sample, table, False)
    settle_all(ledger, sample)


@inlined
def settle_all(ledger: Ledger, sample: Sample) -> None:
    for block in range(len(ledger.totals)):
        _settle(ledger, sample, block)


@inlined
def loss(ledger: Ledger, first_block: int, blocks: int) -> float:
    error = 0.0
    for block in range(first_block, first_block + blocks):
        error += ledger.losses[block]
    return error


@inlined
def _settle(ledger: Ledger, sample: Sample, block: int) -> None:
    residual = residuals(sample, block, ledger.totals[block])
    ledger.losses[block] = total(residual * residual)


@inlined
def _live(sample: Sample, tile: int, table: RuleTable, rule: Record) -> int:
    """A rule of weight 0 stands for no rule."""
    return live_blocks(sample, tile, table.conditions, rule) if rule.weight else 0


@inlined
def _exchange(
    ledger: Ledger, index: int, block: int, firing: Lanes, value: float, totals: Blocks
) -> None:
    """In one block's totals, put a new firing and value in the place of rule `index`."""
    old = load(ledger.firing[index, block])
    store(totals[WEIGHTED], load(totals[WEIGHTED]) - old * ledger.values[index] + firing * value)
    store(totals[WEIGHTS], maximum(load(totals[WEIGHTS]) - old + firing, ledger.else_weight))
