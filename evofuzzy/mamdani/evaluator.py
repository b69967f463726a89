"""A rule table on a sample: the error of all its rules, and the target under one."""

import math

import numpy as np

from evofuzzy.fuzzy.firing import RuleTable, fire
from evofuzzy.hedge.sample import Sample, live_blocks, n_blocks, n_tiles
from evofuzzy.jit import Record, compiled, inlined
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
    widen,
)

STRIP = 16
"""All rules go over this many blocks before the next, which so stay in the nearest cache."""
WEIGHTED, WEIGHTS = 0, 1
"""The two sums of a row: the sum of firing × value, and the sum of firing."""


def empty_sums(blocks: int = LANES) -> Blocks:
    return empty_blocks(blocks, 2)


@compiled
def mean_squared_error(
    sample: Sample, table: RuleTable, n_rules: int, else_weight: float, sums: Blocks, limit: float
) -> float:
    """It stops as soon as the error is over `limit`. `sums` is scratch space for one tile."""
    error = 0.0
    for tile in range(n_tiles(sample)):
        add_up_tile(sample, tile, table, n_rules, else_weight, sums)
        error += tile_error(sample, tile, sums)
        if error > limit:
            break
    return error


@inlined
def add_up_tile(
    sample: Sample, tile: int, table: RuleTable, n_rules: int, else_weight: float, sums: Blocks
) -> None:
    clear_sums(sums, n_blocks(sample, tile), else_weight)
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
                own = sums[block]
                store(own[WEIGHTED], load(own[WEIGHTED]) + firing * rule.value)
                store(own[WEIGHTS], load(own[WEIGHTS]) + firing)


@inlined
def predicted(sums: Blocks) -> Lanes:
    return load(sums[WEIGHTED]) / load(sums[WEIGHTS])


@inlined
def tile_error(sample: Sample, tile: int, sums: Blocks) -> float:
    squares = spread(np.float32(0))
    for block in range(n_blocks(sample, tile)):
        residual = residuals(sample, tile * LANES + block, sums[block])
        squares += residual * residual
    return total(squares)  # type: ignore[no-any-return]


@inlined
def clear_sums(sums: Blocks, blocks: int, else_weight: float) -> None:
    """Leave only the ELSE rule, which concludes 0."""
    for block in range(blocks):
        store(sums[block, WEIGHTED], spread(np.float32(0)))
        store(sums[block, WEIGHTS], spread(np.float32(else_weight)))


@inlined
def residuals(sample: Sample, block: int, sums: Blocks) -> Lanes:
    """Target less prediction, scaled so that the squares sum to the weighted mean."""
    return (load(sample.columns[-1, block]) - predicted(sums)) * load(sample.root_weight[block])


@inlined
def target_under(rule: Record, table: RuleTable, sample: Sample) -> tuple[float, float, float]:
    """The target's mean and standard deviation over the real rows, weighted by a rule's firing,
    and Kish's effective number of those rows. The mean is NaN if the rule fires on none."""
    mass = first = second = spread(0.0)
    sums = squares = spread(np.float32(0))
    for tile in range(n_tiles(sample)):
        live = live_blocks(sample, tile, table.conditions, rule)
        while live:
            block = tile * LANES + lowest_bit(live)
            live &= live - 1
            is_real = load(sample.is_real[block])
            firing = fire(sample.columns, block, table.conditions, rule) * is_real
            sums, squares = sums + firing, squares + firing * firing
            root_weight, y = load(sample.root_weight[block]), widen(load(sample.actual[block]))
            weight = widen(firing * root_weight * root_weight)
            mass, first, second = mass + weight, first + weight * y, second + weight * y * y
    mean = total(first) / total(mass)
    deviation = math.sqrt(max(total(second) / total(mass) - mean * mean, 0.0))
    return mean, deviation, total(sums) ** 2 / max(total(squares), 1e-6)
