"""A rule as a column of the regression: its firing on each row, times its slope's input."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.additive.blocks import fill
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.firing import RuleTable, fire
from evofuzzy.fuzzy.hedge import MEDIUM
from evofuzzy.hedge.chromosome import Chromosome, Population, Space, member
from evofuzzy.hedge.conditions import ABSENT, slope_place
from evofuzzy.hedge.decoding import decode_premise
from evofuzzy.hedge.sample import Sample
from evofuzzy.jit import Record, inlined, kernel
from evofuzzy.lanes import Blocks, Lanes, load, spread, store, total

BASE = MEDIUM
"""A target has no words here, so the core of its *medium* holds its base value."""


class Column(NamedTuple):
    table: RuleTable
    """Its first rule is the premise."""
    slope: int
    """Its input, or ABSENT."""
    origin: float


@inlined
def decode_column(rule: Record, partitions: NDArray[Any], space: Space, table: RuleTable) -> Column:
    """It lasts until `table` is used again."""
    decode_premise(rule, partitions, space, table, 0)
    place = slope_place(rule)
    if place == ABSENT:
        return Column(table, ABSENT, np.float32(0))  # type: ignore[arg-type]
    slope = int(rule.variable[place])
    origin = partitions[slope].core[rule.word[place]]
    return Column(table, np.int64(slope), origin)  # type: ignore[arg-type]


@inlined
def output_of(rule: Record, n_outputs: int) -> int:
    """Which sum the rule adds to. There is one for each class if there are over two."""
    return int(rule.output) if n_outputs > 1 else 0


@inlined
def values(column: Column, sample: Sample, block: int) -> Lanes:
    firing = fire(sample.columns, block, column.table.conditions, column.table.rules[0])
    if column.slope != ABSENT:
        firing *= load(sample.columns[column.slope, block]) - column.origin
    return firing


@kernel
def add_effects(
    models: Population,
    slots: NDArray[np.int64],
    sample: Sample,
    space: Space,
    table: RuleTable,
    sums: Blocks,
) -> None:
    """Write `sums[model, output]`, before any clamp."""
    n_outputs = sums.shape[1]
    for place in range(len(slots)):
        model = member(models, slots[place])
        for output in range(n_outputs):
            fill(sums[place, output], model.partitions[output - n_outputs].core[BASE])
        for index in range(model.n_rules[0]):
            rule = model.rules[index]
            column = decode_column(rule, model.partitions, space, table)
            own = sums[place, output_of(rule, n_outputs)]
            for block in range(len(own)):
                store(own[block], load(own[block]) + values(column, sample, block) * rule.effect)


@kernel
def find_spreads(
    model: Chromosome, sample: Sample, space: Space, table: RuleTable, spreads: Array
) -> None:
    """Write the variance of each rule's part in the predictions."""
    for index in range(model.n_rules[0]):
        column = decode_column(model.rules[index], model.partitions, space, table)
        first = second = spread(np.float32(0))
        for block in range(len(sample.root_weight)):
            root_weight = load(sample.root_weight[block])
            part = values(column, sample, block) * root_weight * model.rules[index].effect
            first, second = first + part * root_weight, second + part * part
        spreads[index] = total(second) - total(first) ** 2
