"""The error of a whole rule table on a sample."""

import numpy as np

from evofuzzy.fuzzy.firing import RuleTable, fire
from evofuzzy.jit import compiled, inlined
from evofuzzy.lanes import (
    LANES,
    Blocks,
    Lanes,
    empty_blocks,
    load,
    lowest_bit,
    spread,
    store,
    total,
)
from evofuzzy.mamdani.sample import Sample, live_blocks, n_blocks, n_tiles

STRIP = 16
WEIGHTED, WEIGHTS = 0, 1
"""The two totals of a row: the sum of firing × value, and the sum of firing."""


def empty_totals(blocks: int = LANES) -> Blocks:
    return empty_blocks(blocks, 2)


@compiled
def mean_squared_error(
    sample: Sample, table: RuleTable, n_rules: int, else_weight: float, totals: Blocks, limit: float
) -> float:
    """It stops as soon as the error is over `limit`. `totals` is scratch space for one tile."""
    error = 0.0
    for tile in range(n_tiles(sample)):
        clear_totals(totals, n_blocks(sample, tile), else_weight)
        for first in range(0, n_blocks(sample, tile), STRIP):
            for index in range(n_rules):
                rule = table.rules[index]
                if first == 0:
                    rule.live = live_blocks(sample, tile, table.conditions, rule)
                live = rule.live & (2**STRIP - 1) << first
                while live:
                    block = lowest_bit(live)
                    live &= live - 1
                    firing = fire(sample.columns, tile * LANES + block, table.conditions, rule)
                    own = totals[block]
                    store(own[WEIGHTED], load(own[WEIGHTED]) + firing * rule.value)
                    store(own[WEIGHTS], load(own[WEIGHTS]) + firing)
        error += tile_error(sample, tile, totals)
        if error > limit:
            break
    return error


@inlined
def tile_error(sample: Sample, tile: int, totals: Blocks) -> float:
    squares = spread(np.float32(0))
    for block in range(n_blocks(sample, tile)):
        residual = residuals(sample, tile * LANES + block, totals[block])
        squares += residual * residual
    return total(squares)  # type: ignore[no-any-return]


@inlined
def clear_totals(totals: Blocks, blocks: int, else_weight: float) -> None:
    """Leave only the ELSE rule, which concludes 0."""
    for block in range(blocks):
        store(totals[block, WEIGHTED], spread(np.float32(0)))
        store(totals[block, WEIGHTS], spread(np.float32(else_weight)))


@inlined
def residuals(sample: Sample, block: int, totals: Blocks) -> Lanes:
    """Target less prediction, scaled so that the squares sum to the weighted mean."""
    prediction = load(totals[WEIGHTED]) / load(totals[WEIGHTS])
    return (load(sample.columns[-1, block]) - prediction) * load(sample.root_weight[block])
